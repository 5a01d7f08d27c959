# Records a program's calls with LTTng, under a session daemon that is ours alone.

namespace eval lttng {
    variable count 0

    # Two threads each call `outer` as often as the argument says; that calls `inner` thrice.
    variable program {
        #include <pthread.h>
        #include <stdlib.h>
        static volatile long sink;
        static void inner(long i) { sink += i; }
        static void outer(long i) { inner(i); inner(i); inner(i); }
        static void *work(void *rounds) {
            for (long i = 0; i < (long)rounds; i++) outer(i);
            return NULL;
        }
        int main(int argc, char **argv) {
            pthread_t threads[2];
            void *rounds = (void *)atol(argv[1]);
            for (int i = 0; i < 2; i++) pthread_create(&threads[i], NULL, work, rounds);
            for (int i = 0; i < 2; i++) pthread_join(threads[i], NULL);
            return argc != 2;
        }
    }
}

proc lttng::isThere {} {
    foreach command [list cc lttng lttng-sessiond {*}[lrange [User] 0 0]] {
        if {[auto_execok $command] eq ""} {
            return 0
        }
    }
    return 1
}

# Root's daemon would be the whole system's, whatever LTTNG_HOME says.
proc lttng::User {} {
    if {$::tcl_platform(user) eq "root"} {
        return {setpriv --reuid=65534 --regid=65534 --clear-groups}
    }
}

proc lttng::Await {condition what} {
    for {set tries 0} {![uplevel 1 [list expr $condition]]} {incr tries} {
        if {$tries == 1000} {
            error "gave up waiting for $what"
        }
        after 20
    }
}

# Returns the trace's folder and the program's path. `library` is LTTng's that has the hooks.
proc lttng::record {rounds {library liblttng-ust-cyg-profile.so} {flags {}}} {
    variable count
    variable program
    set source [scratch::write lttng[incr count]/calls.c $program]
    set home [file dirname $source]
    exec cc -g -finstrument-functions -pthread {*}$flags -o $home/calls $source
    file attributes [scratch::path] -permissions a+x
    file attributes $home/calls -permissions a+rx
    if {[User] ne ""} {
        file attributes $home -owner 65534
    }
    set run [list {*}[User] env LTTNG_HOME=$home HOME=$home]
    set daemon [open [list | {*}$run lttng-sessiond --no-kernel --group=none >& $home/log] w]
    try {
        # The group keeps the client from a daemon of the system.
        set lttng [list {*}$run lttng --no-sessiond --group=none]
        Await {![catch {exec {*}$lttng list 2>@1}]} "LTTng's session daemon"
        foreach command [list \
            [list create calls --output=$home/trace] \
            {enable-channel --userspace --blocking-timeout=inf --subbuf-size=1M calls} \
            {enable-event --userspace --channel=calls lttng_ust_cyg_profile*,lttng_ust_statedump*} \
            {add-context --userspace --channel=calls --type=vtid --type=procname} start \
        ] {
            exec {*}$lttng {*}$command 2>@1
        }
        exec {*}$run LTTNG_UST_ALLOW_BLOCKING=1 LTTNG_UST_REGISTER_TIMEOUT=20000 \
            LD_PRELOAD=$library $home/calls $rounds
        exec {*}$lttng destroy 2>@1
    } finally {
        catch {exec sh -c "kill [pid $daemon]"}
        catch {close $daemon}
    }
    list $home/trace $home/calls
}
