/*
 * Shortens an event's program for the load, which needs only the event's end and the few fields
 * that the maps read. Other fields of a fixed size become one skip, so most events take one step.
 */
#include "formats/ctf/layout.h"

/* What is known of the cursor's position at compile time. */
typedef struct Position {
    uint32_t mask; /* the cursor is `past` bits beyond a multiple of mask + 1 */
    uint64_t past;
    uint64_t unskipped; /* the bits since the last step that was kept */
} Position;

static EbCtfStep *Skim(EbArena *arena, const EbCtfStep *steps, const bool *isNeeded,
                       Position position);

static bool
StartsOption(const EbCtfStep *choice, size_t branch)
{
    return branch == 0 || choice->branches[branch].steps != choice->branches[branch - 1].steps;
}

static void
MarkSources(const EbCtfStep *step, bool *isNeeded)
{
    for (; step->kind != CTF_STEP_END; step++) {
        const bool isChoice = step->kind == CTF_STEP_CHOOSE;
        if ((isChoice || step->kind == CTF_STEP_RUN || step->kind == CTF_STEP_REPEAT) &&
            step->source != EB_NONE) {
            isNeeded[step->source] = true;
        }
        if (step->kind == CTF_STEP_RUN || step->kind == CTF_STEP_REPEAT) {
            MarkSources(step->element->steps, isNeeded);
        }
        for (size_t i = 0; isChoice && i < step->count; i++) {
            if (StartsOption(step, i)) {
                MarkSources(step->branches[i].steps, isNeeded);
            }
        }
    }
}

static bool
SkimOptions(EbArena *arena, EbCtfStep *choice, const bool *isNeeded, Position position)
{
    EbCtfBranch *branches = EbArenaCopy(arena, choice->branches, choice->count * sizeof *branches);
    for (size_t i = 0; branches && i < choice->count; i++) {
        branches[i].steps = StartsOption(choice, i)
                                ? Skim(arena, branches[i].steps, isNeeded, position)
                                : branches[i - 1].steps;
        if (!branches[i].steps) {
            return false;
        }
    }
    choice->branches = branches;
    return branches != NULL;
}

/*
 * Advances the position over the step, and makes the step skip the fields that were left out before
 * it. Returns false if this step can be left out too.
 */
static bool
Pass(EbCtfStep *step, const bool *isNeeded, Position *position)
{
    const bool isAlignmentKnown = step->mask <= position->mask;
    if (isAlignmentKnown) {
        const uint64_t padding = EbCtfAlign(position->past, step->mask) - position->past;
        position->past += padding;
        position->unskipped += padding;
        step->mask = 0;
    } else {
        *position = (Position){step->mask, 0, position->unskipped};
    }
    step->skip = position->unskipped;
    const bool isRun = step->kind == CTF_STEP_RUN;
    if (step->kind != CTF_STEP_NUMBER && (!isRun || step->source != EB_NONE)) {
        position->unskipped = 0;
        return true;
    }
    const uint64_t bits = isRun ? EbCtfRunBits(step, step->count) : step->bits;
    position->past += bits;
    if (isNeeded[step->slot] || step->effects & (CTF_SETS_CLOCK | CTF_GIVES_CPU)) {
        position->unskipped = 0;
        return true;
    }
    step->kind = CTF_STEP_ALIGN;
    position->unskipped = bits + (isAlignmentKnown ? step->skip : 0);
    return !isAlignmentKnown;
}

/* After a field of variable size, less is known of the position's alignment. */
static void
Forget(const EbCtfStep *step, Position *position)
{
    const bool isRun = step->kind == CTF_STEP_RUN;
    if (step->kind == CTF_STEP_STRING || step->kind == CTF_STEP_VARIABLE ||
        (isRun && step->source != EB_NONE && (step->bits | step->stride) % 8 == 0)) {
        position->mask &= 7;
    } else if (step->kind != CTF_STEP_NUMBER && step->kind != CTF_STEP_ALIGN &&
               (!isRun || step->source != EB_NONE)) {
        position->mask = 0;
    }
}

static EbCtfStep *
Skim(EbArena *arena, const EbCtfStep *steps, const bool *isNeeded, Position position)
{
    size_t count = 1;
    while (steps[count - 1].kind != CTF_STEP_END) {
        count++;
    }
    EbCtfStep *kept = EbArenaAllocate(arena, count * sizeof *kept);
    size_t keptCount = 0;
    for (size_t i = 0; kept && i < count; i++) {
        EbCtfStep step = steps[i];
        if (!Pass(&step, isNeeded, &position)) {
            continue;
        }
        if (step.kind == CTF_STEP_CHOOSE && !SkimOptions(arena, &step, isNeeded, position)) {
            return NULL;
        }
        Forget(&step, &position);
        kept[keptCount++] = step;
    }
    if (kept) {
        EbCtfLinkOptions(kept, keptCount);
    }
    return kept;
}

const EbCtfStep *
EbCtfSkim(EbArena *arena, const EbCtfStep *steps, bool *isNeeded)
{
    MarkSources(steps, isNeeded);
    return Skim(arena, steps, isNeeded, (Position){.mask = steps->mask});
}
