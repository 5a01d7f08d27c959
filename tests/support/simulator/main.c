/* wvrsim: simulates a VxWorks target, and writes its event log and the truth about it. */

#include <stdlib.h>

#include "scenarios.h"
#include "truth.h"
#include "zephyr.h"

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
    if (options.zephyrFolder != NULL) {
        zephyrWrite(kernel, options.zephyrFolder);
    }
    kernelFree(kernel);
    return EXIT_SUCCESS;
}
