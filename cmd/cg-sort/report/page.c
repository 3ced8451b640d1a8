#include "cg-sort/report/page.h"

#include "base/diag.h"
#include "io/output.h"
#include "text/lex.h"

#include <inttypes.h>

enum { RULE_WIDTH = 80, BANNER_WIDTH = 79, BREAK_DASHES = 40 };

bool events_take(struct events *events, struct names *names, const struct cg_profile *profile)
{
    for (size_t i = 0; i < profile->width && !events->count; i++) {
        const uint32_t name = names_add(names, cg_text(profile, profile->events[i]));

        events->names[i] = names->items[name];
    }
    events->count = events->count ? events->count : profile->width;

    bool are_same = events->count == profile->width;

    for (size_t i = 0; i < profile->width && are_same; i++)
        are_same = span_equal(events->names[i], cg_text(profile, profile->events[i]));
    return are_same;
}

/* In either spelling; the exact one first. The count if there is none. */
static size_t find_event(const struct events *events, struct span name)
{
    struct buffer spelling = {0};
    size_t found = events->count;

    for (size_t i = events->count; i-- > 0;) {
        spelling.size = 0;
        put_column_name(&spelling, events->names[i]);
        if (span_equal(events->names[i], name) ||
            (found == events->count && span_equal(buffer_span(&spelling), name)))
            found = i;
    }
    buffer_free(&spelling);
    return found;
}

/* All of them if `list` is NULL. */
static void put_events(struct buffer *out, const struct events *events,
                       const struct event_list *list)
{
    for (size_t i = 0; i < (list ? list->count : events->count); i++) {
        put_string(out, i ? " " : "");
        put_span(out, events->names[list ? list->items[i] : i]);
    }
}

bool events_choose(struct event_list *list, const struct events *events, const char *names,
                   const char *option)
{
    for (list->count = 0; !names && list->count < events->count; list->count++)
        list->items[list->count] = list->count;
    for (struct span rest = span_of(names ? names : ""); rest.size && list->count < LIMIT_EVENTS;) {
        const struct span name = lex_until(&rest, ',');
        struct buffer known = {0};

        list->items[list->count] = find_event(events, name);
        if (list->items[list->count++] < events->count)
            continue;
        put_events(&known, events, NULL);
        diag_error("--%s: no event '%.*s'; there are %s", option, SPAN_QUOTE(name),
                   buffer_string(&known));
        buffer_free(&known);
        return false;
    }
    return true;
}

void put_event_lists(struct buffer *out, const struct events *events,
                     const struct event_list *shown, const struct event_list *sorted)
{
    put_string(out, "Events recorded:  ");
    put_events(out, events, NULL);
    put_string(out, "\nEvents shown:     ");
    put_events(out, events, shown);
    put_string(out, "\nEvent sort order: ");
    put_events(out, events, sorted);
    put_char(out, '\n');
}

void put_rule(struct buffer *out)
{
    put_repeated(out, '-', RULE_WIDTH);
    put_char(out, '\n');
}

void put_title(struct buffer *out, const char *title, struct span name)
{
    put_rule(out);
    put_format(out, "-- %s", title);
    put_span(out, name);
    put_char(out, '\n');
    put_rule(out);
}

static void put_banner_edge(struct buffer *out)
{
    put_repeated(out, '@', BANNER_WIDTH);
    put_char(out, '\n');
}

void put_banner_top(struct buffer *out)
{
    put_banner_edge(out);
    for (size_t width = 2; width < BANNER_WIDTH; width += strlen("@@ WARNING "))
        put_string(out, "@@ WARNING ");
    put_string(out, "@@\n");
    put_banner_edge(out);
}

void put_banner_doubt(struct buffer *out)
{
    put_string(out, "@ Annotations may not be correct.\n");
    put_banner_edge(out);
    put_char(out, '\n');
}

void put_banner_past_end(struct buffer *out, struct span file)
{
    put_char(out, '\n');
    put_banner_top(out);
    put_format(out, "@@ Information recorded about lines past the end of '%s'.\n", file.data);
    put_banner_edge(out);
}

void put_break(struct buffer *out, uint64_t line)
{
    put_format(out, "-- line %" PRIu64 " ", line);
    put_repeated(out, '-', BREAK_DASHES);
    put_char(out, '\n');
}

struct line_range range_around(const struct line_cursor *cursor, uint64_t context)
{
    const uint64_t reach = context < UINT32_MAX ? context : UINT32_MAX;
    struct line_cursor ahead = *cursor;
    uint64_t last = cursor->line;

    for (; ahead.has_line && ahead.line - last <= 2 * reach; line_cursor_advance(&ahead))
        last = ahead.line;
    return (struct line_range){cursor->line > reach ? cursor->line - reach : 1, last + reach};
}

/* A terminal gets no control byte but the newlines, and the tabs of source code. */
void page_show(struct span text)
{
    while (text.size && output_is_terminal()) {
        size_t size = 0;

        while (size < text.size && text.data[size] != '\n' && text.data[size] != '\t')
            size++;
        put_escaped(output(), lex_take(&text, size), ESCAPE_TERMINAL);
        put_span(output(), lex_take(&text, text.size != 0));
    }
    put_span(output(), text);
}
