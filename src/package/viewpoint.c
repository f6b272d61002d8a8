/* Where a patch's picture is taken from: near a corner, looking along the diagonal. */
#include "package/arrange.h"

/* Metres. */
#define EYE_HEIGHT 1.65f
#define FARTHEST_EYE 14.0f /* from the centre, along each axis */
#define CLEAR_VIEW 6.0f    /* a view is clear if no tree in sight is nearer */

/* On ground with less slope than this, the viewer looks straight ahead. */
#define LEVEL_ENOUGH 0.15f

/* The eye is at least this many times as high as the grass, or it would see nothing else. */
#define OVER_GRASS 2.0f

/* The horizon's height in the picture. */
#define HIGH_HORIZON 0.9f
#define HORIZON_AMONG_TREES 0.6f

/* Open ground faces the sun far more squarely than a crown does. */
#define OPEN_EXPOSURE 0.9f
#define EXPOSURE_AMONG_TREES 1.15f

/* The distance to the nearest tree ahead of a viewer who stands at (corner, corner). */
static float clear_view(const scatter *s, float corner)
{
    float nearest = CLEAR_VIEW;
    for (const scatter_set *set = s->sets + s->thinned_sets; set < s->sets + s->set_count; set++) {
        for (const scatter_chunk *chunk = set->chunks; chunk < set->chunks + scatter_chunk_count(s);
             chunk++) {
            for (uint32_t i = 0; i < chunk->count; i++) {
                vec3 at = chunk->records[i].position;
                if (max_f(at.x, at.z) < corner + TREE_CLEARANCE)
                    nearest = min_f(nearest, sqrtf(square(at.x - corner) + square(at.z - corner)));
            }
        }
    }
    return nearest;
}

/* The viewer's x and z: near a corner, or farther in if a tree is in the way. */
static float choose_corner(const scatter *s, float window)
{
    const int steps = 16;
    float outermost = min_f(0.44f * window, FARTHEST_EYE), best = outermost;
    for (int i = 1; i < steps; i++) {
        float corner = outermost * (1.0f - (float)i / (float)steps);
        if (clear_view(s, corner) > clear_view(s, best)) best = corner;
    }
    return best;
}

viewpoint choose_viewpoint(const package *p, float window)
{
    float corner = choose_corner(&p->scatter, window), eye = min_f(EYE_HEIGHT, 0.3f * window);
    if (p->terrain.grass) eye = max_f(eye, OVER_GRASS * p->terrain.grass->height);
    /* On a hillside the gaze follows the ground, or it would meet only sky or only soil. */
    float foot = heightfield_height(&p->maps, (vec2){corner, corner});
    float run = corner + 0.25f * window, ahead = corner - run;
    float slope = (heightfield_height(&p->maps, (vec2){ahead, ahead}) - foot) / (SQRT2 * run);
    slope -= clamp_f(slope, -LEVEL_ENOUGH, LEVEL_ENOUGH);
    return (viewpoint){.eye = {corner, foot + eye, corner},
                       .gaze = v3_unit(v3(-1.0f, SQRT2 * slope, -1.0f)),
                       .horizon = p->tree_count ? HORIZON_AMONG_TREES : HIGH_HORIZON,
                       .exposure = p->tree_count ? EXPOSURE_AMONG_TREES : OPEN_EXPOSURE,
                       .raking_light = !p->tree_count};
}
