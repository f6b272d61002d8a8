/* What the parts of the clinging builder share. */
#pragma once

#include "build/mesh.h"
#include "grow/support.h"
#include "paint/kit.h"

enum { MOST_STEM_SIDES = 8, MOST_FACETED_SIDES = 4 };

/* The part of a stem that is in one cell. Neighbouring runs share a node. */
typedef struct run {
    uint32_t stem, first_node, node_count;
    bool hangs; /* anywhere */
} run;

typedef struct cell {
    run *runs;
    uint32_t run_count;
    uint32_t *organs; /* in the plant; leaves come first */
    uint32_t organ_count, leaf_count;
} cell;

typedef struct cling_builder {
    const plant *plant;
    const support *support;
    const kit *kit;
    float thickest; /* radius of any stem */
    arena *scratch;
} cling_builder;

/* ---- cells.c ---- */

/* Only those that hold something. */
bool cut_into_cells(cell **cells, uint32_t *count, const cling_builder *b, midori_error *error);

/* ---- stems.c ---- */

typedef struct stem_plan {
    float sides; /* of the thickest stem. One left with fewer than three is a ribbon, unless it
                    hangs */
    float least_radius; /* thinner runs are left out */
    uint8_t *skips;     /* for each node of each run in turn, or NULL: it has no ring */
} stem_plan;

mesh_size stems_size(const cling_builder *b, const cell *c, const stem_plan *plan);

/* Ribbons with fewer rings, and then only the thicker ones. False if memory runs out. */
bool stems_fit(stem_plan *plan, const cling_builder *b, const cell *c, uint64_t triangles);

void stems_mesh(mesh *m, const cling_builder *b, const cell *c, const stem_plan *plan);

/* ---- organs.c ---- */

typedef enum leaf_detail {
    DETAIL_BLADE, /* without its stalk */
    DETAIL_FLAT,
    DETAIL_FOLDED,
    DETAIL_CURVED,
    DETAIL_FACETED /* opaque */
} leaf_detail;

mesh_size organ_size(organ_sort sort, leaf_detail detail);
void organ_mesh(mesh *m, const cling_builder *b, uint32_t organ, leaf_detail detail);

/* Its vertex colour. */
vec3 organ_tint(const cling_builder *b, uint32_t organ);

/* ---- sheets.c ---- */

/* A card that lies on the host, and shows many leaves. */
typedef struct sheet {
    oriented_box box; /* across, down, out */
    vec3 tint;
    float birth;
    uint32_t card;    /* in the kit */
    uint32_t instead; /* a leaf to draw, if no card would fit; otherwise UINT32_MAX */
} sheet;

/* Gathers the cell's leaves into `count` >= 1 sheets. NULL if memory runs out. */
sheet *sheets_gather(const cling_builder *b, const cell *c, uint32_t count);
void sheet_mesh(mesh *m, const cling_builder *b, const sheet *s);

/* ---- Vertices ---- */

/* What all the vertices of one leaf, or one ring, share. */
typedef struct hinge {
    vec3 pivot;
    vec2 rest_normal;
    float depth, phase, stiffness, birth, flutter;
} hinge;

/* On the octahedron whose upper half is +Z (Cigolle et al., 2014). */
static inline vec2 octahedral(vec3 n)
{
    float scale = 1.0f / (fabsf(n.x) + fabsf(n.y) + fabsf(n.z)), x = n.x * scale, y = n.y * scale;
    if (n.z >= 0.0f) return (vec2){x, y};
    return (vec2){(1.0f - fabsf(y)) * (x < 0.0f ? -1.0f : 1.0f),
                  (1.0f - fabsf(x)) * (y < 0.0f ? -1.0f : 1.0f)};
}

ALWAYS_INLINE void add_hinged(mesh *m, const hinge *h, vec3 position, vec3 normal, vec3 tangent,
                              vec2 uv, vec3 color)
{
    size_t i = m->vertex_count++;
    f4_store(m->positions + 3 * i, (f32x4){position.x, position.y, position.z});
    f4_store(m->normals + 3 * i, (f32x4){normal.x, normal.y, normal.z});
    f4_store(m->tangents + 4 * i, (f32x4){tangent.x, tangent.y, tangent.z, 1.0f});
    f4_store(m->colors + 4 * i, (f32x4){color.x, color.y, color.z, 1.0f});
    const vec2 sets[IVY_UV_SETS] = {uv,
                                    {h->depth, h->phase},
                                    {h->pivot.x, h->pivot.y},
                                    {h->pivot.z, h->stiffness},
                                    {h->birth, h->flutter},
                                    h->rest_normal};
    for (int set = 0; set < IVY_UV_SETS; set++)
        memcpy(m->uv[set] + 2 * i, &sets[set], sizeof(vec2));
}
