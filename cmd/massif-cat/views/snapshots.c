/* The views that need no tree: snapshots and meta. */
#include "massif-cat/views/views.h"

#include "base/memory.h"
#include "format/walk.h"
#include "text/lex.h"

#include <inttypes.h>

struct snapshot_view {
    struct heap_sink sink;
    const struct heap_profile *profile;
    struct rows *rows;
    int64_t snapshot_count;
    struct buffer metrics; /* a line of key and value for each */
};

static void close_view(struct heap_sink *sink)
{
    struct snapshot_view *view = (struct snapshot_view *)sink;

    rows_close(view->rows);
    buffer_free(&view->metrics);
    free(view);
}

static struct heap_sink *new_view(struct heap_sink sink, const struct heap_profile *profile,
                                  struct rows *rows)
{
    struct snapshot_view *view = emalloc(sizeof *view);

    *view = (struct snapshot_view){sink, profile, .rows = rows};
    return &view->sink;
}

static void add_snapshot_row(struct heap_sink *sink, const struct snapshot *snapshot)
{
    static const char *const kinds[] = {
        [SNAPSHOT_PLAIN] = "plain", [SNAPSHOT_DETAILED] = "detailed", [SNAPSHOT_PEAK] = "peak"};
    const struct snapshot_view *view = (struct snapshot_view *)sink;
    const bool has_row = snapshot->number != UNKNOWN;

    rows_add(view->rows, (const struct cell[]){
                             has_row ? cell_count(snapshot->total) : cell_empty(),
                             cell_count(snapshot->heap),
                             has_row ? cell_count(snapshot->extra) : cell_empty(),
                             has_row ? cell_count(snapshot->stacks) : cell_empty(),
                             has_row ? cell_decimal(snapshot->time) : cell_empty(),
                             cell_text(buffer_span(&view->profile->time_unit)),
                             cell_if_known(snapshot->number),
                             cell_string(kinds[snapshot->kind]),
                             cell_text(view->profile->in->source),
                         });
}

struct heap_sink *snapshots_view(struct heap_profile *profile, struct rows *rows)
{
    return new_view((struct heap_sink){.begin = add_snapshot_row, .close = close_view}, profile,
                    rows);
}

static void count_snapshot(struct heap_sink *sink, const struct snapshot *snapshot)
{
    struct snapshot_view *view = (struct snapshot_view *)sink;

    view->snapshot_count++;
    if (snapshot->metric[0])
        put_format(&view->metrics, "metric_%" PRId64 " %s\n", snapshot->number, snapshot->metric);
}

static void describe_listed(struct rows *meta, const struct heap_profile *profile)
{
    const struct span source = profile->in->source;
    struct buffer reason = {0};

    rows_add_meta(meta, META_TRUE_TOTAL, cell_count(profile->meant.total), source);
    rows_add_meta(meta, META_UNATTRIBUTED, cell_count(profile->meant.total - profile->listed.total),
                  source);
    if (!profile->listed.has_tree && profile->listed.heap)
        put_format(&reason, "snapshot %" PRId64 " has no tree", profile->listed.number);
    rows_add_meta(meta, META_TOTALS_ONLY, cell_text(buffer_span(&reason)), source);
    buffer_free(&reason);
}

static void close_meta(struct heap_sink *sink)
{
    const struct snapshot_view *view = (struct snapshot_view *)sink;
    const struct heap_profile *profile = view->profile;
    const struct span source = profile->in->source;
    struct span descriptions = buffer_span(&profile->description);
    struct span metrics = buffer_span(&view->metrics);

    rows_add_meta(view->rows, "format", cell_string(profile->is_printed ? "ms_print" : "massif"),
                  source);
    rows_add_meta(view->rows, "cmd", cell_text(buffer_span(&profile->command)), source);
    for (struct span line; lex_line(&descriptions, &line);)
        rows_add_meta(view->rows, "desc", cell_text(span_trim(line)), source);
    rows_add_meta(view->rows, "time_unit", cell_text(buffer_span(&profile->time_unit)), source);
    rows_add_meta(view->rows, "snapshots", cell_count(view->snapshot_count), source);
    for (struct span line; lex_line(&metrics, &line);) {
        const struct span key = lex_until(&line, ' ');

        rows_add(view->rows,
                 (const struct cell[]){cell_text(key), cell_text(line), cell_text(source)});
    }
    if (profile->has_listed)
        describe_listed(view->rows, profile);
    close_view(sink);
}

struct heap_sink *meta_view(struct heap_profile *profile, struct rows *rows)
{
    return new_view((struct heap_sink){.begin = count_snapshot, .close = close_meta}, profile,
                    rows);
}
