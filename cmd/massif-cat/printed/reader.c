/* ms_print reports, whole or pasted. The graph and the percentages follow from the rest. */
#include "massif-cat/profile.h"

#include "base/memory.h"
#include "collections/pairs.h"
#include "massif-cat/detect.h"
#include "massif-cat/frame.h"
#include "massif-cat/printed/grammar.h"
#include "massif-cat/printed/tree_depth.h"
#include "paste/join.h"
#include "text/lex.h"

#include <inttypes.h>

enum { TAB_WIDTH = 8, LONGEST_ROW = 200 };

struct ms_print_reader {
    struct input *in;
    const struct heap_request *request;
    struct heap_profile profile;
    struct massif_line parsed;

    struct buffer heading_unit;
    struct pairs detailed;     /* each listed snapshot, and whether it is the peak */
    int64_t last_number;       /* UNKNOWN before the first row */
    bool has_content, is_over; /* the latter once its last row has come */

    struct snapshot row; /* waiting for its tree */
    uint64_t row_line;   /* 0 if none is */
    struct printed_tree tree;
    int64_t lines_since_node;
    bool follows_blank, is_single_spaced;
};

static void send_snapshot(struct ms_print_reader *reader, struct snapshot *snapshot, bool is_whole)
{
    const struct printed_tree *tree = &reader->tree;

    snapshot->has_tree = tree->node_count != 0;
    if (snapshot->has_tree) {
        snapshot_name_metric(snapshot, tree->nodes[0].text);
        if (snapshot->kind == SNAPSHOT_PLAIN)
            snapshot->kind = SNAPSHOT_DETAILED;
    }
    heap_begin(&reader->profile, snapshot);
    for (size_t i = 0; i < tree->node_count && is_whole; i++)
        heap_node(&reader->profile, &tree->nodes[i]);
    heap_end(&reader->profile, is_whole);
    reader->has_content = true;
}

static void send_row_alone(struct ms_print_reader *reader)
{
    const size_t node_count = reader->tree.node_count;

    if (reader->row.kind != SNAPSHOT_PLAIN)
        input_loss(reader->in, reader->row_line, "the tree of snapshot %" PRId64 " is missing",
                   reader->row.number);
    reader->tree.node_count = 0;
    send_snapshot(reader, &reader->row, true);
    reader->tree.node_count = node_count;
}

/* Sends the waiting row and the tree after it, together if the root shows that they belong so. */
static void flush(struct ms_print_reader *reader)
{
    struct printed_tree *tree = &reader->tree;
    const bool is_whole = tree->line_count == 0 || printed_tree_shape(tree, reader->in);
    const struct heap_node *root = tree->node_count ? tree->nodes : NULL;

    if (root && reader->row_line &&
        (root->text.size ? root->bytes == reader->row.heap : root->bytes <= reader->row.heap)) {
        send_snapshot(reader, &reader->row, is_whole);
    } else {
        if (reader->row_line)
            send_row_alone(reader);
        if (root) {
            struct snapshot lost = {.number = UNKNOWN, .total = root->bytes, .heap = root->bytes};

            input_loss(reader->in, tree->lines[0].line,
                       "this tree's row is missing, so its snapshot and overhead are unknown");
            send_snapshot(reader, &lost, is_whole);
        }
    }
    reader->row_line = 0;
    tree->line_count = tree->node_count = tree->text.size = 0;
}

static void note_missing_rows(struct ms_print_reader *reader, uint64_t line, int64_t next_number)
{
    const int64_t first = reader->last_number + 1;

    if (next_number == first + 1)
        input_loss(reader->in, line, "the row of snapshot %" PRId64 " is missing", first);
    else if (next_number > first)
        input_loss(reader->in, line, "the rows of snapshots %" PRId64 " to %" PRId64 " are missing",
                   first, next_number - 1);
}

static void end_report(struct ms_print_reader *reader)
{
    reader->tree.is_last = true;
    flush(reader);
    reader->tree.is_last = false;
    if (reader->last_number < reader->profile.declared_snapshots - 1)
        note_missing_rows(reader, 0, reader->profile.declared_snapshots);
    if (!reader->has_content && reader->in->report == 1 &&
        reader->profile.declared_snapshots == UNKNOWN)
        input_error(reader->in, "the report holds no snapshot and no tree");
    else if (!reader->has_content)
        input_loss(reader->in, 0, "this report is only a head");
    heap_close(&reader->profile);
    pairs_free(&reader->detailed);
    reader->is_over = true;
}

static void begin_report(struct ms_print_reader *reader)
{
    heap_open(&reader->profile, reader->in, reader->request);
    reader->profile.is_printed = true;
    reader->last_number = UNKNOWN;
    reader->has_content = reader->is_over = reader->tree.shows_spacers =
        reader->tree.has_wide_gaps = false;
}

/* A head after a table starts the next report. */
static void expect_head(struct ms_print_reader *reader)
{
    if (reader->has_content || reader->row_line || reader->tree.line_count) {
        end_report(reader);
        begin_report(reader);
    }
}

/* "[1, 6, 29 (peak)]" */
static void take_detailed_list(struct ms_print_reader *reader, struct span list)
{
    int64_t number;

    for (lex_run(&list, "[ "); lex_count(&list, &number); lex_run(&list, ", "))
        pairs_add(&reader->detailed, (uint32_t)number, lex_keywords(&list, "(peak)"));
}

static void take_row(struct ms_print_reader *reader, struct snapshot row, struct span body)
{
    const int64_t printed_total = row.total;

    if (!snapshot_add_up(&row) || row.total != printed_total) {
        input_loss(reader->in, reader->in->line, "a row whose sizes do not add up is left out");
        return;
    }
    if (row.number <= reader->last_number)
        expect_head(reader);
    flush(reader);
    buffer_set(&reader->profile.time_unit, buffer_span(&reader->heading_unit));
    note_missing_rows(reader, reader->in->line, row.number);
    if (pairs_find(&reader->detailed, (uint32_t)row.number, true) != NO_ID)
        row.kind = SNAPSHOT_PEAK;
    else if (pairs_find(&reader->detailed, (uint32_t)row.number, false) != NO_ID)
        row.kind = SNAPSHOT_DETAILED;
    reader->row = row;
    reader->row_line = reader->in->line;
    reader->last_number = row.number;
    reader->tree.has_wide_gaps = span_find(body, "  ") != NULL;
    if (row.kind == SNAPSHOT_PLAIN && reader->detailed.count &&
        row.number == reader->profile.declared_snapshots - 1)
        end_report(reader);
}

static void take_node(struct ms_print_reader *reader, const struct paste_line *line)
{
    const struct massif_line *parsed = &reader->parsed;
    struct printed_tree *tree = &reader->tree;
    struct span text = parsed->rest;
    int64_t bytes;

    if (!lex_node_bytes(&text, &bytes) || text.size == 0) {
        input_loss(reader->in, reader->in->line, "a node that is cut short is left out");
        return;
    }
    if (parsed->is_root && tree->line_count)
        flush(reader);

    struct printed_node node = {
        .bytes = bytes,
        .text_start = tree->text.size,
        .text_size = text.size,
        .line = reader->in->line,
        .is_root = parsed->is_root,
        .indent = line->indent,
        .column = line->indent,
        .lines_before = reader->lines_since_node,
    };

    for (size_t i = 0; i < parsed->prefix.size; i++) {
        node.bars += parsed->prefix.data[i] == '|';
        node.column += parsed->prefix.data[i] == '\t' ? TAB_WIDTH - node.column % TAB_WIDTH : 1;
    }
    tree->has_wide_gaps |= span_find(parsed->prefix, "  ") != NULL;
    tree->shows_spacers |= line->is_numbered;
    put_span(&tree->text, text);
    RESERVE(tree->lines, tree->line_capacity, tree->line_count + 1);
    tree->lines[tree->line_count++] = node;
    reader->lines_since_node = 0;
}

static void take_description(struct heap_profile *profile, struct span text)
{
    /* Without a description, the next item shares this line. */
    if (!span_starts(text, "ms_print arguments:")) {
        buffer_set(&profile->description, SPAN(" "));
        put_span(&profile->description, text);
        put_char(&profile->description, '\n');
    }
}

/* Blank lines occur only after a tree, unless the paste has one after every line. */
static bool ends_last_tree(const struct ms_print_reader *reader, const struct paste_line *line)
{
    const struct printed_tree *tree = &reader->tree;

    return !line->body.size && reader->is_single_spaced && tree->line_count > 1 &&
           !tree->lines[tree->line_count - 1].bars && !reader->lines_since_node &&
           reader->last_number != UNKNOWN &&
           reader->last_number == reader->profile.declared_snapshots - 1;
}

static void take_line(void *context, const struct paste_line *line)
{
    struct ms_print_reader *reader = context;
    struct span rest = reader->parsed.rest;

    reader->lines_since_node += line->skipped < INT16_MAX ? line->skipped : INT16_MAX;

    if (reader->is_over && line->kind >= LINE_COMMAND && line->kind <= LINE_NODE)
        begin_report(reader);
    if (line->kind >= LINE_COMMAND && line->kind <= LINE_DETAILED_LIST)
        expect_head(reader);
    switch (line->kind) {
    case LINE_COMMAND:
        buffer_set(&reader->profile.command, rest);
        break;
    case LINE_MASSIF_ARGUMENTS:
        take_description(&reader->profile, rest);
        break;
    case LINE_SNAPSHOT_COUNT:
        lex_count(&rest, &reader->profile.declared_snapshots);
        break;
    case LINE_DETAILED_LIST:
        take_detailed_list(reader, rest);
        break;
    case LINE_HEADING:
        flush(reader);
        buffer_set(&reader->heading_unit, rest);
        break;
    case LINE_ROW:
        take_row(reader, reader->parsed.row, line->body);
        break;
    case LINE_NODE:
        reader->is_single_spaced = !reader->follows_blank;
        take_node(reader, line);
        break;
    case LINE_SPACER:
        reader->lines_since_node++;
        reader->tree.shows_spacers |= reader->tree.line_count != 0;
        break;
    default:
        if (line->is_elision && reader->tree.line_count)
            input_loss(reader->in, reader->in->line, "lines of a tree were left out");
        else if (span_find(line->body, "% (") && span_find(line->body, "B)"))
            input_loss(reader->in, reader->in->line, "a tree line cannot be read");
        else if (line->is_like_row)
            paste_lose_row(reader->in, line->body);
        else if (ends_last_tree(reader, line))
            end_report(reader);
    }
    reader->follows_blank = line->body.size == 0;
}

static bool node_goes_on(struct span text, struct span next)
{
    struct heap_frame frame;
    int64_t bytes;

    lex_until(&text, '%');
    if (!lex_node_bytes(&text, &bytes) || text.size == 0)
        return true;
    frame_parse(&frame, text);
    if (frame.is_placeholder)
        return !span_ends(text, ")");
    if (span_ends(text, UNKNOWN_NAME))
        return span_starts(next, "(");
    return !frame.has_location && !span_ends(text, "etc.") && !span_ends(text, "...");
}

static bool is_only_counts(struct span text)
{
    return text.size <= LONGEST_ROW && lex_run(&text, DIGITS ", \t").size && text.size == 0;
}

/* A row is 80 columns wide, so mail wraps its last fields. */
static enum continuation continues(const struct paste_line *line, const struct paste_line *next,
                                   const struct wrap *wrap)
{
    (void)wrap;
    if (next->kind || next->body.size == 0)
        return ENDS;
    if (line->kind == LINE_NODE)
        return node_goes_on(line->body, next->body) ? GOES_ON : ENDS;
    if (line->kind == LINE_OTHER)
        return is_only_counts(line->body) && is_only_counts(next->body) ? NEXT_FIELD : ENDS;
    return line->kind == LINE_ROW ? ENDS : NEXT_FIELD;
}

static bool is_whole_line(int kind, const void *parsed)
{
    (void)parsed;
    return kind != LINE_NODE && kind != LINE_COMMAND && kind != LINE_MASSIF_ARGUMENTS &&
           kind != LINE_DETAILED_LIST;
}

void read_printed(struct input *in, void *request)
{
    static const struct joining joining = {{classify_line,
                                            .rows = KIND_BIT(LINE_ROW) | KIND_BIT(LINE_NODE),
                                            .weak = KIND_BIT(LINE_RULE) | KIND_BIT(LINE_SPACER)},
                                           continues,
                                           take_line,
                                           is_whole_line};
    struct ms_print_reader reader = {.in = in, .request = request};

    if (format_head_has(in, is_pasted_massif)) {
        read_pasted_profile(in, request);
        return;
    }
    begin_report(&reader);
    read_joined(in, &joining, &reader.parsed, &reader);
    if (!reader.is_over)
        end_report(&reader);
    printed_tree_free(&reader.tree);
    buffer_free(&reader.heading_unit);
}
