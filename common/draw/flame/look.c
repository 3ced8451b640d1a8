#include "draw/flame/look.h"

#include "text/lex.h"
#include "text/shorten.h"
#include "text/suffix.h"

#include <math.h>

enum { FIRST_HUE = 4, HUES = 46 };

struct flame_function describe_frame(const struct flame_names *names, struct span frame)
{
    return names->describe ? names->describe(frame, names->context)
                           : (struct flame_function){.name = frame};
}

struct span first_bytes(struct span text, size_t size)
{
    while (size && size < text.size && (text.data[size] & 0xc0) == 0x80)
        size--;
    return size < text.size ? span_take(text, size) : text;
}

static bool is_no_function(struct span name)
{
    return span_starts(name, "(") && span_ends(name, ")") && !span_find(name, ")::");
}

static bool is_unnamed(struct span name)
{
    return span_starts(name, "0x") || span_is(name, UNKNOWN_NAME) || span_is(name, "[unknown]");
}

/* Python's profilers write "NAME FILE:LINE" or "NAME (FILE:LINE)". */
static struct span without_location(struct span name)
{
    struct span rest = span_take(name, name.size - span_ends(name, ")"));
    int64_t line;

    return cut_count(&rest, ':', &line) && span_find_byte(rest, ' ') ? lex_until(&rest, ' ') : name;
}

/* The method, and the class or namespace that is next to it. */
static struct flame_label split_name(struct span name)
{
    struct flame_label label = {SPAN(""), name};

    for (const char *start = name.data; lex_scope(&label.own).size; start = label.own.data)
        label.scope = span_between(start, label.own.data);
    return label;
}

struct flame_label label_of(const struct flame_function *function, struct buffer *scratch)
{
    const struct span name = first_bytes(function->name, LONGEST_FLAME_NAME);
    struct flame_label label = {SPAN(""), name};

    scratch->size = 0;
    if (is_unnamed(name) && function->object.size) {
        put_span(scratch, name);
        put_string(scratch, " in ");
        label = (struct flame_label){buffer_span(scratch), base_name(function->object)};
    } else if (!is_no_function(name)) {
        put_short_name(scratch, without_location(name));
        label = split_name(buffer_span(scratch));
    }
    return (struct flame_label){label.scope.size < LONGEST_LABEL ? label.scope : SPAN(""),
                                first_bytes(label.own, LONGEST_LABEL)};
}

int hue_of(struct span name)
{
    uint32_t hash = 0, scope_hash = 0;

    if (is_no_function(name))
        return NO_HUE;
    for (size_t i = 0; i < name.size && (name.data[i] != '(' || i == 0); i++) {
        if (name.data[i] == '.' || name.data[i] == ':')
            scope_hash = hash;
        hash = hash * 31 + (unsigned char)name.data[i];
    }
    return FIRST_HUE + (int)((scope_hash ? scope_hash : hash) % HUES);
}

int shade_of(int64_t cost, int64_t old)
{
    static const double least_changes[STRONGEST_SHADE] = {0.01, 0.1, 0.25, 0.5};
    const double change = fabs((double)(cost - old));
    int shade = 0;

    while (shade < STRONGEST_SHADE && change > 0 && change >= least_changes[shade] * (double)old)
        shade++;
    return cost > old ? shade : -shade;
}
