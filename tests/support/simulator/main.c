/* wvrsim: simulates a real-time target, and writes its event log and the truth about it. */

#include <stdlib.h>

#include "scenarios.h"
#include "trace.h"
#include "truth.h"

int
main(int argc, char *argv[])
{
    const Options options = optionsParse(argc, argv);
    Kernel *kernel = kernelCreate(&options);
    scenarioSetUp(kernel);
    machineRun(kernel);
    if (options.truthPath != NULL) {
        truthWrite(kernel, options.truthPath);
    }
    if (options.system == SYSTEM_ZEPHYR) {
        zephyrWrite(kernel);
    } else if (options.system == SYSTEM_LINUX) {
        linuxWrite(kernel);
    }
    if (options.factsPath != NULL) {
        factsWrite(kernel, options.factsPath);
    }
    kernelFree(kernel);
    return EXIT_SUCCESS;
}
