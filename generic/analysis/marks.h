/*
 * Goes through the events that match a -start and an -end filter, in order.
 */
#ifndef EB_MARKS_H
#define EB_MARKS_H

#include "query/scan.h"

typedef bool EbVisitMark(void *clientData, EbRow row, bool isEnd);

/* An event that matches both is an end first, and then a start. */
bool EbVisitMarks(EbFilter *starts, EbFilter *ends, EbVisitMark *visit, void *clientData);

#endif
