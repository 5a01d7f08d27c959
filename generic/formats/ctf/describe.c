#include "formats/ctf/describe.h"

#include <stdio.h>

static bool
NameSystem(EbBase *base, EbCtfSource *source, const EbCtfTrace *trace)
{
    const EbValue system = EbCtfSettingOf(&trace->metadata, "sysname");
    EbValue release = EbCtfSettingOf(&trace->metadata, "kernel_release");
    if (release.kind != EB_VALUE_TEXT) {
        release = EbCtfSettingOf(&trace->metadata, "release");
    }
    if (system.kind != EB_VALUE_TEXT || release.kind != EB_VALUE_TEXT) {
        return true;
    }
    char name[256];
    snprintf(name, sizeof name, "%s %s", (const char *)system.bytes, (const char *)release.bytes);
    base->info.os = EbKeepPrintable(&source->mapped.arena, "", name);
    return base->info.os != NULL;
}

static bool
DescribeTrace(EbBase *base, EbCtfSource *source, const EbCtfTrace *trace)
{
    EbLogInfo *info = &base->info;
    const EbCtfMetadata *metadata = &trace->metadata;
    for (size_t i = 0; i < trace->eventCount; i++) {
        const EbBoundRules *rules = &trace->events[i].type->mapped.rules;
        const EbRule *system = EbRuleFor(rules, EB_DO_SYSTEM);
        const EbRule *time = EbRuleFor(rules, EB_DO_TIME);
        info->os = system && !info->os ? system->operands[EB_KEY_NAME].text : info->os;
        if (time && !info->frequency) {
            info->frequency = time->operands[EB_KEY_FREQUENCY].constant;
        }
    }
    for (size_t i = 0; i < metadata->environment.count; i++) {
        const EbCtfSetting *setting = &metadata->environment.items[i];
        const EbNote note = {&source->setting, (uintptr_t)setting, 0};
        if (strcmp(setting->name, "hostname") == 0 || strcmp(setting->name, "host") == 0) {
            info->board = setting->value;
        }
        if (!EB_PUSH(base->engine, &info->notes, note)) {
            return false;
        }
    }
    info->isBigEndian = metadata->isBigEndian;
    return NameSystem(base, source, trace);
}

/* A base models one kernel only. The chunks of a rotated session share a UUID, and are fine. */
static bool
CheckOneKernel(EbBase *base, const EbCtfSource *source)
{
    const EbCtfMetadata *first = NULL;
    for (size_t i = 0; i < source->traces.count; i++) {
        const EbCtfTrace *trace = source->traces.items[i];
        const EbCtfMetadata *metadata = &trace->metadata;
        if (!(trace->actions & EB_ACTION(SWITCH))) {
            continue;
        }
        if (first &&
            (!first->hasUuid || memcmp(first->uuid, metadata->uuid, CTF_UUID_BYTES) != 0)) {
            return EbBaseWarn(base,
                              "%s and %s both have context switches; unless they are of one run of "
                              "one machine, load them apart, or their tasks and CPUs are mixed up",
                              first->file, metadata->file);
        }
        first = metadata;
    }
    return true;
}

bool
EbCtfDescribe(EbBase *base, EbCtfSource *source, const EbRuleSet *ruleSet)
{
    EbLogInfo *info = &base->info;
    for (size_t i = 0; i < source->traces.count; i++) {
        if (!DescribeTrace(base, source, source->traces.items[i])) {
            return false;
        }
    }
    info->format = "ctf";
    info->os = info->os ? info->os : "unknown";
    info->level = EbLevelOfActions(ruleSet->actions);
    info->cpus = 1;
    info->hasOrigin = true;
    return EbCheckRulesUsed(ruleSet, base) && CheckOneKernel(base, source);
}
