#include "asm-hot/code/hotspot.h"

#include "asm-hot/code/heading.h"
#include "collections/tally.h"
#include "paste/clean.h"
#include "text/lex.h"

#include <inttypes.h>

/* No method is this long; text without any heading must not pile up. */
enum { LONGEST_BLOCK = 16 << 20 };

/* A thread of the JVM. The log switches between them, even in the middle of a line. */
struct log_writer {
    struct block block; /* what it has printed since the last heading */
    bool was_interrupted;
};

struct log_reader {
    struct jvm_code *code;
    struct asm_profile *profile;
    struct names writer_ids;
    struct log_writer *writers, *writer;
    size_t writer_capacity;

    struct heading heading;
    bool awaits_range;     /* the heading is a summary, whose range follows */
    bool has_elements;     /* summaries only repeat those */
    bool is_open;          /* the log has begun its <tty> and not closed it */
    struct tally versions; /* how often each method has been compiled */
    struct buffer cleaned;
};

static int64_t next_version(struct log_reader *reader)
{
    const uint32_t method = tally_entry(&reader->versions, buffer_span(&reader->heading.identity));

    return ++*tally_counts(&reader->versions, method);
}

static struct label make_label(struct log_reader *reader, int64_t version)
{
    struct asm_profile *profile = reader->profile;
    const struct heading *heading = &reader->heading;
    struct label label = {.compiler = asm_add_text(profile, buffer_span(&heading->compiler))};

    label.function = label.title =
        asm_add_text(profile, clean_text(buffer_span(&heading->function), true, &reader->cleaned));
    if (version)
        label.title =
            asm_add_format(profile, "%s, version %" PRId64 ", compile id %" PRId64,
                           asm_text(profile, label.function).data, version, heading->compile_id);
    return label;
}

static size_t first_site(const struct log_reader *reader, uint64_t address)
{
    const struct sampled_addresses *samples = reader->code->samples;

    return sites_lower_bound(samples->sites, samples->site_count, address);
}

static void claim(struct sample_site *site)
{
    site->space = 0;
    site->is_located = true;
}

/* Freed addresses are reused, and the last owner wins. */
static void apply_heading(struct log_reader *reader)
{
    const int64_t version = reader->heading.compile_id >= 0 ? next_version(reader) : 0;
    const size_t first = first_site(reader, reader->heading.start);
    const size_t end = first_site(reader, reader->heading.end);
    const struct label label = first < end ? make_label(reader, version) : (struct label){0};

    for (size_t i = first; i < end; i++) {
        reader->code->samples->sites[i].label = label;
        claim(&reader->code->samples->sites[i]);
    }
}

/* For code that no heading has covered. */
static bool find_own_name(struct log_reader *reader, const struct block *block)
{
    struct span text = buffer_span(&block->text), line;

    reader->awaits_range = false;
    while (lex_line(&text, &line))
        if (heading_from_comment(&reader->heading, clean_text(line, true, &reader->cleaned)))
            return true;
    return false;
}

/* Returns whether any of the block's sites may be hot. */
static bool claim_sites(struct log_reader *reader, const struct block *block)
{
    const struct sampled_addresses *samples = reader->code->samples;
    bool is_wanted = false, has_looked = false;
    struct label label = {0};

    for (size_t i = first_site(reader, block->first);
         i < samples->site_count && samples->sites[i].place <= block->last; i++) {
        struct sample_site *site = &samples->sites[i];

        if (!site->is_located && !has_looked && find_own_name(reader, block))
            label = make_label(reader, 0);
        has_looked |= !site->is_located;
        if (!site->is_located && label.function)
            site->label = label;
        claim(site);
        is_wanted |= reader->code->may_be_hot[i];
    }
    return is_wanted;
}

static void end_block(struct log_reader *reader, struct log_writer *writer)
{
    if (block_measure(&writer->block) && claim_sites(reader, &writer->block))
        blocks_add(&reader->code->blocks, &writer->block);
    writer->block.text.size = 0;
}

static void switch_writer(struct log_reader *reader, struct span id)
{
    const size_t known = reader->writer_ids.count;
    const uint32_t index = names_add(&reader->writer_ids, id);

    if (index == known) {
        RESERVE(reader->writers, reader->writer_capacity, known + 1);
        reader->writers[index] = (struct log_writer){0};
    }
    reader->writer = &reader->writers[index];
    reader->writer->was_interrupted = reader->writer->block.text.size != 0;
}

static bool is_rule(struct span line)
{
    return span_starts(line, "---") || span_starts(line, "- - ") || span_starts(line, "===");
}

/* "[Entry Point]", but not an operand such as "[rax]". */
static bool is_label(struct span line)
{
    return lex_char(&line, '[') && lex_peek(line) >= 'A' && lex_peek(line) <= 'Z';
}

/* Whether the line cannot be the rest of an instruction. */
static bool stands_alone(struct span line)
{
    struct span body = span_trim(line);
    uint64_t address;

    return body.size == 0 || body.data[0] == ';' || span_starts(body, "# ") || is_rule(line) ||
           is_label(line) || span_starts(line, "[/") || span_find(line, " [0x") ||
           span_starts(line, "Compiled method") || lex_code_address(&body, &address);
}

static void take_element(struct log_reader *reader, struct span line)
{
    if (span_starts(line, "<writer ")) {
        switch_writer(reader, line);
    } else if (span_starts(line, "<nmethod ")) {
        end_block(reader, reader->writer);
        reader->awaits_range = false;
        reader->has_elements = true;
        if (heading_from_element(&reader->heading, line))
            apply_heading(reader);
    } else if (span_starts(line, "<print_") || span_starts(line, "</print_")) {
        end_block(reader, reader->writer);
    } else if (span_is(line, "<tty>") || span_is(line, "</tty>")) {
        reader->is_open = span_is(line, "<tty>");
    }
}

/* A line at the left margin that is neither XML nor code. Most are the program's own output. */
static void take_text(struct log_reader *reader, struct span line)
{
    const bool is_summary = span_starts(line, "Compiled method (");

    if (!is_summary && !is_rule(line) && !span_starts(line, "Decoding ") &&
        !span_find(line, " [0x"))
        return;
    end_block(reader, reader->writer);
    if (is_summary) {
        reader->awaits_range =
            !reader->has_elements && heading_from_summary(&reader->heading, line);
    } else if (!is_rule(line)) {
        reader->awaits_range = false;
        if (heading_from_stub(&reader->heading, span_trim_end(line)))
            apply_heading(reader);
    }
}

static void keep(struct log_reader *reader, struct span lines)
{
    put_span(&reader->writer->block.text, lines);
    if (reader->writer->block.text.size > LONGEST_BLOCK)
        end_block(reader, reader->writer);
}

/* `whole` is the line with its LF. */
static void take_line(struct log_reader *reader, struct span whole)
{
    struct span rest = whole, line;
    struct log_writer *writer = reader->writer;

    lex_line(&rest, &line);
    if (lex_peek(line) == '<') {
        take_element(reader, line);
        return;
    }
    if (writer->was_interrupted && writer->block.text.size && !stands_alone(line)) {
        writer->block.text.size -= span_ends(buffer_span(&writer->block.text), "\r\n") ? 2 : 1;
        keep(reader, whole);
    } else if (reader->awaits_range && heading_add_range(&reader->heading, line)) {
        reader->awaits_range = false;
        apply_heading(reader);
    } else if (is_blank(lex_peek(line)) || is_label(line) || span_starts(line, "0x")) {
        keep(reader, whole);
    } else {
        take_text(reader, line);
    }
    writer->was_interrupted = false;
}

/* Nearly all lines are indented code and scopes, which are passed over in bulk. */
static uint64_t take_lines(struct log_reader *reader, struct span lines)
{
    const char *const end = span_end(lines);
    uint64_t count = 0;

    for (const char *next = lines.data; next < end;) {
        const char *const start = next;
        const bool is_plain =
            *start == ' ' && !reader->awaits_range && !reader->writer->was_interrupted;

        do {
            next = span_find_byte(span_between(next, end), '\n') + 1;
            count++;
        } while (is_plain && next < end && *next == ' ');
        if (is_plain)
            keep(reader, span_between(start, next));
        else
            take_line(reader, span_between(start, next));
    }
    return count;
}

void hotspot_read(struct input *in, struct jvm_code *code)
{
    struct log_reader reader = {
        .code = code, .profile = code->samples->profile, .versions.width = 1};

    switch_writer(&reader, SPAN(""));
    for (struct span lines; input_lines(in, &lines);)
        in->line += take_lines(&reader, lines);
    if (reader.is_open)
        input_error(in, "the log is cut off, so later code is missing");
    for (size_t i = 0; i < reader.writer_ids.count; i++) {
        end_block(&reader, &reader.writers[i]);
        buffer_free(&reader.writers[i].block.text);
    }
    free(reader.writers);
    tally_free(&reader.versions);
    names_free(&reader.writer_ids);
    heading_free(&reader.heading);
    buffer_free(&reader.cleaned);
}
