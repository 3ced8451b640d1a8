/*
 * A line is its number, then for every eight counts a byte that marks those other than 0, and
 * those. Each number is a varint, in which a negative one is long.
 */
#include "cg-sort/line_list.h"

#include "collections/sort.h"
#include "collections/tally.h"

enum { MORE = 0x80, VARINT_BITS = 7, LONGEST_VARINT = 10, MARKS = 8, LEAST_TO_MERGE = 2048 };

static inline char *pack_number(char *at, uint64_t number)
{
    for (; number >= MORE; number >>= VARINT_BITS)
        *at++ = (char)(number | MORE);
    *at = (char)number;
    return at + 1;
}

static inline uint64_t unpack_number(const char **at)
{
    uint64_t number = 0;

    for (unsigned shift = 0;; shift += VARINT_BITS) {
        const unsigned char byte = (unsigned char)*(*at)++;

        number |= (uint64_t)(byte & ~MORE) << shift;
        if (byte < MORE)
            return number;
    }
}

static void pack_line(struct line_list *list, uint32_t line, const int64_t *counts, size_t width)
{
    char *at = pack_number(buffer_reserve(&list->bytes, (width + 1) * (LONGEST_VARINT + 1)), line);

    for (size_t first = 0; first < width; first += MARKS) {
        unsigned marks = 0;

        for (size_t i = first + MARKS < width ? first + MARKS : width; i-- > first;)
            marks = 2 * marks + (counts[i] != 0);
        for (*at++ = (char)marks; marks; marks &= marks - 1)
            at = pack_number(at, (uint64_t)counts[first + (size_t)__builtin_ctz(marks)]);
    }
    list->needs_merging |= list->bytes.size && line <= list->last;
    list->last = line;
    list->bytes.size = (size_t)(at - list->bytes.data);
}

void line_cursor_advance(struct line_cursor *cursor)
{
    const char *at = cursor->rest.data;

    if (!(cursor->has_line = cursor->rest.size != 0))
        return;
    cursor->line = (uint32_t)unpack_number(&at);
    memset(cursor->counts, 0, cursor->width * sizeof *cursor->counts);
    for (size_t first = 0; first < cursor->width; first += MARKS)
        for (unsigned marks = (unsigned char)*at++; marks; marks &= marks - 1)
            cursor->counts[first + (size_t)__builtin_ctz(marks)] = (int64_t)unpack_number(&at);
    cursor->rest = span_between(at, span_end(cursor->rest));
}

static void start(struct line_cursor *cursor, struct span bytes, size_t width)
{
    cursor->rest = bytes;
    cursor->width = width;
    line_cursor_advance(cursor);
}

void line_cursor_open(struct line_cursor *cursor, const struct line_lists *lists, uint32_t id)
{
    start(cursor, id < lists->count ? buffer_span(&lists->items[id].bytes) : SPAN(""),
          lists->width);
}

/* `combine` takes each line's counts to a sum that starts at 0. */
static bool rewrite(struct line_list *list, size_t width,
                    bool (*combine)(int64_t *sums, const int64_t *counts, size_t width))
{
    struct tally sums = {.width = width};
    struct line_cursor at;
    uint32_t entry = 0, last = 0;
    bool fits = true;

    for (start(&at, buffer_span(&list->bytes), width); at.has_line; line_cursor_advance(&at)) {
        if (at.line != last || !tally_size(&sums))
            entry = tally_entry(&sums, KEY(at.line));
        last = at.line;
        fits &= combine(tally_counts(&sums, entry), at.counts, width);
    }

    struct sort_key *order = ecalloc(tally_size(&sums), sizeof *order);

    for (entry = 0; entry < tally_size(&sums); entry++) {
        tally_key(&sums, entry, &last);
        order[entry] = (struct sort_key){.major = last, .item = entry};
    }
    sort_keys(order, tally_size(&sums));
    list->bytes.size = 0;
    list->needs_merging = false;
    for (size_t i = 0; i < tally_size(&sums); i++)
        pack_line(list, (uint32_t)order[i].major, tally_counts(&sums, order[i].item), width);
    list->merged_size = list->bytes.size;
    free(order);
    tally_free(&sums);
    return fits;
}

static struct line_list *list_of(struct line_lists *lists, uint32_t id)
{
    RESERVE(lists->items, lists->capacity, (size_t)id + 1);
    while (lists->count <= id)
        lists->items[lists->count++] = (struct line_list){0};
    return &lists->items[id];
}

static bool merge_if_doubled(struct line_list *list, size_t width)
{
    return !list->needs_merging || list->bytes.size < 2 * list->merged_size + LEAST_TO_MERGE ||
           rewrite(list, width, counts_add);
}

bool lines_add(struct line_lists *lists, uint32_t id, uint32_t line, const int64_t *counts)
{
    struct line_list *list = list_of(lists, id);

    pack_line(list, line, counts, lists->width);
    return merge_if_doubled(list, lists->width);
}

bool lines_add_list(struct line_lists *lists, uint32_t id, const struct line_list *other)
{
    struct line_list *list = list_of(lists, id);
    const char *first = other->bytes.data;

    if (!other->bytes.size)
        return true;
    list->needs_merging |=
        other->needs_merging || (list->bytes.size && unpack_number(&first) <= list->last);
    list->last = other->last;
    put_span(&list->bytes, buffer_span(&other->bytes));
    return merge_if_doubled(list, lists->width);
}

bool lines_merge(struct line_lists *lists)
{
    bool fits = true;

    for (size_t id = 0; id < lists->count; id++)
        if (lists->items[id].needs_merging)
            fits &= rewrite(&lists->items[id], lists->width, counts_add);
    return fits;
}

bool lines_negate(struct line_lists *lists)
{
    bool fits = true;

    for (size_t id = 0; id < lists->count; id++)
        fits &= rewrite(&lists->items[id], lists->width, counts_subtract);
    return fits;
}

void lines_clear(struct line_lists *lists)
{
    for (size_t id = 0; id < lists->count; id++) {
        lists->items[id] = (struct line_list){.bytes = lists->items[id].bytes};
        lists->items[id].bytes.size = 0;
    }
}

void lines_free(struct line_lists *lists)
{
    for (size_t id = 0; id < lists->count; id++)
        buffer_free(&lists->items[id].bytes);
    free(lists->items);
    *lists = (struct line_lists){.width = lists->width};
}
