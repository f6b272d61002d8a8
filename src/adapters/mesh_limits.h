/* What a host may hold. The readers check these before they allocate. */
#pragma once

enum { MAX_HOST_TRIANGLES = 10000000, MAX_HOST_VERTICES = 3 * MAX_HOST_TRIANGLES };

/* Metres from the origin. Squares and products of lengths then stay well within a float. */
#define MAX_HOST_COORDINATE 1e9f
