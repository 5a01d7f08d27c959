/*
 * Goes through the events that match a request's -start and -end filters, in order.
 */
#ifndef EB_MARKS_H
#define EB_MARKS_H

#include "analysis/analysis.h"

typedef bool EbVisitMark(void *clientData, EbRow row, bool isEnd);

/* An event that matches both is an end first, and then a start. */
bool EbVisitMarks(EbRequest *request, EbVisitMark *visit, void *clientData);

#endif
