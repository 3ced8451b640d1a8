#include "dmt-cat/report/columns.h"

#include "text/escape.h"
#include "text/number.h"

enum { SECTION_RULE_WIDTH = 70, CALLS_WIDTH = 6 };

void put_figure(struct buffer *out, int64_t value, size_t width)
{
    if (value == UNKNOWN)
        put_right_aligned(out, SPAN("-"), width);
    else
        put_integer(out, value, width);
}

void put_share(struct buffer *out, int64_t part, int64_t whole, size_t width, int decimals)
{
    if (part == UNKNOWN || whole <= 0)
        put_right_aligned(out, SPAN("-"), width);
    else
        put_fixed(out, 100.0 * (double)part / (double)whole, width, decimals);
}

static size_t digit_count(int64_t value)
{
    size_t count = 1;

    for (; value >= 10; value /= 10)
        count++;
    return count;
}

void put_calls(struct buffer *out, int64_t left, char mark, int64_t right)
{
    put_figure(out, left, CALLS_WIDTH);
    put_char(out, mark);
    put_figure(out, right, 0);
    if (digit_count(right) < CALLS_WIDTH)
        put_repeated(out, ' ', CALLS_WIDTH - digit_count(right));
}

size_t put_index(struct buffer *out, const struct report_entry *entry, size_t width)
{
    const size_t size = digit_count(entry->index) + strlen("[]");

    if (size < width)
        put_repeated(out, ' ', width - size);
    put_char(out, '[');
    put_integer(out, entry->index, 0);
    put_char(out, ']');
    return size < width ? width : size;
}

void put_section_start(struct buffer *out)
{
    put_char(out, '\n');
    put_repeated(out, '=', SECTION_RULE_WIDTH);
    put_char(out, '\n');
}

static void put_part(struct buffer *out, char before, struct span part)
{
    if (part.size) {
        put_char(out, before);
        put_escaped(out, part, ESCAPE_TERMINAL);
    }
}

size_t put_method_name(struct buffer *out, const struct method_name *name)
{
    const size_t start = out->size;

    put_escaped(out, name->class, ESCAPE_TERMINAL);

    const size_t class_size = out->size - start + 1;

    put_part(out, '.', name->method);
    put_part(out, ' ', name->signature);
    if (!name->has_line)
        put_part(out, '\t', name->file);
    return class_size;
}

static const struct report_entry *entry_at(const void *place)
{
    return *(const struct report_entry *const *)place;
}

static int compare_names(const void *first, const void *second)
{
    const struct method *a = entry_at(first)->method, *b = entry_at(second)->method;
    int order = span_compare(a->name.class, b->name.class);

    if (!order)
        order = span_compare(a->name.method, b->name.method);
    if (!order)
        order = span_compare(a->name.signature, b->name.signature);
    return order ? order : (a->id > b->id) - (a->id < b->id);
}

static int compare_self(const void *first, const void *second)
{
    const struct report_entry *a = entry_at(first), *b = entry_at(second);
    const int order = compare_times(a->cost->self, b->cost->self);

    return order ? order : compare_times(b->name_rank, a->name_rank);
}

static int compare_inclusive(const void *first, const void *second)
{
    const struct report_entry *a = entry_at(first), *b = entry_at(second);
    const int order = compare_times(a->cost->inclusive, b->cost->inclusive);

    return order ? order : compare_times(b->name_rank, a->name_rank);
}

static const struct report_entry **sorted(const struct trace_report *report,
                                          int (*compare)(const void *, const void *))
{
    const size_t count = report->profile->method_count;
    const struct report_entry **order = ecalloc(count, sizeof(const struct report_entry *));

    for (size_t i = 0; i < count; i++)
        order[i] = &report->entries[i];
    qsort(order, count, sizeof(const struct report_entry *), compare);
    return order;
}

static void make_entries(struct trace_report *report)
{
    const struct trace *profile = report->profile;
    struct buffer label = {0};

    report->entries = ecalloc(profile->method_count, sizeof *report->entries);
    for (size_t i = 0; i < profile->method_count; i++) {
        struct report_entry *entry = &report->entries[i];

        label.size = 0;
        *entry = (struct report_entry){&profile->methods[i], &profile->costs[i],
                                       .index = profile->methods[i].id};
        entry->class_size = put_method_name(&label, &entry->method->name);
        entry->label = arena_copy(&report->labels, buffer_span(&label));
    }
    buffer_free(&label);
}

void trace_report_open(struct trace_report *report, const struct trace *profile, struct buffer *out)
{
    *report = (struct trace_report){profile, .out = out};
    make_entries(report);

    const struct report_entry **by_name = sorted(report, compare_names);

    for (uint32_t rank = 0; rank < profile->method_count; rank++)
        report->entries[by_name[rank] - report->entries].name_rank = rank;
    free(by_name);
    report->by_self = sorted(report, compare_self);
    report->by_inclusive = sorted(report, compare_inclusive);
    /* A printed report keeps its indices, which count methods that it does not show. */
    for (uint32_t rank = 0; rank < profile->method_count && !profile->is_printed; rank++)
        report->entries[report->by_inclusive[rank] - report->entries].index = rank;
}

void trace_report_close(struct trace_report *report)
{
    free(report->entries);
    free(report->by_self);
    free(report->by_inclusive);
    arena_free(&report->labels);
}
