/* Writes recipes at random from a field table. The same random numbers give the same text. */
#pragma once

#include "base/random.h"
#include "recipe/tables.h"

typedef struct author {
    rng rng;
    float extreme; /* the chance that a number is at the edge of its range */
    bool directs;  /* it sets the shaping keys too */
    size_t length;
    char text[32768];
} author;

uint32_t author_pick(author *a, size_t choices);

/* TOML lines. Maps and patches are kept small. */
void author_write_fields(author *a, const field *table);

/* Rules in either dialect, and their settings. */
void author_write_grammar(author *a);
