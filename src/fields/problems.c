#include "fields/problems.h"

#include "base/error.h"
#include "base/writer.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

/* Messages quote the user's text, which must not be able to steer a terminal. */
static void mask_control_characters(char *text)
{
    for (unsigned char *c = (unsigned char *)text; *c; c++) {
        if (c[0] == 0xC2 && c[1] >= 0x80 && c[1] < 0xA0) c[0] = c[1] = '?';
        if (*c < ' ' || *c == 0x7F) *c = '?';
    }
}

static void deliver(problems *p, midori_severity severity, midori_error problem)
{
    mask_control_characters(problem.field);
    mask_control_characters(problem.message);
    if (severity == MIDORI_FAULT && p->fault_count++ == 0) p->first_fault = problem;
    if (p->options->report) p->options->report(p->options->user, severity, &problem);
}

void report_error(problems *p, const midori_error *fault)
{
    deliver(p, MIDORI_FAULT, *fault);
}

void report(problems *p, midori_severity severity, const value *at, const char *path,
            const char *format, ...)
{
    if (severity == MIDORI_WARNING && value_is_inherited(at)) return;
    phrase message;
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(message.text, sizeof message.text, format, arguments);
    va_end(arguments);

    midori_error problem;
    error_set(&problem, MIDORI_ERROR_INVALID, at && at->label ? at->label : path, "%s",
              message.text);
    if (at) {
        problem.line = at->line;
        problem.column = at->column;
    }
    deliver(p, severity, problem);
}

phrase phrase_of(const char *format, ...)
{
    phrase made;
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(made.text, sizeof made.text, format, arguments);
    va_end(arguments);
    return made;
}

void phrase_add(phrase *to, const char *format, ...)
{
    size_t used = strlen(to->text);
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(to->text + used, sizeof to->text - used, format, arguments);
    va_end(arguments);
}

phrase phrase_of_number(float number)
{
    /* No float comes near filling it, so the writer never has to grow it. */
    phrase digits = {0};
    writer out = {.data = (uint8_t *)digits.text, .capacity = sizeof digits.text};
    writer_float(&out, number);
    return digits;
}
