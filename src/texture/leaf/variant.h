#pragma once

/* The pictures that are painted of one kind of leaf or flower, so that no two neighbours match. */
typedef enum picture_variant {
    VARIANT_PLAIN,
    VARIANT_ASKEW,  /* a lopsided leaf; a flower that is half turned away */
    VARIANT_WORN,   /* a leaf with spots and bites; a flower from the side */
    VARIANT_BEHIND, /* the underside of either */
    PICTURE_VARIANTS
} picture_variant;
