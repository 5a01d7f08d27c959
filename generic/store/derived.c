#include "store/derived.h"

static void *
AddTable(EbBase *base, const EbDerivedKind *kind)
{
    void *table = EB_RESERVE(base->engine, &base->derived, 1)
                      ? EbAllocateZeroed(base->engine, 1, kind->size)
                      : NULL;
    if (table) {
        base->derived.items[base->derived.count++] = (EbDerivedTable){kind, table};
    }
    return table;
}

void *
EbDerived(EbBase *base, const EbDerivedKind *kind)
{
    void *table = EbDerivedSoFar(base, kind);
    if (!table) {
        table = AddTable(base, kind);
    }
    return table && (!kind->catchUp || kind->catchUp(base, table)) ? table : NULL;
}

static void
FreeTable(EbBase *base, EbDerivedTable derived)
{
    derived.kind->destroy(base, derived.table);
    EbFree(base->engine, derived.table);
}

void
EbInvalidateDerived(EbBase *base)
{
    size_t kept = 0;
    for (size_t i = 0; i < base->derived.count; i++) {
        const EbDerivedTable derived = base->derived.items[i];
        if (derived.kind->reset) {
            derived.kind->reset(derived.table);
            base->derived.items[kept++] = derived;
        } else {
            FreeTable(base, derived);
        }
    }
    base->derived.count = kept;
}

void
EbFreeDerived(EbBase *base)
{
    for (size_t i = 0; i < base->derived.count; i++) {
        FreeTable(base, base->derived.items[i]);
    }
    EbFree(base->engine, base->derived.items);
}
