#include "texture/bark/ribs.h"

/* In widths of one rib. */
#define RIB_HEIGHT 0.42f
#define CREST_WIDTH 0.1f /* over which it is rounded */
#define FELT_RADIUS 0.075f
#define SPINE_RADIUS 0.012f
#define RIBBED_GAP 0.4f /* between areoles on a crest */
#define SPINE_LENGTH 0.3f

#define TALLEST_RIB 26.0f /* millimetres; the height map holds no more */
#define GROOVE_SHADE 0.3f

#define FELT_TONE 0.72f /* of the spines' */

enum { USUAL_RIBS = 16, PAD_ROWS = 13, SPINES = 9, PAD_SPINES = 3 };

typedef struct areole {
    vec2 tips[SPINES]; /* from its middle */
} areole;

static areole areole_of(random_key key, uint32_t spines, float length)
{
    areole a;
    rng d = {key};
    const float first = TAU * rng_unit(&d);
    for (uint32_t i = 0; i < spines; i++) {
        const vec3 chance = rng_cube(&d);
        const float angle = first + TAU * ((float)i + 0.35f * chance.x) / (float)spines;
        const float reach = length * (0.75f + 0.25f * chance.y);
        a.tips[i] = (vec2){reach * sin_f(angle), reach * cos_f(angle)};
    }
    return a;
}

/* The share of a texel that its spines cover. */
static float spines_at(const areole *a, uint32_t spines, vec2 at, float texel)
{
    float cover = 0.0f;
    for (const vec2 *tip = a->tips; tip < a->tips + spines; tip++) {
        const float t =
            saturate((at.x * tip->x + at.y * tip->y) / (square(tip->x) + square(tip->y)));
        const float radius = SPINE_RADIUS * (1.0f - 0.7f * t),
                    away = v2_distance(at, (vec2){t * tip->x, t * tip->y});
        cover = max_f(cover, min_f(0.5f + (radius - away) / texel, 2.0f * radius / texel));
    }
    return min_f(cover, 1.0f);
}

/* Without ribs, areoles stand in rows that are each half a place over, as on a pad. */
void ribs_draw(const bark_surface *s, const bark_design *design)
{
    const uint32_t ribs = design->ribs.present ? design->ribs.value : USUAL_RIBS;
    const uint32_t columns = ribs ? ribs : PAD_ROWS, spines = ribs ? SPINES : PAD_SPINES;
    const uint32_t rows = ribs ? (uint32_t)round_i((float)ribs / RIBBED_GAP) : PAD_ROWS - 3;
    const float width = TILE_MM / (float)columns, texel = (float)columns / (float)s->side,
                gap = (float)columns / (float)rows;
    const float height = ribs ? min_f(RIB_HEIGHT * width, TALLEST_RIB) : 0.0f;

    for (int32_t y = s->first_row; y < s->end_row; y++) {
        uint32_t column = UINT32_MAX;
        areole own = {0};
        float below = 0.0f;
        for (int32_t x = 0; x < s->side; x++) {
            const float across = ((float)x + 0.5f) * texel + 0.5f;
            if ((uint32_t)across != column) {
                column = (uint32_t)across;
                const random_key key = key_for(design->key, column % columns);
                const float shift = ribs ? key_unit(key) : 0.5f * (float)(column % columns % 2);
                const float down = ((float)y + 0.5f) * texel / gap + shift;
                own = areole_of(key_for(key, (uint32_t)down % rows), spines, SPINE_LENGTH);
                below = (fract(down) - 0.5f) * gap;
            }
            const vec2 at = {fract(across) - 0.5f, below};
            const float flank = 2.0f * (sqrtf(square(at.x) + square(CREST_WIDTH)) - CREST_WIDTH);
            const float away = sqrtf(square(at.x) + square(at.y));
            const float felt = saturate(0.5f + (FELT_RADIUS - away) / texel);
            const float spine = away < SPINE_LENGTH ? spines_at(&own, spines, at, texel) : 0.0f;
            const float cover = max_f(felt, spine);

            const int32_t i = strip_index(s->stride, x, y - s->first_row);
            s->height[i] += height * (1.0f - flank) + FELT_RADIUS * width * 0.4f * cover +
                            0.04f * width * smoothstep(0.3f, 0.0f, away);
            if (ribs) s->tone[i] *= 1.0f - GROOVE_SHADE * square(flank);
            s->tone[i] = lerp(s->tone[i], lerp(1.0f, FELT_TONE, felt), cover);
            if (cover > 0.0f) s->patch[i] = MAX_PATCH_COLORS + cover;
            s->grit[i] = lerp(s->grit[i], 2.0f, cover);
        }
    }
}
