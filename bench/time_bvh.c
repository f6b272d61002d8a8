/* time_bvh VERTICES TRIANGLES: reads that many positions, then indices, from standard input, and
 * prints the milliseconds that midori_host_from_mesh takes over them. */
#include "clock.h"

#include <midori.h>

#include <stdio.h>
#include <stdlib.h>

static bool time_build(const float *positions, uint32_t vertex_count, const uint32_t *indices,
                       uint32_t index_count)
{
    midori_error error;
    double start = now_ms();
    midori_host *host =
        midori_host_from_mesh(positions, vertex_count, indices, index_count, &error);
    if (!host) {
        fprintf(stderr, "%s\n", error.message);
        return false;
    }
    printf("%.4f\n", now_ms() - start);
    midori_host_destroy(host);
    return true;
}

int main(int argc, char **argv)
{
    if (argc != 3) {
        fprintf(stderr, "usage: time_bvh VERTICES TRIANGLES < MESH\n");
        return 2;
    }
    size_t vertices = strtoul(argv[1], NULL, 10), triangles = strtoul(argv[2], NULL, 10);
    float *positions = calloc(vertices, 3 * sizeof *positions);
    uint32_t *indices = calloc(triangles, 3 * sizeof *indices);
    bool ok = positions && indices &&
              fread(positions, 3 * sizeof *positions, vertices, stdin) == vertices &&
              fread(indices, 3 * sizeof *indices, triangles, stdin) == triangles;
    if (!ok) fprintf(stderr, "cannot read the mesh\n");
    ok = ok && time_build(positions, (uint32_t)vertices, indices, (uint32_t)(3 * triangles));
    free(positions);
    free(indices);
    return !ok;
}
