/* eventbase::Histogram counts the points of a series, and eventbase::Bins a list of numbers. */
#include "tcl/timeline/bins.h"

#include <math.h>
#include <string.h>

enum { MOST_STEPS = 1000, MOST_KEPT = 10000, STEPS_IN_TEXT = 12 };

static Tcl_Obj *
NewNumber(double number)
{
    return fabs(number) < 0x1p63 && floor(number) == number
               ? Tcl_NewWideIntObj((Tcl_WideInt)number)
               : Tcl_NewDoubleObj(number);
}

bool
EbGetBinning(EbPackage *package, Tcl_Obj *const words[], EbBinning *binning)
{
    uint64_t steps;
    uint64_t mostKept;
    if (!EbGetUnsigned(package, words[0], &steps) || !EbGetUnsigned(package, words[1], &mostKept)) {
        return false;
    }
    binning->steps = (unsigned)steps;
    binning->mostKept = (size_t)mostKept;
    return (steps > 0 && steps <= MOST_STEPS && mostKept <= MOST_KEPT) ||
           EB_FAIL(&package->engine, EB_ERROR_LIMIT, "histogram", NULL,
                   "a histogram has from 1 to %d bins, and lists up to %d occurrences of each",
                   MOST_STEPS, MOST_KEPT);
}

static Tcl_Obj *
NewBin(const EbBin *bin, const void *items, EbOccurrenceProc *describe)
{
    Tcl_Obj *worst = Tcl_NewListObj(0, NULL);
    for (size_t i = 0; i < bin->worst.count; i++) {
        Tcl_Obj *occurrence = Tcl_NewDictObj();
        EbDictSet(occurrence, "value", NewNumber(bin->worst.items[i].value));
        describe(items, bin->worst.items[i].index, occurrence);
        Tcl_ListObjAppendElement(NULL, worst, occurrence);
    }
    Tcl_Obj *dict = Tcl_NewDictObj();
    EbDictSet(dict, "low", NewNumber(bin->low));
    EbDictSet(dict, "high", NewNumber(bin->high));
    EbDictSet(dict, "count", EbNewUnsigned(bin->count));
    EbDictSet(dict, "over", EbNewUnsigned(bin->overLimit));
    EbDictSet(dict, "worst", worst);
    return dict;
}

Tcl_Obj *
EbNewHistogram(EbPackage *package, EbValueSource source, EbBinning binning,
               EbOccurrenceProc *describe)
{
    EbHistogram histogram = {0};
    Tcl_Obj *dict = NULL;
    if (EbCountValues(&package->engine, source, binning, &histogram)) {
        Tcl_Obj *bins = Tcl_NewListObj(0, NULL);
        for (size_t i = 0; i < histogram.bins.count; i++) {
            Tcl_ListObjAppendElement(NULL, bins,
                                     NewBin(&histogram.bins.items[i], source.items, describe));
        }
        dict = Tcl_NewDictObj();
        EbDictSet(dict, "isWhole", EbNewUnsigned(histogram.isWhole));
        EbDictSet(dict, "bins", bins);
    }
    EbHistogramFree(&package->engine, &histogram);
    return dict;
}

static double
NumberAt(const void *items, size_t index)
{
    return ((const double *)items)[index];
}

/* Returns the low, the high and the count of each bin. Durations are in nanoseconds. */
int
EbBinsCommand(void *clientData, Tcl_Interp *interp, int objc, Tcl_Obj *const objv[])
{
    EbPackage *package = clientData;
    if (objc != 3) {
        Tcl_WrongNumArgs(interp, 1, objv, "kind values");
        return TCL_ERROR;
    }
    const char *kind = Tcl_GetString(objv[1]);
    const EbBinning binning = {STEPS_IN_TEXT, 0, INFINITY, strcmp(kind, "duration") == 0,
                               strcmp(kind, "percent") == 0};
    Tcl_Size count;
    Tcl_Obj **words;
    if (Tcl_ListObjGetElements(interp, objv[2], &count, &words) != TCL_OK) {
        return TCL_ERROR;
    }
    double *numbers = EbAllocate(&package->engine, (size_t)count, sizeof *numbers);
    bool isGood = numbers != NULL;
    for (Tcl_Size i = 0; isGood && i < count; i++) {
        isGood = Tcl_GetDoubleFromObj(interp, words[i], &numbers[i]) == TCL_OK ||
                 EbHostFailed(package);
    }
    EbHistogram histogram = {0};
    const EbValueSource source = {numbers, (size_t)count, NumberAt};
    isGood = isGood && EbCountValues(&package->engine, source, binning, &histogram);
    Tcl_Obj *list = isGood ? Tcl_NewListObj(0, NULL) : NULL;
    for (size_t i = 0; list && i < histogram.bins.count; i++) {
        const EbBin *bin = &histogram.bins.items[i];
        Tcl_ListObjAppendElement(NULL, list, NewNumber(bin->low));
        Tcl_ListObjAppendElement(NULL, list, NewNumber(bin->high));
        Tcl_ListObjAppendElement(NULL, list, EbNewUnsigned(bin->count));
    }
    EbHistogramFree(&package->engine, &histogram);
    EbFree(&package->engine, numbers);
    return EbReturn(package, list);
}
