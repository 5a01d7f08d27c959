/*
 * Loads each library that it is given, runs it and unloads it. It prints where `run` was.
 */
#include <dlfcn.h>

#include "program.h"

int
main(int argc, char **argv)
{
    for (int i = 1; i < argc; i++) {
        void *library = dlopen(argv[i], RTLD_NOW);
        if (!library) {
            puts(dlerror());
            return 1;
        }
        void (*run)(void) = (void (*)(void))dlsym(library, "run");
        printf("%p\n", (void *)run);
        run();
        dlclose(library);
    }
    return 0;
}
