#include "formats/ftrace/known.h"

static const EbKnownEvent events[] = {
    {"sched_switch",
     "prev_comm:n prev_pid:i prev_prio:i prev_state:S next_comm:n next_pid:i next_prio:i;",
     {"prev_comm=$ prev_pid=$ prev_prio=$ prev_state=$ ==> next_comm=$ next_pid=$ next_prio=$",
      "prev_comm=$ prev_pid=$ prev_prio=$ prev_state=$ next_comm=$ next_pid=$ next_prio=$",
      "$prev_comm:$prev_pid [$prev_prio] $prev_state ==> $next_comm:$next_pid [$next_prio]"}},
    {"sched_waking sched_wakeup sched_wakeup_new",
     "comm:n pid:i; prio:i success:i target_cpu:i",
     {"comm=$ pid=$ prio=$ target_cpu=$", "comm=$ pid=$ prio=$ success=$ target_cpu=$",
      "$comm:$pid [$prio] CPU:$target_cpu", "$comm:$pid [$prio] success=$ CPU:$target_cpu",
      "$comm:$pid [$prio]<CANT FIND FIELD success> CPU:$target_cpu"}},
    {"sched_migrate_task",
     "comm:n pid:i; prio:i orig_cpu:i dest_cpu:i",
     {"comm=$ pid=$ prio=$ orig_cpu=$ dest_cpu=$"}},
    {"sched_pi_setprio", "comm:n pid:i oldprio:i newprio:i;", {NULL}},
    {"sched_process_fork",
     "parent_comm:n parent_pid:i child_comm:n child_pid:i",
     {"comm=$parent_comm pid=$parent_pid child_comm=$ child_pid=$"}},
    {"sched_process_exec", "filename:t pid:i old_pid:i", {"filename=$ pid=$ old_pid=$"}},
    {"sched_process_exit sched_process_free sched_process_wait", "comm:n pid:i; prio:i", {NULL}},
    {"sched_stat_runtime",
     "comm:n pid:i runtime:u vruntime:u",
     {"comm=$ pid=$ runtime=$ [ns] vruntime=$ [ns]", "comm=$ pid=$ runtime=$ [ns]"}},
    {"task_newtask",
     "pid:i comm:n clone_flags:x oom_score_adj:i",
     {"pid=$ comm=$ clone_flags=$ oom_score_adj=$"}},
    {"task_rename",
     "pid:i oldcomm:n newcomm:n oom_score_adj:i",
     {"pid=$ oldcomm=$ newcomm=$ oom_score_adj=$", "oldcomm=$ newcomm=$ oom_score_adj=$"}},

    {"hrtimer_start",
     "hrtimer:x function:f expires:l softexpires:l mode:M was_armed:u",
     {"hrtimer=$ function=$ expires=$ softexpires=$ mode=$ was_armed=$",
      "hrtimer=$ function=$ expires=$ softexpires=$ mode=$"}},
    {"hrtimer_expire_entry", "hrtimer:x now:l function:f", {"hrtimer=$ function=$ now=$"}},
    {"hrtimer_*", "hrtimer:x function:f", {"hrtimer=$"}},
    {"timer_*", "timer:x function:f", {NULL}},
    {"softirq_entry softirq_exit softirq_raise", "vec:u;", {"vec=$ [action=$_]"}},
    {"irq_handler_entry", "irq:i; name:t", {"irq=$ name=$"}},
    {"irq_handler_exit", "irq:i; ret:H", {"irq=$ ret=$"}},
    {"ipi_entry ipi_exit", "reason:t", {"($reason)"}},

    {"sys_enter", "id:l args:t", {"NR $id ($args)"}},
    {"sys_exit", "id:l ret:r", {"NR $id = $ret"}},
    {"sys_enter_futex sys_enter_futex_time32",
     "__syscall_nr:i uaddr:x op:F val:x utime:x uaddr2:x val3:x",
     {NULL}},
    {"sys_enter_*", "__syscall_nr:i", {NULL}},
    {"sys_exit_*", "__syscall_nr:i ret:r", {"$ret"}},

    {"print bprint bputs", "ip:f buf:t", {"ip=$ buf=$", "$ip: $buf", "$ip:$buf"}},
    {"function",
     "ip:f parent_ip:f args:t",
     {"$ip <-- $parent_ip", "$ip <-$parent_ip", "$ip($args) <-$parent_ip", "$ip"}},
    {"funcgraph_entry", "func:f depth:i", {"--> $func ($depth)"}},
    {"funcgraph_exit",
     "func:f depth:i overrun:u calltime:x rettime:x",
     {"<-- $func ($depth) (start: $calltime end: $rettime) over: $_"}},
    {"wakeup context_switch",
     "prev_pid:i next_pid:i next_cpu:i prev_prio:i prev_state:n next_prio:i next_state:n "
     "next_comm:n",
     {"$prev_pid:$prev_prio:$prev_state + [$next_cpu] $next_pid:$next_prio:$next_state $next_comm",
      "$prev_pid:$prev_prio:$prev_state ==> [$next_cpu] $next_pid:$next_prio:$next_state "
      "$next_comm"}},

    {"timerlat",
     "seqnum:u context:C timer_latency:u",
     {"#$seqnum context $context timer_latency $timer_latency ns",
      "seq:$seqnum context:$context timer_latency:$timer_latency"}},
    {"osnoise",
     "noise:u runtime:u max_sample:u hw_count:u nmi_count:u irq_count:u softirq_count:u "
     "thread_count:u",
     {"$runtime $noise $_.$_ $max_sample $hw_count $nmi_count $irq_count $softirq_count "
      "$thread_count",
      "noise:$ max_sample:$ hw:$hw_count nmi:$nmi_count irq:$irq_count softirq:$softirq_count "
      "thread:$thread_count"}},
    {"hwlat",
     "duration:u outer_duration:u seqnum:u text:t",
     {"#$seqnum inner/outer(us): $duration/$outer_duration $text"}},
    {"thread_noise",
     "comm:n start:s duration:u pid:i",
     {"$comm:$pid start $start duration $duration ns"}},
    {"irq_noise",
     "start:s duration:u desc:n vector:i",
     {"$desc:$vector start $start duration $duration ns"}},
    {"softirq_noise",
     "start:s duration:u vector:i",
     {"$_:$vector start $start duration $duration ns"}},
    {"nmi_noise sample_threshold",
     "start:s duration:u interference:u",
     {"start $start duration $duration ns",
      "start $start duration $duration ns interference $interference"}},
};

static bool
IsAmong(const char *name, const char *patterns)
{
    for (EbSpan rest = EbSpanOf(patterns); !EbSpanIsEmpty(rest); EbTakeBlanks(&rest)) {
        EbSpan pattern = EbTakeWord(&rest);
        EbSpan text = EbSpanOf(name);
        if (EbTakeEnding(&pattern, "*") ? EbTakeSpan(&text, pattern)
                                        : EbSpansEqual(text, pattern)) {
            return true;
        }
    }
    return false;
}

const EbKnownEvent *
EbFindKnownEvent(const char *name)
{
    static const EbKnownEvent unknown = {"", "", {NULL}};
    for (size_t i = 0; i < EB_COUNT_OF(events); i++) {
        if (IsAmong(name, events[i].names)) {
            return &events[i];
        }
    }
    return &unknown;
}

const char *
EbSubsystemOf(const char *name)
{
    static const struct {
        const char *subsystem;
        const char *names;
    } subsystems[] = {
        {"sched", "sched_*"},
        {"task", "task_newtask task_rename"},
        {"timer", "hrtimer_* timer_* itimer_* tick_stop"},
        {"irq", "irq_handler_* softirq_entry softirq_exit softirq_raise tasklet_*"},
        {"irq_vectors", "local_timer_* reschedule_* call_function_* irq_work_* x86_platform_ipi_* "
                        "spurious_apic_* error_apic_* thermal_apic_* threshold_apic_* "
                        "deferred_error_apic_*"},
        {"ipi", "ipi_*"},
        {"syscalls", "sys_enter_* sys_exit_*"},
        {"raw_syscalls", "sys_enter sys_exit"},
        {"osnoise", "thread_noise irq_noise softirq_noise nmi_noise sample_threshold"},
        {"ftrace", "print bprint bputs function funcgraph_* kernel_stack user_stack wakeup "
                   "context_switch timerlat osnoise hwlat"},
        {"power", "cpu_idle cpu_frequency*"},
        {"workqueue", "workqueue_*"},
        {"signal", "signal_*"},
        {"block", "block_*"},
        {"binder", "binder_*"},
    };
    for (size_t i = 0; i < EB_COUNT_OF(subsystems); i++) {
        if (IsAmong(name, subsystems[i].names)) {
            return subsystems[i].subsystem;
        }
    }
    return "kernel";
}
