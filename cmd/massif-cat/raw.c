/* massif.out, as Valgrind, its xtree and heaptrack write it. */
#include "massif-cat/profile.h"

#include "base/limits.h"
#include "base/memory.h"
#include "base/window.h"
#include "text/lex.h"

#include <inttypes.h>

/* A node whose children are still to come. */
struct parent {
    int64_t children_left, bytes_left;
};

struct massif_reader {
    struct input *in;
    const struct heap_request *request;
    struct heap_profile profile;
    int64_t snapshot_count, next_number;
    bool has_header, is_excerpt;
    struct parent *parents;
    size_t parent_capacity;
};

/* Passes over comments and blank lines. */
static inline bool next_line(struct input *in, struct span *line)
{
    while (input_line(in, line))
        if (line->size && line->data[0] != '#' &&
            (!is_blank(line->data[line->size - 1]) || span_trim(*line).size))
            return true;
    return false;
}

static void cut_off(const struct massif_reader *reader, const char *where, const char *key)
{
    if (reader->is_excerpt)
        input_loss(reader->in, reader->in->line, "the file is cut off %s%s", where, key);
    else
        input_error(reader->in, "the file is cut off %s%s", where, key);
}

/* The line may start the next snapshot, so it is left to be read again. */
static void refuse_line(const struct massif_reader *reader, struct span line, const char *expected)
{
    if (reader->is_excerpt)
        input_loss(reader->in, reader->in->line, "a snapshot lacks %s", expected);
    else
        input_error(reader->in, "expected %s, not '%.*s'", expected, SPAN_QUOTE(line));
    input_unread_line(reader->in, line);
}

static bool read_field(const struct massif_reader *reader, const char *key, struct span *value)
{
    if (!next_line(reader->in, value)) {
        cut_off(reader, "inside a snapshot, before ", key);
        return false;
    }
    if (!lex_literal(value, key)) {
        refuse_line(reader, *value, key);
        return false;
    }
    *value = span_trim(*value);
    return true;
}

static bool parse_count(struct input *in, struct span text, int64_t *count)
{
    struct span rest = text;

    if (lex_count(&rest, count) && rest.size == 0)
        return true;
    if (is_digit(lex_peek(rest)))
        input_error(in, BEYOND_COUNT_LIMIT);
    else
        input_error(in, "expected a count, not '%.*s'", SPAN_QUOTE(text));
    return false;
}

static bool read_count(const struct massif_reader *reader, const char *key, int64_t *count)
{
    struct span value;

    return read_field(reader, key, &value) && parse_count(reader->in, value, count);
}

static bool read_time(const struct massif_reader *reader, struct decimal *time)
{
    struct span value;

    if (!read_field(reader, "time=", &value))
        return false;

    struct span rest = value;

    if (lex_scientific(&rest, time) && rest.size == 0 && time->units >= 0)
        return true;
    input_error(reader->in, "expected a time within the limit of 64 bits, not '%.*s'",
                SPAN_QUOTE(value));
    return false;
}

static bool read_kind(const struct massif_reader *reader, struct snapshot *snapshot)
{
    static const char *const names[] = {
        [SNAPSHOT_PLAIN] = "empty", [SNAPSHOT_DETAILED] = "detailed", [SNAPSHOT_PEAK] = "peak"};
    struct span value;

    if (!read_field(reader, "heap_tree=", &value))
        return false;
    for (size_t kind = 0; kind < COUNT_OF(names); kind++) {
        if (span_is(value, names[kind])) {
            snapshot->kind = (enum snapshot_kind)kind;
            snapshot->has_tree = kind != SNAPSHOT_PLAIN;
            return true;
        }
    }
    input_error(reader->in, "expected empty, detailed or peak, not '%.*s'", SPAN_QUOTE(value));
    return false;
}

/* A frame ends in its place, in parentheses, or is unknown. */
static void check_last_line(struct input *in, struct span line)
{
    if (span_find(line, " 0x") && !span_ends(line, ")") && !span_ends(line, "???"))
        input_loss(in, in->line, "the file seems to be cut off inside its last frame");
}

/*
 * Nearly every node is indented by its depth, has under ten children, and holds under ten million
 * bytes. Such a line is checked all at once, as its lengths would defeat branch prediction.
 */
static inline bool take_usual_node(struct input *in, struct heap_node *node)
{
    const size_t head_size = strlen("n1: ");

    if (node->depth >= WINDOW_SIZE || in->end - in->next < 2 * WINDOW_SIZE)
        return false;

    const char *const head = in->next + node->depth;
    const uint64_t digits = word_load(head + head_size);
    const int count = word_leading_digits(digits);
    const char *const text = head + head_size + count + 1;
    const uint64_t early = window_places(in->next, '\n');
    const uint64_t late = window_places(in->next + WINDOW_SIZE, '\n');
    const uint64_t is_late = -(uint64_t)!early;

    if (!(early | late) || ~window_places(in->next, ' ') << 1 << (WINDOW_SIZE - 1 - node->depth))
        return false;

    const char *const end =
        in->next + (is_late & WINDOW_SIZE) + __builtin_ctzll(early | (is_late & late));

    if (head[0] != 'n' || !is_digit(head[1]) || head[2] != ':' || head[3] != ' ' || count == 0 ||
        count == WORD_SIZE || text[-1] != ' ' || end <= text || end[-1] == '\r')
        return false;
    node->children = head[1] - '0';
    node->bytes = word_digits_value(digits, count);
    node->text = span_between(text, end);
    input_skip(in, (size_t)(end + 1 - in->next));
    in->line++;
    return true;
}

/* "nCHILDREN: BYTES TEXT". As for ms_print, the counts give the shape and not the indentation. */
static bool read_node(const struct massif_reader *reader, struct heap_node *node)
{
    struct input *in = reader->in;
    struct span line;

    if (!next_line(in, &line)) {
        cut_off(reader, "inside a tree", "");
        return false;
    }
    if (in->lacks_last_newline)
        check_last_line(in, line);
    lex_take(&line, span_leading_spaces(line));
    lex_blanks(&line);
    node->text = line;
    if (lex_char(&node->text, 'n') && lex_count(&node->text, &node->children) &&
        lex_char(&node->text, ':') && lex_blanks(&node->text) &&
        lex_count(&node->text, &node->bytes) && lex_char(&node->text, ' ') && node->text.size)
        return true;
    if (line.data[0] == 'n' && is_digit(lex_peek(node->text)))
        input_error(in, BEYOND_COUNT_LIMIT);
    else
        refuse_line(reader, line, "a tree node");
    return false;
}

/* `node` is the root, which has been read. */
static bool read_tree(struct massif_reader *reader, struct heap_node *node, int64_t heap)
{
    RESERVE(reader->parents, reader->parent_capacity, 1);
    reader->parents[0] = (struct parent){1, heap};
    do {
        struct parent *parent = &reader->parents[node->depth];

        if (node->bytes > parent->bytes_left) {
            input_error(reader->in, "a node of %" PRId64 " bytes, where only %" PRId64 " are left",
                        node->bytes, parent->bytes_left);
            return false;
        }
        if (node->depth > LIMIT_FRAMES) {
            input_error(reader->in, BEYOND_FRAME_LIMIT);
            return false;
        }
        parent->bytes_left -= node->bytes;
        parent->children_left--;
        heap_node(&reader->profile, node);

        node->depth++;
        RESERVE(reader->parents, reader->parent_capacity, node->depth + 1);
        reader->parents[node->depth] = (struct parent){node->children, node->bytes};
        while (reader->parents[node->depth].children_left == 0)
            if (node->depth-- == 0)
                return true;
    } while (take_usual_node(reader->in, node) || read_node(reader, node));
    return reader->is_excerpt && !reader->in->has_errors;
}

static bool read_snapshot(struct massif_reader *reader, struct snapshot *snapshot)
{
    struct input *in = reader->in;
    struct heap_node root = {0};

    if (!read_time(reader, &snapshot->time) ||
        !read_count(reader, "mem_heap_B=", &snapshot->heap) ||
        !read_count(reader, "mem_heap_extra_B=", &snapshot->extra) ||
        !read_count(reader, "mem_stacks_B=", &snapshot->stacks) || !read_kind(reader, snapshot))
        return false;
    if (!snapshot_add_up(snapshot)) {
        input_error(in, BEYOND_COUNT_LIMIT);
        return false;
    }

    bool is_whole = !snapshot->has_tree || read_node(reader, &root);

    if (is_whole)
        snapshot_name_metric(snapshot, root.text);
    heap_begin(&reader->profile, snapshot);
    is_whole = is_whole && (!snapshot->has_tree || read_tree(reader, &root, snapshot->heap));
    heap_end(&reader->profile, is_whole);
    return is_whole;
}

static void end_profile(struct massif_reader *reader)
{
    if (reader->snapshot_count == 0 && !reader->in->has_errors)
        input_error(reader->in, "the file is cut off before its first snapshot");
    heap_close(&reader->profile);
}

/* Files that were joined with cat. */
static void next_profile(struct massif_reader *reader)
{
    end_profile(reader);
    heap_open(&reader->profile, reader->in, reader->request);
    reader->snapshot_count = reader->next_number = 0;
    reader->has_header = false;
}

static bool take_snapshot(struct massif_reader *reader, struct span number)
{
    struct snapshot snapshot = {0};

    if (!parse_count(reader->in, span_trim(number), &snapshot.number))
        return false;
    if (reader->snapshot_count && snapshot.number < (reader->is_excerpt ? reader->next_number : 1))
        next_profile(reader);
    if (reader->is_excerpt && snapshot.number != reader->next_number)
        input_loss(reader->in, reader->in->line, "snapshots before this one are missing");
    reader->next_number = snapshot.number + (snapshot.number < INT64_MAX);
    if (!reader->has_header && !reader->is_excerpt)
        buffer_set(&reader->profile.time_unit, SPAN("s"));
    reader->snapshot_count++;
    return read_snapshot(reader, &snapshot);
}

static void take_header_line(struct massif_reader *reader, struct span line)
{
    struct heap_profile *profile = &reader->profile;
    /* heaptrack writes its header after its snapshots. */
    const bool is_trailing =
        !reader->has_header && (profile->description.size ? !span_starts(line, "desc:")
                                                          : span_starts(line, "desc: heaptrack"));

    if (reader->snapshot_count && !is_trailing)
        next_profile(reader);
    reader->has_header = reader->snapshot_count == 0;
    if (lex_literal(&line, "desc:")) {
        put_span(&profile->description, line);
        put_char(&profile->description, '\n');
    } else if (lex_literal(&line, "cmd:")) {
        lex_blanks(&line);
        buffer_set(&profile->command, line);
    } else {
        lex_until(&line, ':');
        buffer_set(&profile->time_unit, span_trim(line));
    }
}

void read_massif(struct input *in, const struct heap_request *request, bool is_excerpt)
{
    struct massif_reader reader = {.in = in, .request = request, .is_excerpt = is_excerpt};
    bool is_in_step = true; /* after damage, all up to the next snapshot is passed over */
    bool ends_in_rule = false;

    heap_open(&reader.profile, in, request);
    for (struct span line; input_line(in, &line);) {
        if (span_trim(line).size == 0)
            continue;
        ends_in_rule = span_starts(line, "#-") || span_is(line, "#");
        if (line.data[0] == '#')
            continue;
        if (lex_literal(&line, "snapshot=")) {
            is_in_step = take_snapshot(&reader, line);
        } else if (span_starts(line, "desc:") || span_starts(line, "cmd:") ||
                   span_starts(line, "time_unit:")) {
            take_header_line(&reader, line);
            is_in_step = true;
        } else if (reader.profile.command.size && !reader.profile.time_unit.size &&
                   !reader.snapshot_count) {
            /* An argument held a newline. */
            put_char(&reader.profile.command, '\n');
            put_span(&reader.profile.command, line);
        } else if (is_excerpt) {
            input_loss(in, in->line, "lines that belong to no whole snapshot are left out");
        } else if (is_in_step) {
            input_error(in, "expected a snapshot, not '%.*s'", SPAN_QUOTE(line));
            is_in_step = false;
        }
    }
    if (ends_in_rule && is_in_step)
        cut_off(&reader, "at the start of a snapshot", "");
    end_profile(&reader);
    free(reader.parents);
}

void read_raw(struct input *in, void *request)
{
    read_massif(in, request, false);
}
