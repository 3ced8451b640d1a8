#include "perf/event.h"

#include "text/lex.h"

/* Whether the first of the terms between slashes says how to sample, and not what. */
static bool starts_with_setting(struct span terms)
{
    struct span term = lex_until(&terms, ',');

    return is_one_of(lex_until(&term, '='),
                     "period freq name time call-graph stack-size max-stack nr branch_type inherit "
                     "no-inherit overwrite no-overwrite percore aux-output aux-sample-size");
}

static struct span without_terms(struct span name)
{
    const char *first = span_find_byte(name, '/'), *last = span_find_last_byte(name, '/');

    if (first == last)
        return name;

    const struct span terms = span_between(first + 1, last);
    struct span rest = terms;

    while (rest.size && !starts_with_setting(rest))
        lex_until(&rest, ',');
    if (rest.size == terms.size)
        return span_between(name.data, first);
    return span_take(terms, terms.size - rest.size - (rest.size != 0));
}

struct span plain_event_name(struct span name)
{
    name = without_terms(name);

    const char *colon = span_find_last_byte(name, ':');

    if (!colon || colon == name.data)
        return name;

    struct span modifiers = span_between(colon + 1, span_end(name));

    lex_run(&modifiers, "ukhIGHpPSDWebR");
    return modifiers.size ? name : span_between(name.data, colon);
}
