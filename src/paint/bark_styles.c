/* Each style gathers a few patterns and mixes them texel by texel. Their numbers were set by
 * eye: grids count cells over a metre, and distances are in metres. */
#include "paint/bark_styles.h"

/* Enough for any image: field_noise stops at what the image can show. */
enum { ALL_OCTAVES = 7 };

ALWAYS_INLINE float ramp(float from, float to, float x)
{
    return saturate((x - from) * (1.0f / (to - from)));
}

/* 0 at whole numbers, 1 half way between. */
ALWAYS_INLINE float zigzag(float x)
{
    return 1.0f - fabsf(2.0f * fract(x) - 1.0f);
}

/* Noise cut into layers, as bark that flakes is. */
typedef struct layer {
    float level; /* whole steps, with a short rise between them */
    float shade; /* 1 in the shelter of the next layer up */
    float lip;   /* 1 on a layer's own broken edge */
    float pick;  /* 0..1 for each layer */
} layer;

ALWAYS_INLINE layer layer_at(float x)
{
    int32_t whole = floor_i(x);
    float part = x - (float)whole;
    return (layer){(float)whole + ramp(0.75f, 1.0f, part), ramp(0.65f, 0.95f, part),
                   ramp(0.3f, 0.0f, part), hash_share(scramble(lattice_hash(whole, 1, 0)), 2)};
}

/* Two sets of furrows wander across each other and leave a braid of ridges, broken into blocks. */
WIDE_KERNEL static void furrowed(bark_surface *restrict s, const bark_place *p)
{
    field jag = field_noise(p, (grid){17, 23}, 3, 0.6f);
    field grain = field_noise(p, (grid){90, 50}, ALL_OCTAVES, 0.8f);
    field first = field_noise(p, (grid){8, 4}, 1, 0.0f),
          second = field_noise(p, (grid){9, 5}, 1, 0.0f);
    bark_place rough = place_warp(p, &jag, 0.005f, &jag, 0.012f);
    mosaic blocks = field_mosaic(&rough, (grid){21, 15});
    EACH_TEXEL(i)
    {
        float u = rough.u.at[i], fine = grain.at[i], pick = blocks.pick.at[i];
        float a = zigzag(u * 12.0f + 0.75f * first.at[i]);
        float b = zigzag(u * 11.0f + 0.75f * second.at[i]);
        float away = min_f(a, b) + 0.07f * fine + 0.16f * (pick - 0.5f);
        float ridge = ramp(-0.05f, 0.46f, away), top = ramp(0.3f, 0.45f, away);
        float crack = ramp(0.0035f, 0.0f, blocks.edge.at[i] + 0.002f * jag.at[i]) * ridge;
        float strata = (zigzag(away * 7.0f) - 0.5f) * (1.0f - top);
        float tilt = blocks.dv.at[i] * (pick - 0.4f);
        s->height.at[i] = 11.0f * ridge + 2.5f * away - 2.5f * crack + 0.9f * fine +
                          top * (1.5f * pick + 3.0f * tilt);
        s->tone.at[i] = (0.42f + 0.56f * ridge + top * (0.16f * pick - 0.02f) + 0.1f * strata) *
                        (1.0f - 0.38f * crack) * (1.0f + 0.19f * fine);
        s->warmth.at[i] = 0.35f - 0.8f * top + 0.4f * crack + 0.2f * jag.at[i];
        s->patch.at[i] = 0.6f * top;
        s->pick.at[i] = fract(pick * 7.0f);
        s->lichen.at[i] = top * (1.0f - crack) * (0.8f + 0.6f * fine);
    }
}

/* Long plates between deep fissures, each a stack of thin jigsaw flakes. */
WIDE_KERNEL static void plated(bark_surface *restrict s, const bark_place *p)
{
    field jag = field_noise(p, (grid){11, 13}, 4, 0.55f);
    field flakes = field_noise(p, (grid){26, 14}, 3, 0.45f);
    field grain = field_noise(p, (grid){110, 70}, ALL_OCTAVES, 0.8f);
    bark_place rough = place_warp(p, &jag, 0.011f, &flakes, 0.02f);
    mosaic plates = field_mosaic(&rough, (grid){13, 5});
    EACH_TEXEL(i)
    {
        float fine = grain.at[i], pick = plates.pick.at[i];
        float away = plates.edge.at[i] + 0.0012f * fine + 0.003f * flakes.at[i];
        /* Fissures run up the stem; those across it are narrow. */
        away += 0.005f * ramp(0.0f, 0.3f, fabsf(plates.dv.at[i]) - fabsf(plates.du.at[i]));
        float plate = ramp(0.001f, 0.011f, away), top = ramp(0.007f, 0.013f, away);
        layer flake = layer_at(2.3f * flakes.at[i] + 17.0f * pick + 70.0f * min_f(away, 0.02f));
        s->height.at[i] = 8.0f * plate + 0.45f * fine + 1.3f * top * (flake.level - 17.0f * pick);
        s->tone.at[i] = (0.36f + 0.56f * plate + top * (0.2f * flake.pick + 0.1f * pick - 0.05f)) *
                        (1.0f - 0.22f * flake.shade + 0.1f * flake.lip) * (1.0f + 0.12f * fine);
        s->warmth.at[i] = lerp(0.4f, 0.35f - 0.9f * flake.pick - 0.3f * pick, top) * plate;
        s->patch.at[i] = 0.75f * top * ramp(0.7f, 0.5f, flake.pick);
        s->pick.at[i] = fract(flake.pick * 9.0f);
        s->lichen.at[i] = 0.45f * top * (0.8f + 0.6f * fine);
    }
}

WIDE_KERNEL static void smooth(bark_surface *restrict s, const bark_place *p)
{
    field cloud = field_noise(p, (grid){5, 4}, 5, 0.65f);
    field wrinkles = field_noise(p, (grid){7, 46}, 2, 0.7f);
    field streaks = field_noise(p, (grid){34, 3}, 2, 0.7f);
    field grain = field_noise(p, (grid){110, 130}, ALL_OCTAVES, 0.8f);
    bark_place bent = place_warp(p, &cloud, 0.004f, &cloud, 0.005f);
    field pores = field_dashes(&bent, (grid){30, 56}, 0.3f, 0.3f);
    EACH_TEXEL(i)
    {
        float pore = saturate(pores.at[i] + 0.2f), fine = grain.at[i], blot = cloud.at[i];
        float crust = ramp(0.3f, 0.38f, blot + 0.15f * fine);
        s->height.at[i] =
            1.2f * blot + 0.5f * wrinkles.at[i] + 0.6f * streaks.at[i] + 0.22f * fine + 0.5f * pore;
        s->tone.at[i] = 1.0f + 0.08f * blot + 0.045f * wrinkles.at[i] + 0.06f * streaks.at[i] +
                        0.075f * fine - 0.22f * pore + 0.07f * crust;
        s->warmth.at[i] = 0.5f * pore - 0.2f * blot - 0.3f * crust;
        s->patch.at[i] = 0.7f * ramp(0.3f, 0.4f, fabsf(blot + 0.15f * fine));
        s->pick.at[i] = saturate(0.5f + 0.6f * blot);
        s->lichen.at[i] = 0.7f + 0.6f * fine;
    }
}

/* Long strips of fibre that part and join. */
WIDE_KERNEL static void stringy(bark_surface *restrict s, const bark_place *p)
{
    field sway = field_noise(p, (grid){7, 3}, 3, 0.4f);
    bark_place bent = place_warp(p, &sway, 0.016f, &sway, 0.0f);
    field fibres = field_noise(&bent, (grid){95, 5}, ALL_OCTAVES, 0.85f);
    field grain = field_noise(p, (grid){170, 90}, ALL_OCTAVES, 0.8f);
    field cords = field_noise(&bent, (grid){17, 2}, 1, 0.0f);
    bark_place frayed = place_warp(&bent, &fibres, 0.001f, &fibres, 0.05f);
    mosaic strips = field_mosaic(&frayed, (grid){38, 3});
    EACH_TEXEL(i)
    {
        float fibre = fibres.at[i], pick = strips.pick.at[i];
        float strip = ramp(0.0f, 0.004f, strips.edge.at[i]);
        float cord = ramp(0.0f, 0.3f, fabsf(cords.at[i]) + 0.05f * fibre);
        s->height.at[i] =
            5.0f * cord + strip * (1.2f + 2.5f * pick) + 1.0f * fibre + 0.25f * grain.at[i];
        s->tone.at[i] = (0.6f + 0.4f * cord) * (0.68f + strip * (0.22f + 0.22f * pick)) *
                        (1.0f + 0.19f * fibre + 0.09f * grain.at[i]);
        s->warmth.at[i] = 0.45f - cord * (0.25f + 0.8f * pick * strip) - 0.15f * fibre;
        s->patch.at[i] = 0.7f * strip * cord;
        s->pick.at[i] = fract(pick * 7.0f);
        s->lichen.at[i] = 0.4f * cord * strip;
    }
}

/* Small squarish blocks, in wandering columns. */
WIDE_KERNEL static void tessellated(bark_surface *restrict s, const bark_place *p)
{
    const int32_t columns = 26, rows = 21;
    field sway = field_noise(p, (grid){12, 7}, 4, 0.5f),
          sag = field_noise(p, (grid){23, 15}, 3, 0.45f);
    field grain = field_noise(p, (grid){85, 75}, ALL_OCTAVES, 0.8f);
    bark_place bent = place_warp(p, &sway, 0.017f, &sag, 0.017f);
    EACH_TEXEL(i)
    {
        float x = bent.u.at[i] * (float)columns, fine = grain.at[i];
        int32_t column = wrap_index((int32_t)x, columns);
        float y = bent.v.at[i] * (float)rows + hash_share(lattice_hash(column, -1, p->seed), 3);
        uint32_t hash = scramble(lattice_hash(column, wrap_index((int32_t)y, rows), p->seed));
        float pick = hash_share(hash, 0);
        float away = min_f(zigzag(x) - 0.1f * hash_share(hash, 1), 1.5f * zigzag(y) + 0.08f);
        float block = ramp(0.0f, 0.36f, away + 0.08f * fine);
        float tilt = (fract(y) - 0.5f) * (hash_share(hash, 2) - 0.5f);
        s->height.at[i] = block * (4.0f + 2.0f * pick + 4.0f * tilt) + 0.7f * fine;
        s->tone.at[i] = (0.42f + block * (0.5f + 0.18f * pick)) * (1.0f + 0.16f * fine);
        s->warmth.at[i] = 0.4f - block * (0.4f + 0.5f * hash_share(hash, 3));
        s->patch.at[i] = 0.7f * block;
        s->pick.at[i] = hash_share(hash, 1);
        s->lichen.at[i] = 0.6f * block * (0.8f + 0.6f * fine);
    }
}

/* A plane tree's: smooth, with three ages of bark shed in rounded flakes. */
WIDE_KERNEL static void patchy(bark_surface *restrict s, const bark_place *p)
{
    field old = field_noise(p, (grid){9, 5}, 4, 0.42f),
          young = field_noise(p, (grid){8, 4}, 4, 0.4f);
    field cloud = field_noise(p, (grid){21, 9}, 2, 0.7f);
    field grain = field_noise(p, (grid){120, 100}, ALL_OCTAVES, 0.8f);
    EACH_TEXEL(i)
    {
        float outer = ramp(0.17f, 0.21f, old.at[i]), middle = ramp(-0.1f, -0.06f, young.at[i]);
        float inner = ramp(-0.2f, -0.16f, old.at[i]), fine = grain.at[i];
        float shade = max_f(ramp(0.1f, 0.18f, old.at[i]) * (1.0f - outer),
                            ramp(-0.15f, -0.09f, young.at[i]) * (1.0f - middle) * (1.0f - outer));
        float age = lerp(lerp(0.3f * inner, 0.6f, middle), 1.0f, outer);
        s->height.at[i] = 2.6f * age + 0.6f * cloud.at[i] + (0.12f + 0.3f * outer) * fine;
        s->tone.at[i] = (1.2f - 0.42f * age + 0.06f * cloud.at[i]) * (1.0f - 0.22f * shade) *
                        (1.0f + (0.04f + 0.09f * outer) * fine);
        s->warmth.at[i] = 0.25f - 0.75f * middle * (1.0f - outer) - 0.2f * outer;
        s->patch.at[i] = 0.9f * (1.0f - outer);
        s->pick.at[i] = middle > 0.5f ? 0.625f + 0.25f * inner : 0.125f + 0.25f * inner;
        s->lichen.at[i] = 0.5f * outer;
    }
}

/* A paperbark's: thin sheets, torn along the stem. */
WIDE_KERNEL static void papery(bark_surface *restrict s, const bark_place *p)
{
    field sheets = field_noise(p, (grid){7, 2}, 5, 0.47f),
          tears = field_noise(p, (grid){9, 37}, 2, 0.6f);
    field creases = field_noise(p, (grid){48, 7}, 3, 0.7f);
    field grain = field_noise(p, (grid){150, 100}, ALL_OCTAVES, 0.8f);
    EACH_TEXEL(i)
    {
        float depth = 3.4f * sheets.at[i] + 0.22f * tears.at[i] + 0.15f * creases.at[i];
        layer sheet = layer_at(depth);
        s->height.at[i] =
            2.2f * sheet.level + 0.9f * sheet.lip + 0.7f * creases.at[i] + 0.15f * grain.at[i];
        s->tone.at[i] = (0.9f + 0.17f * sheet.pick + 0.03f * depth + 0.08f * sheet.lip) *
                        (1.0f - 0.38f * square(sheet.shade)) *
                        (1.0f + 0.06f * creases.at[i] + 0.05f * grain.at[i]);
        s->warmth.at[i] = 0.3f * sheet.shade - 0.2f * sheet.level - 0.1f;
        s->patch.at[i] = 0.8f * ramp(0.8f, 0.6f, sheet.pick);
        s->pick.at[i] = fract(sheet.pick * 9.0f);
        s->lichen.at[i] = 0.0f;
    }
}

/* The cut bases of fronds, in two crossing spirals, each rising from behind those below. */
WIDE_KERNEL static void palm_diamond(bark_surface *restrict s, const bark_place *p)
{
    const int32_t columns = 6, rows = 9;
    field sway = field_noise(p, (grid){7, 9}, 4, 0.42f);
    field fibres = field_noise(p, (grid){120, 16}, ALL_OCTAVES, 0.8f);
    field grain = field_noise(p, (grid){50, 70}, 3, 0.8f);
    EACH_TEXEL(i)
    {
        float x = p->u.at[i] * (float)columns + 0.05f * sway.at[i];
        float y = p->v.at[i] * (float)rows + 0.14f * sway.at[i] + 0.03f * fibres.at[i];
        int32_t a = floor_i(y + x), b = floor_i(y - x);
        uint32_t hash = scramble(
            lattice_hash(wrap_index(a - b, 2 * columns), wrap_index(a + b, 2 * rows), p->seed));
        float left = y + x - (float)a, right = y - x - (float)b, pick = hash_share(hash, 0);
        float down = 0.5f * (left + right), fine = grain.at[i];
        float rim = ramp(0.0f, 0.1f, min_f(left, right));
        float open = ramp(1.02f, 0.68f, max_f(left, right));
        float cut =
            ramp(0.44f, 0.38f, down + 0.12f * pick - 0.5f * square(left - right) + 0.04f * fine);
        float grit = lerp(fibres.at[i], fine, cut);
        s->height.at[i] =
            rim * open * (13.0f + 5.0f * pick) * (1.0f - 0.9f * fabsf(down - 0.35f)) + 0.9f * grit;
        s->tone.at[i] = (0.4f + rim * open * (0.45f + 0.16f * hash_share(hash, 1) + 0.2f * cut)) *
                        (1.0f + 0.2f * grit + 0.08f * sway.at[i]);
        s->warmth.at[i] = 0.45f - rim * open * (0.3f + 0.6f * cut);
        s->patch.at[i] = 0.75f * cut * rim;
        s->pick.at[i] = hash_share(hash, 2);
        s->lichen.at[i] = 0.2f * cut;
    }
}

/* Chalky bands with lenticels, split here and there by rough black scars. */
WIDE_KERNEL static void birch(bark_surface *restrict s, const bark_place *p)
{
    field bands = field_noise(p, (grid){2, 13}, 4, 0.62f),
          zones = field_noise(p, (grid){5, 5}, 2, 0.6f);
    field rags = field_noise(p, (grid){26, 60}, 2, 0.7f);
    field grain = field_noise(p, (grid){100, 130}, ALL_OCTAVES, 0.8f);
    bark_place bent = place_warp(p, &rags, 0.012f, &zones, 0.006f);
    bark_place torn = place_warp(p, &bands, 0.04f, &rags, 0.009f);
    field pores = field_dashes(&bent, (grid){13, 72}, 0.55f, 0.4f);
    field gashes = field_dashes(&torn, (grid){4, 15}, 0.4f, 0.4f);
    EACH_TEXEL(i)
    {
        float fine = grain.at[i], rag = rags.at[i], pore = saturate(1.3f * pores.at[i] + 0.2f);
        float split = zones.at[i] + 0.4f * bands.at[i] + 0.25f * rag + 0.1f * fine;
        float scar = max_f(ramp(0.56f, 0.66f, split), ramp(0.0f, 0.5f, gashes.at[i] + 0.5f * fine));
        float stain = ramp(0.1f, 0.7f, split);
        layer peel = layer_at(1.7f * bands.at[i] + 0.15f * rag);
        float white =
            (0.95f + 0.07f * peel.pick - 0.07f * peel.shade - 0.18f * stain + 0.035f * fine) *
            (1.0f - 0.5f * pore);
        s->height.at[i] = 0.5f * peel.level + 0.5f * pore + 0.12f * fine + 1.5f * zones.at[i] +
                          scar * (1.4f * fine + 1.5f * rag - 0.8f);
        s->tone.at[i] = lerp(white, 0.25f + 0.13f * fine + 0.06f * rag, scar);
        s->warmth.at[i] = 0.4f * pore + 0.22f * ramp(0.3f, 0.1f, peel.pick) - 0.3f * stain;
        s->patch.at[i] = 0.7f * ramp(0.5f, 0.3f, peel.pick) * (1.0f - scar);
        s->pick.at[i] = fract(peel.pick * 9.0f);
        s->lichen.at[i] = 0.35f * stain;
    }
}

/* Unevenly spaced leaf scars, with fine splits between them. */
WIDE_KERNEL static void ringed(bark_surface *restrict s, const bark_place *p)
{
    const int32_t rings = 11;
    field spacing = field_noise(p, (grid){2, 7}, 1, 0.0f),
          cloud = field_noise(p, (grid){7, 6}, 3, 0.7f);
    field splits = field_noise(p, (grid){75, 9}, 2, 0.7f);
    field grain = field_noise(p, (grid){110, 90}, ALL_OCTAVES, 0.8f);
    EACH_TEXEL(i)
    {
        float fine = grain.at[i], split = splits.at[i];
        float y = p->v.at[i] * (float)rings + 0.38f * spacing.at[i] + 0.04f * cloud.at[i] +
                  0.025f * split + 0.015f * fine;
        uint32_t hash = scramble(lattice_hash(0, wrap_index(floor_i(y), rings), p->seed));
        float down = fract(y), groove = ramp(0.17f, 0.0f, zigzag(y));
        float scar = ramp(0.42f, 0.3f, down + 0.14f * hash_share(hash, 0));
        float crack = ramp(0.3f, 0.7f, split + 0.25f * cloud.at[i]) * (1.0f - 0.7f * scar);
        s->height.at[i] = 3.5f * down * (1.0f - groove) - 1.5f * groove - 1.2f * crack +
                          0.35f * fine + 0.3f * split;
        s->tone.at[i] = (0.98f + 0.08f * hash_share(hash, 1) - 0.13f * scar + 0.1f * cloud.at[i]) *
                        (1.0f - 0.36f * groove) * (1.0f - 0.3f * crack) * (1.0f + 0.11f * fine);
        s->warmth.at[i] = 0.45f * scar + 0.3f * crack - 0.35f - 0.2f * cloud.at[i];
        s->patch.at[i] = 0.7f * scar;
        s->pick.at[i] = hash_share(hash, 2);
        s->lichen.at[i] = 0.6f * (1.0f - scar) * (0.8f + 0.6f * fine);
    }
}

/* Satin skin, silvered in bands, with long corky lenticels. */
WIDE_KERNEL static void banded(bark_surface *restrict s, const bark_place *p)
{
    field bands = field_noise(p, (grid){2, 11}, 5, 0.68f),
          cloud = field_noise(p, (grid){6, 5}, 2, 0.6f);
    field grain = field_noise(p, (grid){100, 110}, ALL_OCTAVES, 0.8f);
    bark_place bent = place_warp(p, &grain, 0.003f, &cloud, 0.007f);
    field small = field_dashes(&bent, (grid){15, 58}, 0.45f, 0.42f);
    field large = field_dashes(&bent, (grid){6, 27}, 0.55f, 0.4f);
    EACH_TEXEL(i)
    {
        float fine = grain.at[i], band = bands.at[i];
        float near = max_f(small.at[i], large.at[i]) + 0.35f * fine, pore = ramp(-0.1f, 0.5f, near);
        float rough = ramp(0.4f, 0.6f, -band + 0.5f * cloud.at[i] + 0.2f * fine);
        float silver = ramp(0.0f, 0.6f, band + 0.3f * cloud.at[i]);
        float skin = 0.95f + 0.1f * band + 0.14f * silver - 0.2f * ramp(-0.8f, -0.1f, near) +
                     (0.05f + 0.25f * rough) * fine - 0.15f * rough;
        s->height.at[i] = 0.7f * band + 1.5f * pore + 1.5f * cloud.at[i] +
                          (0.1f + 0.8f * max_f(rough, pore)) * fine;
        s->tone.at[i] = lerp(skin, 1.3f + 0.3f * fine, pore);
        s->warmth.at[i] = lerp(0.15f - 0.75f * silver - 0.5f * rough, 0.25f, pore);
        s->patch.at[i] = 0.7f * max_f(silver, pore);
        s->pick.at[i] = saturate(0.5f + cloud.at[i]);
        s->lichen.at[i] = 0.6f * rough;
    }
}

/* Thin round scales that lift at their lower edges, old ones lying over young. */
WIDE_KERNEL static void scaly(bark_surface *restrict s, const bark_place *p)
{
    field jag = field_noise(p, (grid){41, 37}, 2, 0.5f),
          cloud = field_noise(p, (grid){10, 4}, 2, 0.6f);
    field grain = field_noise(p, (grid){130, 110}, ALL_OCTAVES, 0.8f);
    bark_place rough = place_warp(p, &jag, 0.005f, &jag, -0.006f);
    mosaic under = field_mosaic(&rough, (grid){43, 33}),
           over = field_mosaic(&rough, (grid){27, 20});
    EACH_TEXEL(i)
    {
        float fine = grain.at[i], rim = 0.3f + 0.36f * over.pick.at[i] + 0.15f * cloud.at[i];
        float inside = min_f(rim - sqrtf(square(over.du.at[i]) + square(over.dv.at[i])),
                             25.0f * over.edge.at[i] - 0.01f);
        float old = ramp(0.0f, 0.07f, inside), seam = ramp(0.003f, 0.0f, under.edge.at[i]);
        float shade = ramp(-0.16f, 0.0f, inside) * ramp(-0.5f, 0.3f, over.dv.at[i]);
        float pick = old > 0.5f ? fract(over.pick.at[i] * 7.0f) : under.pick.at[i];
        float low = (1.0f - seam) * (1.0f + 1.4f * under.dv.at[i]);
        float young = (0.8f + 0.2f * pick) * (1.0f - 0.3f * seam) * (1.0f - 0.4f * shade);
        s->height.at[i] =
            lerp(low, 2.6f + 2.5f * over.dv.at[i] + pick, old) + 0.4f * fine + 3.0f * cloud.at[i];
        s->tone.at[i] = lerp(young, 0.9f + 0.2f * pick + 0.2f * over.dv.at[i], old) *
                        (1.0f + 0.14f * fine + 0.08f * cloud.at[i]);
        s->warmth.at[i] = 0.35f - 0.3f * pick - 0.5f * old - 0.2f * cloud.at[i];
        s->patch.at[i] = 0.7f * old;
        s->pick.at[i] = pick;
        s->lichen.at[i] = 0.6f * old * (0.8f + 0.6f * fine);
    }
}

/* One course of dead leaves, a slanting dagger in each cell. A tip lies over its neighbours' roots.
 */
ALWAYS_INLINE void add_thatch(bark_surface *restrict s, const bark_place *p, int32_t course)
{
    const int32_t columns = 17 + course, rows = 5;
    uint32_t seed = scramble(lattice_hash(course, 0, p->seed));
    float shift = hash_share(seed, 0);
    EACH_TEXEL(i)
    {
        float x = p->u.at[i] * (float)columns + shift;
        int32_t column = wrap_index((int32_t)x, columns);
        float y = p->v.at[i] * (float)rows + hash_share(lattice_hash(column, -1, seed), 3);
        uint32_t hash = scramble(lattice_hash(column, wrap_index((int32_t)y, rows), seed));
        float down = fract(y), pick = hash_share(hash, 0), slant = hash_share(hash, 1) - 0.5f;
        float aside = fabsf(fract(x) - 0.5f - slant * (1.2f * down - 0.35f));
        float half_width = 0.27f * (1.0f - down * down) * ramp(0.0f, 0.15f, down);
        float inside = half_width - aside, height = 13.0f * down + 3.0f * pick + 6.0f * inside;
        float old_height = s->height.at[i], old_tone = s->tone.at[i];
        float above = ramp(0.0f, 0.8f, height - old_height);
        float cover = ramp(-0.01f, 0.04f, inside) * above;
        float shadow = ramp(-0.16f, 0.0f, inside) * above * ramp(1.0f, 0.85f, down) * down;
        float tone = (0.5f + 0.6f * down + 0.35f * inside) * (0.8f + 0.4f * hash_share(hash, 2));
        s->height.at[i] = lerp(old_height, height, cover);
        s->tone.at[i] = lerp(old_tone * (1.0f - 0.5f * shadow), tone, cover);
        s->pick.at[i] = lerp(s->pick.at[i], hash_share(hash, 3), cover > 0.5f ? 1.0f : 0.0f);
    }
}

WIDE_KERNEL static void shaggy(bark_surface *restrict s, const bark_place *p)
{
    const int32_t courses = 9;
    field sway = field_noise(p, (grid){8, 5}, 2, 0.4f);
    bark_place bent = place_warp(p, &sway, 0.014f, &sway, 0.0f);
    field fibres = field_noise(&bent, (grid){150, 14}, ALL_OCTAVES, 0.8f);
    EACH_TEXEL(i) s->height.at[i] = 0.0f, s->tone.at[i] = 0.4f, s->pick.at[i] = 0.0f;
    for (int32_t course = 0; course < courses; course++) add_thatch(s, &bent, course);
    EACH_TEXEL(i)
    {
        float exposed = ramp(2.0f, 12.0f, s->height.at[i]);
        s->height.at[i] = 0.6f * s->height.at[i] + 0.35f * fibres.at[i];
        s->tone.at[i] *= 1.0f + 0.14f * fibres.at[i] + 0.08f * sway.at[i];
        s->warmth.at[i] = 0.3f - exposed * (0.1f + 0.8f * s->pick.at[i]);
        s->patch.at[i] = 0.7f * exposed;
        s->lichen.at[i] = 0.0f;
    }
}

void bark_surface_at(bark_surface *out, bark_style style, const bark_place *place)
{
    switch (style) {
    case BARK_PLATED: plated(out, place); break;
    case BARK_SMOOTH: smooth(out, place); break;
    case BARK_STRINGY: stringy(out, place); break;
    case BARK_TESSELLATED: tessellated(out, place); break;
    case BARK_PATCHY: patchy(out, place); break;
    case BARK_PAPERY: papery(out, place); break;
    case BARK_PALM_DIAMOND: palm_diamond(out, place); break;
    case BARK_BIRCH: birch(out, place); break;
    case BARK_RINGED: ringed(out, place); break;
    case BARK_BANDED: banded(out, place); break;
    case BARK_SCALY: scaly(out, place); break;
    case BARK_SHAGGY: shaggy(out, place); break;
    default: furrowed(out, place); break;
    }
}
