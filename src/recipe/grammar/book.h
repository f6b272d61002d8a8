/* What the readers of the standard notation share. */
#pragma once

#include "recipe/grammar/reader.h"

/* A rule's text before its arrow, by which its other options are known. */
typedef struct head {
    struct head *next;
    const char *from, *to;
    rule *rule;
    bool by_chance;
} head;

typedef struct book {
    grammar_reader *reader;
    scanner *scanner;
    binding *constants, *names; /* the latter start with the current rule's parameters */
    uint32_t constant_count, variable_count;
    head *heads;
    bool has_axiom, warned_of_surface;
} book;

/* ---- book_values.c: constants, and the book's names for settings ---- */

/* Adds the name from the scanner's place to `end`, and moves past it. NULL if memory runs out. */
binding *book_bind(book *b, binding **list, const char *end);

bool book_read_define(book *b);
bool book_read_assignments(book *b);

/* Lets expressions use each setting that is a number, unless a constant has its name. */
bool book_name_settings(book *b);
void book_warn_of_unused(book *b);

/* ---- book_line.c: finding the parts of a rule, however it was typeset ---- */

/* With any probability taken out. */
typedef struct rule_line {
    const char *head_end, *successor, *end;
    bool by_chance;
    float probability;
} rule_line;

const char *line_end(const char *at);
const char *trim_end(const char *from, const char *to);

/* In the line from `start`; or NULL. */
const char *find_arrow(const char *start);
const char *skip_label(const char *at, const char *arrow);
rule_line part_rule(const char *start, const char *arrow);
