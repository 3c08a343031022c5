#include "aggregate/model/notes.h"

#include <stdlib.h>

static const char *copy_text(struct notes *notes, const char *text)
{
    return text ? registry_text(&notes->texts, span_of(text)) : NULL;
}

void notes_add(struct notes *notes, struct note note)
{
    struct note copy = {copy_text(notes, note.subject), copy_text(notes, note.text),
                        copy_text(notes, note.quote), note.is_warning};
    registry_intern(&notes->known, &copy, offsetof(struct note, is_warning), sizeof copy);
    if (notes->known.count > notes->count)
        ARRAY_PUSH(*notes, copy);
}

void notes_add_all(struct notes *notes, const struct notes *more)
{
    for (size_t i = 0; i < more->count; i++)
        notes_add(notes, more->items[i]);
}

const struct note *notes_by_rank(const struct notes *notes, size_t rank)
{
    for (int warnings = 1; warnings >= 0; warnings--)
        for (size_t i = 0; i < notes->count; i++)
            if (notes->items[i].is_warning == warnings && rank-- == 0)
                return &notes->items[i];
    return NULL;
}

void notes_free(struct notes *notes)
{
    free(notes->items);
    registry_free(&notes->texts);
    registry_free(&notes->known);
    *notes = (struct notes){0};
}
