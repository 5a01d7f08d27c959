#include "index/selection.h"

#include "index/objects.h"
#include "store/derived.h"

enum { MOST_KEPT = 1024 };

static const EbRowList noRows = {{NULL, 0, 0}, {NULL, 0, 0}};

static void
FreeSelection(EbEngine *engine, EbSelection *selection)
{
    EbRowListFree(&selection->ownRows, engine);
    EbFree(engine, selection->typePasses.items);
    EbArenaFree(&selection->arena);
    EbFree(engine, selection);
}

/* The derived table is just the head of the list of selections. */
static void
FreeSelections(EbBase *base, void *table)
{
    for (EbSelection **list = table; *list;) {
        EbSelection *selection = *list;
        *list = selection->next;
        FreeSelection(base->engine, selection);
    }
}

/* Cursors keep their selections, but the indexes that `rows` points into may have moved or gone. */
static void
ResetSelections(void *table)
{
    for (EbSelection *selection = *(EbSelection **)table; selection; selection = selection->next) {
        selection->rows = NULL;
    }
}

static const EbDerivedKind selections = {sizeof(EbSelection *), NULL, FreeSelections,
                                         ResetSelections};

/* Frees the oldest unused selections, once the cache holds over twice as many rows as the log. */
static void
DropStale(EbBase *base)
{
    size_t kept = 0;
    uint64_t rows = 0;
    for (EbSelection **link = EbDerivedSoFar(base, &selections); *link;) {
        EbSelection *selection = *link;
        rows += EbRowListCount(&selection->ownRows);
        if (selection->references == 0 &&
            (++kept > MOST_KEPT || rows > 2 * (uint64_t)EbBaseCount(base))) {
            *link = selection->next;
            FreeSelection(base->engine, selection);
        } else {
            link = &selection->next;
        }
    }
}

static bool
AreSame(const EbCursorLocks *a, const EbCursorLocks *b)
{
    return a->context == b->context && a->hasObject == b->hasObject &&
           (!a->hasObject || EbIsSameObject(a->object, b->object)) &&
           (a->type && b->type ? strcmp(a->type, b->type) == 0 : a->type == b->type);
}

static EbSelection *
NewSelection(EbBase *base, const EbCursorLocks *locks)
{
    EbSelection *selection = EbAllocateZeroed(base->engine, 1, sizeof *selection);
    if (!selection) {
        return NULL;
    }
    selection->arena.engine = base->engine;
    selection->locks = *locks;
    if (locks->type) {
        selection->locks.type = EbArenaString(&selection->arena, locks->type, strlen(locks->type));
        if (!selection->locks.type) {
            FreeSelection(base->engine, selection);
            return NULL;
        }
    }
    DropStale(base);
    return selection;
}

EbSelection *
EbSelect(EbBase *base, const EbCursorLocks *locks)
{
    EbSelection **list = EbDerived(base, &selections);
    if (!list) {
        return NULL;
    }
    EbSelection **link = list;
    while (*link && !AreSame(&(*link)->locks, locks)) {
        link = &(*link)->next;
    }
    EbSelection *selection = *link;
    if (selection) {
        *link = selection->next;
    } else {
        selection = NewSelection(base, locks);
    }
    if (selection) {
        selection->next = *list;
        selection->references++;
        *list = selection;
    }
    return selection;
}

static bool
MatchNewTypes(const EbBase *base, EbSelection *selection)
{
    const char *pattern = selection->locks.type;
    for (size_t i = selection->typePasses.count; i < base->types.count; i++) {
        const bool passes = !pattern || EbTypeMatches(base->types.items[i], pattern);
        if (!EB_PUSH(base->engine, &selection->typePasses, passes)) {
            return false;
        }
    }
    return true;
}

static bool
ScanTypes(const EbBase *base, EbSelection *selection)
{
    EbRows rows;
    const bool *passes = selection->typePasses.items;
    while (EbColumnsRead(&base->columns, selection->indexed, EbBaseCount(base), EB_WANT(TYPE),
                         &rows)) {
        EbRow found[EB_BLOCK_ROWS] = {0};
        size_t count = 0;
        for (size_t i = 0; i < rows.count; i++) {
            found[count] = rows.first + (EbRow)i;
            count += passes[rows.type[i]];
        }
        for (size_t i = 0; i < count; i++) {
            selection->indexed = found[i];
            if (!EbRowListAppend(&selection->ownRows, &selection->arena, found[i])) {
                return false;
            }
        }
        selection->indexed = rows.first + (EbRow)rows.count;
        if (!EbPoll(base->engine, selection->indexed, EbBaseCount(base))) {
            return false;
        }
    }
    return true;
}

static bool
Passes(const EbBase *base, const EbSelection *selection, EbRow row)
{
    const EbCursorLocks *locks = &selection->locks;
    const uint64_t type = EbColumnAt(&base->columns, EB_COLUMN_TYPE, row);
    return selection->typePasses.items[type] &&
           (locks->context == EB_NONE || EbContextAt(base, row) == locks->context) &&
           (!locks->hasObject ||
            EbNamesObject(base, type, EbColumnAt(&base->columns, EB_COLUMN_LOCATOR, row),
                          locks->object));
}

/* A progress script may extend this selection too, so the loop seeks again after each poll. */
static bool
Sift(const EbBase *base, EbSelection *selection, const EbRowList *candidates)
{
    const size_t count = EbRowListCount(candidates);
    for (size_t place; (place = EbRowListSeek(candidates, selection->indexed)) < count;) {
        const size_t end = count - place < EB_BLOCK_ROWS ? count : place + EB_BLOCK_ROWS;
        for (; place < end; place++) {
            const EbRow row = EbRowListAt(candidates, place);
            if (Passes(base, selection, row) &&
                !EbRowListAppend(&selection->ownRows, &selection->arena, row)) {
                return false;
            }
            selection->indexed = row + 1;
        }
        if (!EbPoll(base->engine, end, count)) {
            return false;
        }
    }
    return true;
}

bool
EbSelectionCatchUp(EbBase *base, EbSelection *selection)
{
    const EbCursorLocks *locks = &selection->locks;
    const bool hasContext = locks->context != EB_NONE;
    const EbRowList *shortest = hasContext ? &EbContextOf(base, locks->context)->rows : NULL;
    if (locks->hasObject) {
        const EbObjects *objects = EbIndexObjects(base);
        if (!objects) {
            return false;
        }
        const EbObject *object = EbFindObject(objects, locks->object);
        const EbRowList *rows = object ? &object->rows : &noRows;
        if (!shortest || EbRowListCount(rows) < EbRowListCount(shortest)) {
            shortest = rows;
        }
    }
    if (locks->type || (hasContext && locks->hasObject)) {
        if (!MatchNewTypes(base, selection) ||
            !(shortest ? Sift(base, selection, shortest) : ScanTypes(base, selection))) {
            return false;
        }
        shortest = &selection->ownRows;
    }
    selection->rows = shortest;
    selection->indexed = EbBaseCount(base);
    return true;
}
