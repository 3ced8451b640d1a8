/*
 * What perf report prints: a table of shares for each event. Its call graphs leave out the small
 * branches and count a sample under many rows, so only the rows are read.
 */
#include "stack-cat/detect.h"
#include "stack-cat/formats/formats.h"

#include "paste/paste.h"
#include "perf/event.h"
#include "text/lex.h"
#include "text/number.h"
#include "text/suffix.h"

#define FIELD_SEPARATORS ",;|"

enum { SHARE_DECIMALS = 2, WHOLE_SHARE = 10000, MOST_LABELS = 16 };

enum report_line { EVENTS_LINE = 1, TITLES_LINE, REMARK_LINE, ROW_LINE, GRAPH_LINE, FOLDED_LINE };
enum report_label { COMMAND, TASK, OBJECT, SYMBOL, SOURCE_LINE, ANOTHER_LABEL, LABEL_KINDS };

/* The columns of a table. Without titles, each row is judged by itself. */
struct report_layout {
    bool has_titles, has_children;
    bool has_folded_graphs; /* -g folded: a share, a space and a stack */
    size_t counts;          /* Samples and Period, for each event */
    enum report_label labels[MOST_LABELS];
    size_t label_count, symbol_at; /* the latter is label_count without a Symbol */
};

struct perf_report {
    struct recording *recording;
    struct report_layout layout;
    size_t first_column, event_count;     /* of the table's events */
    struct buffer filters[ANOTHER_LABEL]; /* the one value of a column that perf left out */
    int64_t sums[LIMIT_EVENTS], rows;     /* of the table */
    struct names seen;                    /* the rows' keys */
    bool has_call_graph;
    char separator; /* of -t, or 0 */
    struct buffer spaced;
};

static bool lex_share(struct span *cursor, int64_t *hundredths)
{
    struct span rest = *cursor;
    struct decimal share;

    lex_blanks(&rest);
    if (!lex_decimal(&rest, ".,", &share) || share.scale != SHARE_DECIMALS || share.units < 0 ||
        share.units > INT32_MAX || !lex_char(&rest, '%'))
        return false;
    *cursor = rest;
    *hundredths = share.units;
    return true;
}

/* The viewer puts a sign before a row that it can unfold. */
static struct span without_sign(struct span row)
{
    lex_run(&row, "+- ");
    return row;
}

static int classify(struct span body, void *context)
{
    const struct report_layout *layout = &((const struct perf_report *)context)->layout;
    const bool is_comment = lex_char(&body, '#');
    struct span row = without_sign(body);
    int64_t share;

    lex_blanks(&body);
    if (span_starts(body, "Samples:") && span_find(body, " of event"))
        return EVENTS_LINE;
    if (span_starts(body, "Overhead") || span_starts(body, "Children"))
        return TITLES_LINE;
    if (is_comment)
        return REMARK_LINE;
    if (lex_peek(body) == '|' || span_starts(body, "--"))
        return GRAPH_LINE;
    if (!lex_share(&row, &share))
        return 0;

    const size_t gap = lex_blanks(&row);
    const bool is_separated = lex_run(&row, FIELD_SEPARATORS).size != 0;

    if (!gap && !is_separated)
        return 0;
    if (find_symbol_mark(row))
        return ROW_LINE;
    if (gap == 1 && !is_separated && (layout->has_folded_graphs || span_find_byte(row, ';')))
        return FOLDED_LINE;
    return layout->has_titles && layout->symbol_at == layout->label_count ? ROW_LINE : 0;
}

/* What follows the first title, where it is not the second. */
static char separator_of(struct span titles)
{
    lex_run(&titles, "# ");
    lex_run(&titles, "OC" LOWER_CASE " ");
    return (char)(lex_run(&titles, FIELD_SEPARATORS).size ? titles.data[-1] : '\0');
}

/* perf keeps the separator out of names, so each one parts two columns. */
static struct span with_spaces(struct perf_report *report, struct span text)
{
    if (!report->separator)
        return text;
    for (report->spaced.size = 0; text.size; put_string(&report->spaced, "  "))
        put_span(&report->spaced, span_trim(lex_until(&text, report->separator)));
    return span_trim(buffer_span(&report->spaced));
}

static void add_label(struct report_layout *layout, enum report_label label)
{
    if (layout->label_count == MOST_LABELS)
        return;
    layout->symbol_at += layout->symbol_at == layout->label_count && label != SYMBOL;
    layout->labels[layout->label_count++] = label;
}

static void take_titles(struct report_layout *layout, struct span text)
{
    static const struct {
        const char *title;
        enum report_label label;
    } titles[] = {
        {"Command", COMMAND},
        {"Pid:Command", TASK},
        {"Shared Object", OBJECT},
        {"Symbol", SYMBOL},
        {"Source:Line", SOURCE_LINE},
        {"Parent symbol", ANOTHER_LABEL},
        {"[IPC Coverage]", ANOTHER_LABEL},
    };

    *layout = (struct report_layout){true, .has_children = span_find(text, "Children") != NULL};
    while (lex_run(&text, "# \t/"), text.size) {
        size_t i = 0;

        while (i < COUNT_OF(titles) && !lex_keywords(&text, titles[i].title))
            i++;

        const struct span word = i < COUNT_OF(titles) ? SPAN("") : lex_word(&text);

        if (is_one_of(word, "Samples Period"))
            layout->counts++;
        else if (!is_one_of(word, "Overhead Children Self sys usr"))
            add_label(layout, word.size ? ANOTHER_LABEL : titles[i].label);
    }
}

/* Shares are rounded, so a table is short only by more than that can explain. */
static void end_table(struct perf_report *report)
{
    struct recording *recording = report->recording;

    for (size_t i = 0; i < report->event_count && report->rows; i++) {
        const int64_t missing = WHOLE_SHARE - report->sums[i];

        if ((int64_t)count_magnitude(missing) * 2 <= report->rows)
            continue;
        input_loss(recording->in, 0, "the rows add up to %.2f%%", (double)report->sums[i] / 100);
        recording_thread(recording, UNKNOWN, SPAN(""));
        if (missing > 0) {
            recording_set_cost(recording, report->first_column + i,
                               (struct decimal){missing, SHARE_DECIMALS});
            recording_add(recording, LEAF_FIRST);
        }
    }
    memset(report->sums, 0, sizeof report->sums);
    report->rows = 0;
    report->event_count = 0;
    report->layout = (struct report_layout){0};
}

static void begin_report(struct perf_report *report)
{
    report->recording->is_in_percent = true;
    report->recording->has_all_frames = false;
    report->recording->samples.files_are_of_lines = true;
    report->has_call_graph = false;
    names_free(&report->seen);
}

static void end_report(const struct perf_report *report)
{
    const struct stack_request *request = report->recording->request;

    if (report->has_call_graph && request->tables & (1U << BY_STACK | 1U << BY_CALL) &&
        !request->settings->wants_everything)
        input_note(report->recording->in, 0,
                   "a printed report has no whole stacks, so each function stands alone");
}

/* When the first event comes again, so does another report. */
static void add_event(struct perf_report *report, struct span name)
{
    struct recording *recording = report->recording;

    if (!report->event_count && recording->event_count &&
        span_equal(recording->texts.items[recording->events[0].name], name)) {
        end_report(report);
        recording_close(recording);
        recording_open(recording, recording->in, recording->request);
        begin_report(report);
    }
    if (!report->event_count)
        report->first_column = recording->event_count;
    report->event_count +=
        recording_insert_event(recording, recording->event_count, name, plain_event_name(name));
}

/* "Samples: 7K of event 'NAME'", or "of events 'anon group { NAME, NAME }'". */
static void take_events(struct perf_report *report, struct span text)
{
    end_table(report);
    lex_until(&text, '\'');
    text = lex_until(&text, '\'');
    if (span_find_byte(text, '{')) {
        lex_until(&text, '{');
        text = lex_until(&text, '}');
    }
    for (struct span name; (name = lex_word(&text)).size;) {
        cut_literal(&name, ",");
        add_event(report, name);
    }
}

static void take_remark(struct perf_report *report, struct span text)
{
    struct input *in = report->recording->in;

    if (lex_keywords(&text, "# Total Lost Samples:") && !span_is(span_trim(text), "0"))
        input_loss(in, in->line, "perf lost samples while it was recording");
    else if (lex_keywords(&text, "# Event count (approx.):"))
        recording_state(report->recording, "event_count", span_trim(text));
    else if (lex_keywords(&text, "# comm:"))
        buffer_set(&report->filters[COMMAND], span_trim(text));
    else if (lex_keywords(&text, "# dso:"))
        buffer_set(&report->filters[OBJECT], span_trim(text));
    else if (lex_keywords(&text, "# symbol:"))
        buffer_set(&report->filters[SYMBOL], span_trim(text));
}

/* Two spaces part the columns. Where a paste has lost those, only the first can hold spaces. */
static void split_labels(struct span text, const enum report_label *labels, size_t count,
                         struct span *values)
{
    for (text = span_trim(text); count > 1; text = span_trim_end(text)) {
        const char *gap = span_find_last(text, "  ");

        values[labels[--count]] = gap ? span_between(gap + 2, span_end(text)) : cut_word(&text);
        text = gap ? span_between(text.data, gap) : text;
    }
    if (count)
        values[labels[0]] = text;
}

static void parse_labels(const struct report_layout *layout, struct span text, struct span *values)
{
    static const enum report_label usual[] = {COMMAND, OBJECT};
    const char *mark = find_symbol_mark(text);
    const size_t after = layout->label_count - layout->symbol_at;

    if (!mark || (layout->has_titles && !after)) {
        split_labels(text, layout->labels, layout->label_count, values);
        return;
    }

    struct span before = span_between(text.data, mark), origin = before;

    if (cut_word(&origin).size == 1 && span_starts(cut_word(&origin), "0x")) /* from -v */
        before = origin;
    values[SYMBOL] = span_between(mark + strlen("[.] "), span_end(text));
    split_labels(before, layout->has_titles ? layout->labels : usual,
                 layout->has_titles ? layout->symbol_at : COUNT_OF(usual), values);
    split_labels(values[SYMBOL], layout->labels + layout->symbol_at, after, values);
}

/* Two rows of one function may hold the same samples, so their inclusive shares do not add. */
static bool is_repeated(struct perf_report *report, uint32_t function)
{
    const uint32_t key[] = {function, report->recording->thread, (uint32_t)report->first_column};
    const size_t count = report->seen.count;

    return names_add(&report->seen, KEY(key)) != count;
}

static void add_row(struct perf_report *report, struct span *values, const int64_t *self,
                    const int64_t *children)
{
    struct recording *recording = report->recording;
    struct frame frame = {values[SYMBOL], .object = values[OBJECT], .line = UNKNOWN};
    const uint32_t function = recording_frame(recording, frame);
    int64_t tid = UNKNOWN, callees[LIMIT_EVENTS] = {0};

    if (cut_count(&values[SOURCE_LINE], ':', &frame.line))
        frame.file = values[SOURCE_LINE];
    if (lex_integer(&values[TASK], &tid) && lex_char(&values[TASK], ':'))
        values[COMMAND] = values[TASK];
    recording_thread(recording, tid, values[COMMAND]);
    for (size_t i = 0; i < report->event_count; i++) {
        recording_set_cost(recording, report->first_column + i,
                           (struct decimal){self[i], SHARE_DECIMALS});
        callees[report->first_column + i] = children ? children[i] - self[i] : 0;
        report->sums[i] += self[i];
    }
    report->rows++;

    const uint32_t line = recording_frame(recording, frame);

    recording_push(recording, line);
    if (recording_add(recording, LEAF_FIRST))
        samples_add_callees(&recording->samples, line,
                            children && !is_repeated(report, function) ? callees : NULL);
}

static void take_row(struct perf_report *report, struct span text)
{
    const struct report_layout *layout = &report->layout;
    int64_t shares[2 * LIMIT_EVENTS], count;
    struct span values[LABEL_KINDS] = {{0}};
    size_t share_count = 0;

    if (!report->event_count)
        add_event(report, SPAN("samples"));
    for (text = without_sign(text);
         share_count < COUNT_OF(shares) && lex_share(&text, &shares[share_count]);)
        share_count++;

    const size_t events = report->event_count;
    const bool has_children = layout->has_titles ? layout->has_children : share_count >= 2 * events;

    if (share_count < (has_children ? 2 * events : events)) {
        recording_refuse(report->recording, "a row has fewer shares than the table has columns");
        return;
    }
    for (size_t i = 0; i < layout->counts * events; i++) {
        lex_blanks(&text);
        lex_count(&text, &count);
    }
    for (size_t i = 0; i < COUNT_OF(report->filters); i++)
        values[i] = buffer_span(&report->filters[i]);
    parse_labels(layout, text, values);
    report->has_call_graph |= has_children;
    add_row(report, values, has_children ? shares + events : shares, has_children ? shares : NULL);
}

void read_perf_report(struct recording *recording)
{
    static const struct paste_grammar grammar = {
        classify, .rows = KIND_BIT(ROW_LINE), .spaced = KIND_BIT(ROW_LINE),
        .weak = KIND_BIT(REMARK_LINE) | KIND_BIT(GRAPH_LINE) | KIND_BIT(FOLDED_LINE)};
    struct perf_report report = {.recording = recording};
    struct paste paste;

    begin_report(&report);
    paste_open(&paste, recording->in, &grammar, &report);
    for (struct paste_line line; paste_next(&paste, &line);) {
        if (line.kind == TITLES_LINE)
            report.separator = separator_of(line.body);
        if (line.kind == EVENTS_LINE)
            take_events(&report, line.body);
        else if (line.kind == TITLES_LINE)
            take_titles(&report.layout, with_spaces(&report, line.body));
        else if (line.kind == REMARK_LINE)
            take_remark(&report, line.body);
        else if (line.kind == ROW_LINE)
            take_row(&report, with_spaces(&report, line.body));
        else if (line.is_like_row)
            paste_lose_row(recording->in, line.body);
        report.has_call_graph |= line.kind == GRAPH_LINE || line.kind == FOLDED_LINE;
        report.layout.has_folded_graphs |= line.kind == FOLDED_LINE;
    }
    end_table(&report);
    end_report(&report);
    paste_close(&paste);
    names_free(&report.seen);
    buffer_free(&report.spaced);
    for (size_t i = 0; i < COUNT_OF(report.filters); i++)
        buffer_free(&report.filters[i]);
}
