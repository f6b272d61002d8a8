/* The warnings and faults of one recipe, on their way to the caller. */
#pragma once

#include "adapters/text/value.h"
#include "midori.h"

typedef struct problems {
    const midori_parse_options *options;
    uint32_t fault_count;
    midori_error first_fault;
    /* For idle.c. */
    struct rereading *rereading;
    struct writer *idle_paths; /* takes the place of warnings, in a reading that is only for them */
    bool lists_every_key;      /* the file's format does, so its idle ones are no mistake */
} problems;

void report_error(problems *p, const midori_error *fault);

/* `at` gives the line, and may be NULL. Its label, if it has one, replaces `path`. What a
 * recipe inherits gives no warning. */
void report(problems *p, midori_severity severity, const value *at, const char *path,
            const char *format, ...) __attribute__((format(printf, 5, 6)));

#define FAULT(p, ...) report(p, MIDORI_FAULT, __VA_ARGS__)
#define WARN(p, ...) report(p, MIDORI_WARNING, __VA_ARGS__)

/* A path or a part of a message, small enough to return. What does not fit is cut off. */
typedef struct phrase {
    char text[sizeof((midori_error *)0)->message];
} phrase;

phrase phrase_of(const char *format, ...) __attribute__((format(printf, 1, 2)));
void phrase_add(phrase *to, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* The same in every locale. */
phrase phrase_of_number(float number);
