#include "prof-diff/heading.h"

#include "io/output.h"
#include "table/write/screen.h"
#include "table/write/table.h"
#include "text/number.h"

bool has_heading(const struct command *command)
{
    return !command->settings->tables.no_header &&
           (table_format() == AS_TERMINAL || table_format() == AS_MARKDOWN);
}

static void put_verdict(struct buffer *out, const struct gate *gate, const char *cost)
{
    static const struct {
        const char *words, *style;
    } verdicts[] = {
        [GATE_PASSED] = {"Gate passed:", STYLE_BOLD ";" STYLE_GREEN},
        [GATE_FAILED] = {"Gate failed:", STYLE_BOLD ";" STYLE_RED},
        [GATE_UNDECIDED] = {"Gate undecided:", STYLE_BOLD ";" STYLE_YELLOW},
    };
    struct buffer reason = {0};
    const enum gate_outcome verdict = gate_verdict(gate, cost, &reason);

    if (table_format() == AS_MARKDOWN)
        put_format(out, "**%s**", verdicts[verdict].words);
    else
        put_styled(out, span_of(verdicts[verdict].words), verdicts[verdict].style);
    put_char(out, ' ');
    put_escaped(out, buffer_span(&reason),
                table_format() == AS_MARKDOWN ? ESCAPE_MARKDOWN : ESCAPE_TERMINAL);
    put_string(out, "\n\n");
    buffer_free(&reason);
}

static void put_terminal_totals(struct buffer *out, const struct diff_heading *heading)
{
    static const char *const roles[] = {"old", "new"};
    const int64_t delta = heading->total->delta.number.units;
    struct buffer figures[SIDE_COUNT] = {0}, text = {0};

    put_grouped_decimal(&figures[OLD], heading->total->old.number, 0);
    put_grouped_decimal(&figures[NEW], heading->total->new.number, 0);

    const size_t width =
        figures[OLD].size > figures[NEW].size ? figures[OLD].size : figures[NEW].size;

    for (size_t i = 0; i < SIDE_COUNT; i++) {
        put_format(out, "%s  ", roles[i]);
        put_right_aligned(out, buffer_span(&figures[i]), width);
        put_format(out, " %s  ", heading->cost);
        text.size = 0;
        put_escaped(&text, span_of(heading->names[i]), ESCAPE_TERMINAL);
        put_string(&text, i == OLD && heading->normalizes ? ", scaled to new below" : "");
        put_styled(out, buffer_span(&text), STYLE_DIM);
        put_char(out, '\n');
        buffer_free(&figures[i]);
    }
    buffer_set(&text, SPAN("     "));
    put_change(&text, heading->total);
    put_styled(out, buffer_span(&text), delta > 0 ? STYLE_RED : delta < 0 ? STYLE_GREEN : NULL);
    put_format(out, "%s\n\n", heading->evidence);
    buffer_free(&text);
}

static void put_markdown_totals(struct buffer *out, const struct diff_heading *heading)
{
    put_string(out, "**");
    put_escaped(out, span_of(heading->cost), ESCAPE_MARKDOWN);
    put_string(out, ": ");
    put_change(out, heading->total);
    put_string(out, "**");
    for (size_t i = 0; i < SIDE_COUNT; i++) {
        put_string(out, i == OLD ? ", from " : " to ");
        put_grouped_decimal(out, (i == OLD ? heading->total->old : heading->total->new).number, 0);
        put_string(out, " in ");
        put_escaped(out, span_of(heading->names[i]), ESCAPE_MARKDOWN);
    }
    put_string(out, heading->evidence);
    put_string(out, heading->normalizes ? "; old is scaled to new below\n\n" : "\n\n");
}

void write_heading(const struct diff_heading *heading, const struct gate *gate)
{
    if (gate->limit_count)
        put_verdict(output(), gate, heading->cost);
    if (heading->total)
        (table_format() == AS_MARKDOWN ? put_markdown_totals : put_terminal_totals)(output(),
                                                                                    heading);
}
