#include "paddle/program.h"

#include "base/text.h"

Vars slot_named(Slots slots, const char *name)
{
    for (int i = 0; i < slots.n; i++)
        if (slots.v[i].name && same_text(slots.v[i].name, name))
            return slots.v[i].vars;
    return (Vars){0};
}

Vars slot_at(Slots slots, int index)
{
    return index < slots.n ? slots.v[index].vars : (Vars){0};
}

const Attribute *attribute_named(const Op *op, const char *name)
{
    for (int i = 0; i < op->attributes.n; i++)
        if (same_text(op->attributes.v[i].name, name))
            return &op->attributes.v[i];
    return NULL;
}

void visit_operators(const Region *region, void (*visit)(Op *op, void *data), void *data)
{
    for (int i = 0; i < region->ops.n; i++) {
        Op *op = region->ops.v[i];
        visit(op, data);
        for (int r = 0; r < op->regions.n; r++)
            visit_operators(&op->regions.v[r], visit, data);
    }
}
