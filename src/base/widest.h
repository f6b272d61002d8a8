/* A WIDE_KERNEL with a copy for AVX-512 too, for the few long loops that gain by it. */
#pragma once

#include "base/simd.h"

#if defined(__x86_64__) && defined(__gnu_linux__) && !defined(MIDORI_NO_AVX2) && __GNUC__ >= 12
#define WIDEST_KERNEL __attribute__((target_clones("arch=x86-64-v4", "avx2", "default")))
#else
#define WIDEST_KERNEL WIDE_KERNEL
#endif
