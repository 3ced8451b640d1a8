/* dmtracedump's reports, as text or HTML: where each starts, and which rows are wrapped. */
#include "dmt-cat/profile.h"

#include "base/limits.h"
#include "dmt-cat/detect.h"
#include "dmt-cat/printed/listing.h"
#include "dmt-cat/printed/methods.h"
#include "dmt-cat/printed/threads.h"
#include "paste/join.h"
#include "text/lex.h"

/* In the order in which a report has them. */
enum report_part { NO_PART, TOTAL_PART, EXCLUSIVE_PART, INCLUSIVE_PART, LATER_PART };

struct trace_report_reader {
    struct input *in;
    const struct trace_request *request;
    struct trace_line parsed;

    struct trace profile;
    struct printed_methods methods;
    struct printed_threads threads;
    enum report_part part;
    bool is_wanted, follows_row, has_blocks, has_gap;
    bool is_over;        /* the report has been sent */
    int sum_tables;      /* by class, then by method */
    uint64_t stray_line; /* one right after a row that is no part of the report, or 0 */
};

static void begin_report(struct trace_report_reader *reader)
{
    struct trace *profile = &reader->profile;

    reader->is_wanted = input_begin_report(reader->in);
    trace_open(profile, reader->in, reader->request);
    profile->format = "printed report";
    profile->is_printed = true;
    profile->total = UNKNOWN;
    reader->methods = (struct printed_methods){.profile = profile};
    reader->threads = (struct printed_threads){.profile = profile};
    reader->part = NO_PART;
    reader->has_blocks = reader->has_gap = reader->is_over = false;
    reader->sum_tables = 0;
}

static void end_report(struct trace_report_reader *reader)
{
    struct trace *profile = &reader->profile;
    const bool has_content = profile->total != UNKNOWN || reader->methods.indices.count ||
                             profile->thread_ids.count || profile->filter_count;

    if (!has_content)
        input_error_at(reader->in, 0, "the report holds no rows that can be read");
    methods_finish(&reader->methods);
    threads_finish(&reader->threads);
    if (reader->request->filters)
        input_note(reader->in, 0, "a printed report keeps its own filters; --filters is ignored");
    if (reader->request->settings->stacks.hide)
        input_note(reader->in, 0, "a printed report has no stacks; --hide is ignored");
    if (has_content && reader->is_wanted && trace_set_clock(profile, ANY_TIME))
        trace_begin(profile);
    trace_close(profile);
}

static enum report_part part_of(enum trace_line_kind kind)
{
    switch (kind) {
    case LINE_TOTAL:
        return TOTAL_PART;
    case LINE_EXCLUSIVE_HEADING:
    case LINE_EXCLUSIVE:
        return EXCLUSIVE_PART;
    case LINE_INCLUSIVE_HEADING:
    case LINE_INCLUSIVE:
        return INCLUSIVE_PART;
    case LINE_THREAD_HEADING:
    case LINE_GROUP_HEADING:
    case LINE_MEMBER:
        return LATER_PART;
    default:
        return NO_PART;
    }
}

static bool starts_report(const struct trace_report_reader *reader, enum trace_line_kind kind,
                          const struct trace_line *row)
{
    const enum report_part part = part_of(kind);

    if (part != NO_PART && part < reader->part)
        return true;
    if (kind == LINE_TOTAL)
        return reader->part == TOTAL_PART;
    if (kind == LINE_EXCLUSIVE_HEADING)
        return reader->methods.indices.count != 0;
    if (kind == LINE_THREAD_HEADING)
        return reader->profile.thread_ids.count != 0;
    return kind >= LINE_EXCLUSIVE && methods_contradicts(&reader->methods, kind, row);
}

/* No line ends the last table. It only repeats the methods, so a whole report is sent before it. */
static void take_sums_heading(struct trace_report_reader *reader)
{
    reader->is_over = ++reader->sum_tables == 2 && reader->has_blocks && !reader->has_gap &&
                      reader->profile.total != UNKNOWN && !reader->in->loss;
    if (reader->is_over)
        end_report(reader);
}

/* Whether the line belongs to that table or to no report. Else it begins the next. */
static bool is_past_end(struct trace_report_reader *reader, const struct paste_line *line)
{
    const enum trace_line_kind kind = (enum trace_line_kind)line->kind;

    reader->has_gap |= line->is_fence;
    if (kind == LINE_MEMBER ? !reader->has_gap : part_of(kind) == NO_PART && kind != LINE_RELATIVE)
        return true;
    begin_report(reader);
    return false;
}

static void take_known(struct trace_report_reader *reader, enum trace_line_kind kind)
{
    const struct trace_line *row = &reader->parsed;

    if (reader->stray_line && kind >= LINE_OUTER_SELF)
        input_loss(reader->in, reader->stray_line, "a line among the rows cannot be read");
    reader->stray_line = 0;
    if (starts_report(reader, kind, row)) {
        end_report(reader);
        begin_report(reader);
    }
    reader->has_blocks |= kind == LINE_INCLUSIVE;
    if (part_of(kind) != NO_PART)
        reader->part = part_of(kind);
    if (kind == LINE_TOTAL)
        reader->profile.total = row->time;
    if (kind == LINE_OVERFLOW)
        input_error(reader->in, BEYOND_COUNT_LIMIT);
    methods_line(&reader->methods, kind, row);
    threads_line(&reader->threads, kind, row);
    if (kind == LINE_GROUP_HEADING)
        take_sums_heading(reader);
}

static bool lacks_thread_name(struct span text)
{
    for (struct decimal share; lex_percentage(&text, &share);)
        continue;
    lex_run(&text, " " DIGITS);
    return text.size == 0;
}

static enum continuation continues(const struct paste_line *line, const struct paste_line *next,
                                   const struct wrap *wrap)
{
    struct trace_line row;

    (void)wrap;
    if (next->kind || next->body.size == 0 || !line->kind)
        return ENDS;
    switch (classify_line(line->body, &row)) {
    case LINE_THREAD_HEADING:
        return span_ends(row.text, "ThreadName") ? ENDS : NEXT_FIELD;
    case LINE_THREAD:
        return lacks_thread_name(row.text) ? NEXT_FIELD : ENDS;
    case LINE_GROUP:
        return row.text.size ? ENDS : NEXT_FIELD;
    default:
        return line->kind >= LINE_EXCLUSIVE ? method_name_continues(row.text, next->body) : ENDS;
    }
}

static void take_line(void *context, const struct paste_line *line)
{
    struct trace_report_reader *reader = context;

    if (reader->is_over && is_past_end(reader, line))
        return;
    reader->has_gap |= line->is_elision;
    if (line->is_elision)
        methods_gap(&reader->methods);
    else if (line->kind)
        take_known(reader, (enum trace_line_kind)line->kind);
    else if (line->is_like_row)
        paste_lose_row(reader->in, line->body);
    else if (reader->follows_row || line->body.size == 0)
        reader->stray_line = line->body.size ? reader->in->line : 0;
    reader->follows_row = line->kind >= LINE_OUTER_SELF;
}

void read_printed(struct input *in, void *request)
{
    static const struct joining joining = {{classify_line, .rows = KINDS_FROM(LINE_OUTER_SELF),
                                            .weak = KIND_BIT(LINE_DECORATION) |
                                                    KIND_BIT(LINE_OVERFLOW) |
                                                    KIND_BIT(LINE_FILTER) | KIND_BIT(LINE_THREAD)},
                                           continues,
                                           .take = take_line};
    struct trace_report_reader reader = {.in = in, .request = request};

    if (format_head_has(in, is_record_listing)) {
        read_listing(in, request);
        return;
    }
    begin_report(&reader);
    read_joined(in, &joining, &reader.parsed, &reader);
    if (!reader.is_over)
        end_report(&reader);
}
