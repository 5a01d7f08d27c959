/*
 * A task's responses: a point for each job, whether it has ended or not.
 */
#include "analysis/jobs/jobs.h"
#include "timeline/series/measure.h"

typedef struct Responses {
    EbAnalysis analysis; /* first, so that the request leads here */
    EbEngine *engine;
    const EbFilter *window;
    EbSeries *series;
    EB_ARRAY(EbSeriesPoint) others; /* of the jobs that did not finish, which come in any order */
} Responses;

static bool
AddJob(void *clientData, const EbJob *job)
{
    Responses *responses = clientData;
    const EbTime response = job->end - job->release;
    EbSeriesPoint point = {job->release, (double)response, {response}, job->context, 0};
    if (!EbPassesTime(responses->window, job->release)) {
        return true;
    }
    if (job->outcome == EB_FINISHED) {
        return EB_PUSH(responses->engine, &responses->series->points, point);
    }
    point.flags = EB_AT_LEAST;
    if (job->outcome == EB_NEVER_RUN) {
        point = (EbSeriesPoint){job->release, 0, {-1}, job->context, EB_NO_VALUE | EB_MISSED};
    }
    return EB_PUSH(responses->engine, &responses->others, point);
}

static bool
FindResponses(EbRequest *request, EbTable *table)
{
    (void)table;
    request->boundsJobs = true;
    return EbFindJobs(request, AddJob, (Responses *)request->analysis);
}

bool
EbMeasureResponses(EbSeries *series, EbRequest *request, uint32_t task)
{
    EbEngine *engine = request->base->engine;
    Responses responses = {ebJobs, engine, &request->window, .series = series};
    responses.analysis.run = FindResponses;
    request->analysis = &responses.analysis;
    bool isGood = EbPrepareAnalysis(request, request->table) && EbAnalyze(request, request->table);
    request->analysis = &ebJobs;
    const size_t finished = series->points.count;
    for (size_t i = 0; isGood && i < responses.others.count; i++) {
        isGood = EB_PUSH(engine, &series->points, responses.others.items[i]);
    }
    EbFree(engine, responses.others.items);
    series->kind = EB_SERIES_DURATION;
    series->hasLimit = EbHasDeadline(request, task);
    series->limit = (double)EbDeadline(request, task);
    EbConfineSeries(series, request->base, EbPartOfContext(request->base, task));
    EbKeepWindow(series, &request->window);
    return isGood && EbMergePoints(engine, series, finished);
}
