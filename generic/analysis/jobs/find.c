/*
 * Plans the search for each task's jobs, from the options or else from the task's waits.
 */
#include "analysis/jobs/search.h"
#include "util/text.h"

bool
EbCheckJobOptions(const EbRequest *request)
{
    const unsigned given = request->given;
    const bool hasStart = given & EB_OPTION(START);
    const bool hasEnd = given & EB_OPTION(END);
    const bool hasWaits = given & EB_OPTION(WAITS_ON);
    const bool hasObject = given & EB_OPTION(RELEASED_BY);
    return (hasStart == hasEnd && hasStart + hasWaits + hasObject <= 1) ||
           EB_FAIL(request->base->engine, EB_ERROR_VALUE, "option", NULL,
                   "jobs are found in one way: by -waitsOn, by -releasedBy, or by both -start and "
                   "-end");
}

/* Releases are counted where the calls are logged, so that overruns do not run jobs together. */
static void
ChooseObject(const EbJobSearch *search, uint32_t context)
{
    const EbRequest *request = search->request;
    EbTaskPlan *plan = &search->plans[context];
    if (!search->isByDefault) {
        plan->hasObject = request->given & EB_OPTION(RELEASED_BY);
        plan->object = request->releasedBy;
        return;
    }
    const EbWaitSource *source = EbReleaseOf(search->survey, context);
    if (source && EbHasObject(source->first) && source->loggedCalls >= source->wholeWaits &&
        source->first->operation != EB_SEND) {
        plan->object = EbObjectOfWait(request->base, source->first);
        const EbObjectUse use = EbUseOfObject(request->waits, context, plan->object);
        plan->hasObject = use.takes > 0 && use.isGiven;
    }
}

/* Then its creation releases it too, as with -waitsOn suspension. */
static bool
IsReleasedByResumes(const EbJobSearch *search, uint32_t context)
{
    const EbWaitSource *source = EbReleaseOf(search->survey, context);
    return source && source->first->kind == EB_WAIT_SUSPENSION;
}

EbWaitRole
EbRoleOfWait(const EbJobSearch *search, const EbWait *wait)
{
    const EbTaskPlan *plan = &search->plans[wait->context];
    const EbWaitRole ifRelease = plan->firstCallRow == EB_NONE ? EB_BETWEEN_JOBS : EB_BEFORE_JOBS;
    if (EbIsWakeUpFromUnknown(wait) && !(search->request->given & EB_OPTION(RELEASED_BY))) {
        return ifRelease;
    }
    if (!search->isByDefault) {
        return search->request->given & EB_OPTION(WAITS_ON) &&
                       EbIsNamedRelease(search->request, search->survey, wait)
                   ? EB_BETWEEN_JOBS
                   : EB_INSIDE_JOB;
    }
    const EbWaitSource *source = EbSourceOfWait(search->survey, wait);
    if (!source || source->role == EB_LOCK) {
        return EB_INSIDE_JOB;
    }
    if (wait->kind == EB_WAIT_SUSPENSION && IsReleasedByResumes(search, wait->context)) {
        return ifRelease;
    }
    if (source->role == EB_RIVAL) {
        /* Such a wait is filed with those that name no object, but may be for anything. */
        return !wait->isWhole && !EbHasObject(wait) ? EB_BEFORE_JOBS : EB_INSIDE_JOB;
    }
    return source->role == EB_RELEASE ? ifRelease : EB_BEFORE_JOBS;
}

static void
AppendOption(EbBuffer *text, const char *option, const char *value)
{
    EbAppendString(text, option);
    const size_t start = text->length;
    EbAppendString(text, value);
    EbQuoteElement(text, start);
}

static void
DescribeModel(const EbJobSearch *search, uint32_t context, EbBuffer *text)
{
    const EbTaskPlan *plan = &search->plans[context];
    const EbWaitSource *source = EbReleaseOf(search->survey, context);
    if (plan->yieldType != EB_NONE) {
        const char *name = search->request->base->types.items[plan->yieldType]->name;
        AppendOption(text, "-start ", name);
        AppendOption(text, " -end ", name);
    } else if (source) {
        EbAppendString(text, plan->hasObject ? "-releasedBy " : "-waitsOn ");
        const size_t start = text->length;
        EbAppendWaitWord(text, search->survey, source);
        EbQuoteElement(text, start);
        if (!plan->hasObject) {
            EbQuoteElement(text, start); /* -waitsOn takes a list */
        }
    }
}

static bool
DescribeModels(const EbJobSearch *search)
{
    const EbRequest *request = search->request;
    EbBuffer text = {.engine = request->base->engine};
    bool isGood = true;
    for (uint32_t i = 0; isGood && i < EbContextCount(request); i++) {
        EbJobModel *model = &request->models[i];
        model->options = request->jobOptions;
        model->isByObject = search->plans[i].hasObject;
        model->object = search->plans[i].object.id;
        if (search->isByDefault && EbIsWantedTask(request, i)) {
            EbBufferClear(&text);
            DescribeModel(search, i, &text);
            isGood = EbBufferText(&text) != NULL;
            model->options = isGood ? EbTableText(request->table, "%s", text.bytes) : "";
        }
    }
    EbBufferFree(&text);
    return isGood;
}

static bool
FindByPlan(EbJobSearch *search)
{
    EbRequest *request = search->request;
    const bool hasObject = request->given & EB_OPTION(RELEASED_BY);
    const bool needsSurvey =
        search->isByDefault || request->waitsOn.hasLongDelays || request->waitsOn.hasShortDelays;
    if (!(hasObject
              ? EbRequireLevel(request, EB_LEVEL_OBJECTS, "-releasedBy")
              : EbRequireLevel(request, EB_LEVEL_STATES, "finding jobs without -start and -end")) ||
        !EbCheckJobEnds(request) ||
        (needsSurvey && !(search->survey = EbSurveyOf(request->base)))) {
        return false;
    }
    for (uint32_t i = 0; i < EbContextCount(request); i++) {
        if (EbIsWantedTask(request, i)) {
            ChooseObject(search, i);
        }
    }
    return EbClaimDeliveries(search) && (!search->isByDefault || EbClaimYields(search)) &&
           EbWeighUnnamedRuns(search) && EbSweepJobs(search);
}

bool
EbFindJobs(EbRequest *request, EbVisitJob *visit, void *clientData)
{
    EbEngine *engine = request->base->engine;
    const unsigned ways = EB_OPTION(WAITS_ON) | EB_OPTION(RELEASED_BY) | EB_OPTION(START);
    EbJobSearch search = {.request = request,
                          .isByDefault = !(request->given & ways),
                          .plans = EbForEachContext(request, sizeof(EbTaskPlan)),
                          .visit = visit,
                          .clientData = clientData};
    request->models = EbForEachContext(request, sizeof(EbJobModel));
    for (size_t i = 0; search.plans && i < EbContextCount(request); i++) {
        search.plans[i].firstCallRow = search.plans[i].yieldType = EB_NONE;
        search.plans[i].firstLostRelease = INT64_MAX;
    }
    const bool isGood =
        search.plans && request->models &&
        ((request->given & EB_OPTION(START)) ? EbFindJobsByMarks(&search) : FindByPlan(&search)) &&
        DescribeModels(&search) && EbBoundJobs(&search);
    for (size_t i = 0; search.plans && i < EbContextCount(request); i++) {
        EbFree(engine, search.plans[i].claims.items);
    }
    EbFree(engine, search.plans);
    return isGood;
}
