/*
 * A baseline of linux.bench: libtracecmd's loop over the records of a trace.dat file, in time
 * order, with nothing decoded or kept. Prints their number.
 */
#include <stdio.h>

/* The library's own header needs those of libtracefs, which the linters then need too. */
struct tracecmd_input;
struct tep_record;
struct tracecmd_input *tracecmd_open(const char *file, int flags);
struct tep_record *tracecmd_read_next_data(struct tracecmd_input *input, int *cpu);
void tracecmd_free_record(struct tep_record *record);

enum { LOAD_NO_PLUGINS = 1 };

int
main(int argc, char **argv)
{
    struct tracecmd_input *input = argc == 2 ? tracecmd_open(argv[1], LOAD_NO_PLUGINS) : NULL;
    if (!input) {
        return 1;
    }
    unsigned long count = 0;
    int cpu;
    for (struct tep_record *record; (record = tracecmd_read_next_data(input, &cpu)); count++) {
        tracecmd_free_record(record);
    }
    return printf("%lu\n", count) < 0;
}
