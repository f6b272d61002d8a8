#include "support/other_value.h"

#include <string.h>

phrase other_value(const field *f, midori_value now, uint32_t n)
{
    phrase text = {0};
    if (f->type == FIELD_WORD) {
        if (f->words[n]) phrase_add(&text, "%s", f->words[n]);
    } else if (f->type == FIELD_BOOL) {
        if (n < 1) phrase_add(&text, "%s", now.integer ? "false" : "true");
    } else if (f->type == FIELD_TEXT) {
        if (n < 1) phrase_add(&text, "'#e01a80'");
    } else if (f->type == FIELD_TUPLE) {
        static const char *const tuples[] = {"[0.3, 0.9]", "[0.9, 0.1, 0.5]", "[5, 5, 7, 7]"};
        if (n < 1) phrase_add(&text, "%s", tuples[f->most_items - 2]);
    } else if (f->type == FIELD_LIST) {
        /* A drawn limb needs two points, and a stroke's normals act only by facing away. */
        static const char *const lists[] = {"[[0.9, 0.1, 0.5]]",
                                            "[[0, 0.5, -0.1], [0.9, 1, -0.5]]"};
        if (n < 2) phrase_add(&text, "%s", lists[n]);
    } else if (n < 6) {
        bool whole = f->type != FIELD_NUMBER;
        double step = whole ? 1 : f->unit && strcmp(f->unit, "degrees") == 0 ? 20 : 0.3;
        double tries[] = {now.number * 0.5, now.number + step,          now.number + 3 * step, 0,
                          100 * step,       now.number * 2 + 0.1 * step};
        if (f->type == FIELD_SEED || now.number == 0) tries[0] = 2 * step;
        phrase_add(&text, whole ? "%.0f" : "%g", tries[n]);
    }
    return text;
}
