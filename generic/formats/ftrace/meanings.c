#include "formats/ftrace/meanings.h"

#include "import/linux.h"

/* The bits of prev_state before Linux 4.14, where they differ from today's. */
enum { OLD_ZOMBIE = 16, OLD_DEAD = 32 | 64, OLD_PARKED = 512, OLD_NO_LOAD = 1024 };

typedef struct Code {
    const char *word;
    uint32_t number;
} Code;

typedef struct CodeDecoder {
    EbFieldDecoder decoder;
    const Code *codes; /* the last has no word, and the number for any other word */
} CodeDecoder;

static const Code futexCodes[] = {{"FUTEX_WAIT", 0},
                                  {"FUTEX_WAKE", 1},
                                  {"FUTEX_FD", 2},
                                  {"FUTEX_REQUEUE", 3},
                                  {"FUTEX_CMP_REQUEUE", 4},
                                  {"FUTEX_WAKE_OP", 5},
                                  {"FUTEX_LOCK_PI", 6},
                                  {"FUTEX_UNLOCK_PI", 7},
                                  {"FUTEX_TRYLOCK_PI", 8},
                                  {"FUTEX_WAIT_BITSET", 9},
                                  {"FUTEX_WAKE_BITSET", 10},
                                  {"FUTEX_WAIT_REQUEUE_PI", 11},
                                  {"FUTEX_CMP_REQUEUE_PI", 12},
                                  {"FUTEX_LOCK_PI2", 13},
                                  {"FUTEX_PRIVATE_FLAG", 0x80},
                                  {"FUTEX_CLOCK_REALTIME", 0x100},
                                  {NULL, 0x7f}};
static const Code modeCodes[] = {{"REL", 1}, {"PINNED", 2}, {"SOFT", 4}, {"HARD", 8}, {NULL, 0}};
static const Code contextCodes[] = {{"irq", 0}, {"thread", 1}, {NULL, 2}};
static const Code handledCodes[] = {{"handled", 1}, {NULL, 0}};

static uint64_t
MeaningOfCodes(const EbFieldSpec *field, const uint8_t *record)
{
    const char *text = (const char *)EbDecodeField(field, record).bytes;
    uint64_t number = 0;
    while (*text) {
        const EbSpan word = {text, text + strcspn(text, "|")};
        const Code *code = ((const CodeDecoder *)field->decoder)->codes;
        while (code->word && !EbSpanIs(word, code->word)) {
            code++;
        }
        number |= code->number;
        text = word.end + (*word.end == '|');
    }
    return number;
}

static EbValue
DecodeAddress(const EbFieldSpec *field, const uint8_t *record)
{
    return EbUnsignedValue(EbLoad(record + field->offset, sizeof(uint64_t), false));
}

const EbFieldDecoder *
EbDecoderOfKind(EbTextKind kind)
{
    static const EbFieldDecoder address = {.value = DecodeAddress};
    static const CodeDecoder futex = {{.meaning = MeaningOfCodes}, futexCodes};
    static const CodeDecoder mode = {{.meaning = MeaningOfCodes}, modeCodes};
    static const CodeDecoder context = {{.meaning = MeaningOfCodes}, contextCodes};
    static const CodeDecoder handled = {{.meaning = MeaningOfCodes}, handledCodes};
    static const EbFieldDecoder *const decoders[EB_AS_ANY] = {[EB_AS_ADDRESS] = &address,
                                                              [EB_AS_FUTEX_OP] = &futex.decoder,
                                                              [EB_AS_TIMER_MODE] = &mode.decoder,
                                                              [EB_AS_CONTEXT] = &context.decoder,
                                                              [EB_AS_HANDLED] = &handled.decoder};
    return decoders[kind];
}

static uint32_t
StateOfOldNumber(const EbStateDecoder *states, uint32_t number)
{
    if (number == OLD_PARKED && states->hasParking) {
        return EB_LINUX_PARKED;
    }
    if (number % 256 == 0) {
        return number == 0 ? 0 : EB_LINUX_PREEMPTED;
    }
    return number & OLD_NO_LOAD
               ? EB_LINUX_IDLE
               : (number & (OLD_ZOMBIE - 1)) | (number & OLD_ZOMBIE ? EB_LINUX_ZOMBIE : 0) |
                     (number & OLD_DEAD ? EB_LINUX_DEAD : 0);
}

/* A switch that has all its fields starts with prev_comm. */
static uint32_t
Unshift(const EbFieldSpec *field, const uint8_t *record, uint32_t state)
{
    static const EbFieldSpec name = {"prev_comm", EB_VALUE_TEXT, 0, 0, NULL};
    const bool hasName = (size_t)field->offset == sizeof(const char *) + 2 * sizeof(int32_t);
    const EbValue task = hasName ? EbDecodeField(&name, record) : EbTextValue("");
    return EbUnshiftLinuxState(state, task.bytes, task.length);
}

static uint64_t
MeaningOfState(const EbFieldSpec *field, const uint8_t *record)
{
    const EbStateDecoder *states = (const EbStateDecoder *)field->decoder;
    const bool isNumber = field->kind != EB_VALUE_TEXT;
    const EbValue letters = isNumber ? EbTextValue("") : EbDecodeField(field, record);
    const uint32_t state = isNumber ? EbLoad32(record + field->offset, false)
                                    : EbLinuxStateOfLetters(letters.bytes, letters.length);
    return states->isShifted           ? Unshift(field, record, state)
           : isNumber && states->isOld ? StateOfOldNumber(states, state)
                                       : state;
}

EbStateDecoder *
EbNewStateDecoder(EbArena *arena)
{
    const EbStateDecoder fresh = {.decoder.meaning = MeaningOfState};
    return EbArenaCopy(arena, &fresh, sizeof fresh);
}

void
EbLearnFromSwitch(EbStateDecoder *states, const EbTextFields *fields)
{
    const EbTextField *state = &fields->items[EB_PREV_STATE];
    const bool isNumber = state->kind == EB_AS_STATE_NUMBER;
    states->hasSwitched = true;
    if (isNumber) {
        /* Since 4.14 a state is a single bit. */
        states->isOld |= state->number > EB_LINUX_PREEMPTED || state->number & (state->number - 1);
        states->hasParking |= state->number > OLD_PARKED;
    }
    if (!states->hasLeftIdle && fields->items[EB_PREV_PID].number == 0) {
        states->hasLeftIdle = true;
        states->isShifted = isNumber ? state->number == 1 : EbSpanIs(state->text, "S");
    }
}
