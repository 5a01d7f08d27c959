/*
 * Threads and processes.
 */
#include <pthread.h>
#include <semaphore.h>
#include <sys/wait.h>

#include "program.h"

static sem_t hasStarted;
static pthread_key_t key;

static void *
work(void *count)
{
    pthread_setname_np(pthread_self(), "worker");
    leaves((long)count);
    return NULL;
}

static APART void
leaveThread(void)
{
    pthread_exit(NULL);
}

static void
cleanUp(void *unused)
{
    (void)unused;
    leaf();
}

static void *
leaveEarly(void *value)
{
    pthread_setspecific(key, value);
    leaveThread();
    return NULL;
}

static void *
workForEver(void *count)
{
    leaves((long)count);
    sem_post(&hasStarted);
    for (;;) {
        leaf();
    }
    return NULL;
}

/* Thread i is given i + 1 times the count. */
static UNSEEN void
start(int number, void *(*run)(void *), long count, int joins)
{
    pthread_t threads[64];
    for (int i = 0; i < number; i++) {
        pthread_create(&threads[i], NULL, run, (void *)((i + 1) * count));
    }
    for (int i = 0; i < number; i++) {
        joins ? pthread_join(threads[i], NULL) : sem_wait(&hasStarted);
    }
}

static UNSEEN void
oneByOne(int number)
{
    for (int i = 0; i < number; i++) {
        start(1, work, 2, 1);
    }
}

static APART void
inChild(void)
{
    leaves(3000);
}

static APART void
split(const char *program)
{
    leaves(5);
    if (fork() == 0) {
        inChild();
        if (program) {
            execl(program, program, "leaves", "11", (char *)NULL);
        }
        _exit(0);
    }
    leaves(2000);
    wait(NULL);
}

int
main(int argc, char **argv)
{
    const long count = argc > 2 ? strtol(argv[2], NULL, 10) : 0;
    sem_init(&hasStarted, 0, 0);
    pthread_key_create(&key, cleanUp);
    CASE("many", start(32, work, count, 1));
    CASE("short", oneByOne(500));
    CASE("leave", start(1, leaveEarly, 1, 1));
    CASE("exit", start(3, workForEver, 100, 0));
    CASE("crowd", start(8, workForEver, 1, 0));
    CASE("fork", split(NULL));
    CASE("exec", split(argv[0]));
    CASE("leaves", leaves(count));
    return 0;
}
