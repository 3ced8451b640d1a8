#include "asm-hot/code/block.h"

#include "asm-hot/scope.h"
#include "paste/clean.h"
#include "text/lex.h"

/* The lines of a block that are not blank. */
struct block_outline {
    struct span *lines;
    size_t count, capacity;
    size_t first, end; /* those to list */
};

/* A line that repeats an address before a comment is none. Leaves what follows the address. */
static bool lex_instruction(struct span *line, uint64_t *address)
{
    if (!lex_code_address(line, address))
        return false;
    lex_blanks(line);
    return line->size && lex_peek(*line) != ';';
}

bool block_measure(struct block *block)
{
    struct span text = buffer_span(&block->text), line;

    do {
        if (!lex_line(&text, &line))
            return false;
    } while (!lex_instruction(&line, &block->first));
    for (const char *cut; (cut = span_find_last_byte(text, '\n')) || text.size;) {
        line = cut ? span_between(cut + 1, span_end(text)) : text;
        text.size -= line.size + (cut != NULL);
        if (lex_instruction(&line, &block->last) && block->last >= block->first)
            return true;
    }
    block->last = block->first;
    return true;
}

/* How many blocks end below the address. */
static size_t count_below(const struct blocks *blocks, uint64_t address)
{
    size_t low = 0;

    for (size_t high = blocks->count; low < high;) {
        const size_t middle = low + (high - low) / 2;

        if (blocks->items[middle].last < address)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

void blocks_add(struct blocks *blocks, struct block *block)
{
    const size_t place = count_below(blocks, block->first);
    size_t next = place;

    for (; next < blocks->count && blocks->items[next].first <= block->last; next++)
        buffer_free(&blocks->items[next].text);
    RESERVE(blocks->items, blocks->capacity, blocks->count + 1);
    memmove(&blocks->items[place + 1], &blocks->items[next],
            (blocks->count - next) * sizeof *block);
    blocks->count = place + 1 + (blocks->count - next);
    blocks->items[place] = *block;
    block->text = (struct buffer){0};
}

const struct block *blocks_find(const struct blocks *blocks, uint64_t start, uint64_t end)
{
    const size_t place = count_below(blocks, start);

    return place < blocks->count && blocks->items[place].first <= end ? &blocks->items[place]
                                                                      : NULL;
}

void blocks_free(struct blocks *blocks)
{
    for (size_t i = 0; i < blocks->count; i++)
        buffer_free(&blocks->items[i].text);
    free(blocks->items);
}

static bool takes_margin(const struct block *block, struct span line)
{
    return !block->is_native || lex_peek(line) != ';';
}

/* JMH counts the lower margin from the instruction before the last, and can lose the last by it. */
static struct block_outline make_outline(const struct block *block, uint64_t start, uint64_t end,
                                         uint64_t margin)
{
    struct block_outline outline = {0};
    size_t top = 0, before_last = 0, last = 0;
    bool has_top = false;

    for (struct span text = buffer_span(&block->text), line; lex_line(&text, &line);) {
        struct span rest = line = span_trim(line);
        uint64_t address;

        if (line.size == 0)
            continue;
        if (lex_instruction(&rest, &address) && address <= end) {
            top = has_top ? top : outline.count;
            has_top |= address >= start;
            before_last = address < end ? outline.count + 1 : before_last;
            last = outline.count + 1;
        }
        RESERVE(outline.lines, outline.capacity, outline.count + 1);
        outline.lines[outline.count++] = line;
    }
    outline.first = top;
    for (uint64_t left = margin; left && outline.first;)
        left -= takes_margin(block, outline.lines[--outline.first]);
    outline.end = before_last;
    for (uint64_t taken = 0; taken <= margin && outline.end < outline.count;)
        taken += takes_margin(block, outline.lines[outline.end++]);
    outline.end = outline.end > last ? outline.end : last;
    return outline;
}

static void add_line(struct asm_profile *profile, struct span line)
{
    uint64_t address;

    if (lex_instruction(&line, &address)) {
        const struct instruction_text text = instruction_split(line);
        struct line *added = asm_add_instruction(profile, &text);

        added->place_type = PLACE_ADDRESS;
        added->place = address;
    } else if (line.size) {
        asm_add_note(profile, lex_peek(line) == ';' ? LINE_COMMENT : LINE_REMARK, line);
    }
}

/* Whether the last instruction of the listing has a frame so far. */
static bool ends_with_frame(const struct asm_profile *profile)
{
    struct scope_frame frame;

    for (size_t i = profile->line_count; i-- > asm_last_region(profile)->first;) {
        if (frame_find(asm_text(profile, profile->lines[i].comment), &frame))
            return true;
        if (profile->lines[i].type == LINE_INSTRUCTION)
            break;
    }
    return false;
}

/* The last instructions belong to the next scope below, which the margin may have cut off. */
static void complete_scope(struct asm_profile *profile, const struct block_outline *outline,
                           struct buffer *scratch)
{
    bool has_frame = ends_with_frame(profile);

    for (size_t i = outline->end; i < outline->count; i++) {
        struct span line = clean_text(outline->lines[i], true, scratch);
        struct scope_frame frame;
        uint64_t address;

        if (lex_instruction(&line, &address) && has_frame)
            return;
        if (frame_find(line, &frame)) {
            asm_add_note(profile, LINE_COMMENT,
                         span_between(span_find_byte(line, ';'), span_end(line)));
            has_frame = true;
        }
    }
}

void block_list(const struct block *block, struct asm_profile *profile, uint64_t start,
                uint64_t end, uint64_t margin)
{
    const struct block_outline outline = make_outline(block, start, end, margin);
    struct buffer scratch = {0};

    for (size_t i = outline.first; i < outline.end; i++)
        add_line(profile, clean_text(outline.lines[i], true, &scratch));
    complete_scope(profile, &outline, &scratch);
    buffer_free(&scratch);
    free(outline.lines);
}
