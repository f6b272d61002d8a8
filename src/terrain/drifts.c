/* Fits a gate to a noise. The noise is sampled into a histogram, and the gate's middle is the value
 * that `coverage` of the samples exceed. A bisection then makes one side of the edge steeper than
 * the other, until the mask's mean is `coverage` too. */
#include "terrain/drifts.h"

#define MIN_SOFTNESS 1e-4f
#define WORLD_CELLS 4096.0 /* of the noise, along the side of a square that stands for a world */

enum { SAMPLES = 2048, BINS = 256, HALVINGS = 12 };

typedef struct histogram {
    float least, step;
    uint16_t counts[BINS];
} histogram;

/* At the points of the R2 sequence (Roberts, 2018), which no lattice lines up with. */
static histogram sample(const noise *n, double size)
{
    float values[SAMPLES], least = 1.0f, most = 0.0f;
    world_points at = {.count = BATCH_POINTS};
    for (int first = 0; first < SAMPLES; first += BATCH_POINTS) {
        for (int i = 0; i < BATCH_POINTS; i++) {
            double u = 0.7548776662466927 * (first + i), v = 0.5698402909980532 * (first + i);
            at.x[i] = size * (u - (double)floor_wide(u + 0.5));
            at.z[i] = size * (v - (double)floor_wide(v + 0.5));
        }
        noise_at_each(values + first, n, &at);
    }
    for (int i = 0; i < SAMPLES; i++) {
        least = min_f(least, values[i]);
        most = max_f(most, values[i]);
    }
    histogram h = {least, max_f(most - least, 1e-6f) / BINS, {0}};
    for (int i = 0; i < SAMPLES; i++)
        h.counts[min_i((int32_t)((values[i] - least) / h.step), BINS - 1)]++;
    return h;
}

static float exceeded_by(const histogram *h, float share)
{
    float left = share * SAMPLES;
    int bin = BINS - 1;
    for (; bin > 0 && left > (float)h->counts[bin]; bin--) left -= (float)h->counts[bin];
    return h->least + h->step * ((float)bin + 1.0f - left / max_f(h->counts[bin], 1.0f));
}

static float mean_through(const histogram *h, drift_gate gate)
{
    float sum = 0.0f;
    for (int bin = 0; bin < BINS; bin++)
        sum +=
            (float)h->counts[bin] * drift_gate_at(gate, h->least + h->step * ((float)bin + 0.5f));
    return sum / SAMPLES;
}

/* A `skew` toward 1 narrows the edge below the middle, and toward -1 that above it. */
static drift_gate skewed_gate(float middle, float softness, float skew)
{
    return (drift_gate){middle, 0.5f / max_f(softness * min_f(1.0f - skew, 1.0f), MIN_SOFTNESS),
                        0.5f / max_f(softness * min_f(1.0f + skew, 1.0f), MIN_SOFTNESS)};
}

drift_gate drift_gate_fit(const noise *n, float coverage, float softness, double size)
{
    if (coverage <= 0.0f) return CLOSED_GATE;
    if (coverage >= 1.0f) return OPEN_GATE;
    /* A noise of no frequency is one value, so all the ground gets the same. */
    if (n->scale <= 0.0) return (drift_gate){noise_at(n, 0.0, 0.0) + 0.5f - coverage, 1.0f, 1.0f};
    histogram h = sample(n, size > 0.0 ? size : WORLD_CELLS / n->scale);
    float middle = exceeded_by(&h, coverage), skew = 0.0f, step = 0.5f;
    /* More ground lies on one side of the middle, so an even edge would tip the mean that way. */
    for (int i = 0; i < HALVINGS; i++, step *= 0.5f)
        skew +=
            mean_through(&h, skewed_gate(middle, fabsf(softness), skew)) > coverage ? step : -step;
    return skewed_gate(middle, fabsf(softness), skew);
}
