/* JMH's perfasm reports, and those of its kin: whole logs, pastes and bare fragments. */
#include "asm-hot/perfasm/reader.h"

#include "asm-hot/readers.h"
#include "asm-hot/resolve.h"
#include "text/lex.h"

#include <inttypes.h>

#define ORIGIN "perfasm"

void begin_content(struct perfasm_reader *reader)
{
    if (!reader->has_begun)
        reader->is_wanted = input_begin_report(reader->in);
    reader->has_begun = reader->has_report = true;
}

static void check_listing(struct perfasm_reader *reader, const struct region *region)
{
    const struct asm_profile *profile = &reader->profile;
    double slack;
    const double listed = listed_share(profile, region, &slack);

    for (size_t i = region->first; i < region->end; i++) {
        const struct span remark = asm_text(profile, profile->lines[i].comment);

        if (!is_listing_notice(remark))
            continue;
        if (span_find(remark, "too big") && reader->request->needs_listings)
            input_note(reader->in, 0, "region %" PRId64 " was too big for JMH to list",
                       region->number);
        return;
    }
    if (region->total && listed + slack < region->total[0] && reader->request->needs_listings)
        input_loss(reader->in, 0, "region %" PRId64 " has %.2f%%, but its listing only %.2f%%",
                   region->number, region->total[0], listed);
    else if (!region->total)
        input_loss(reader->in, 0, "region %" PRId64 " is an excerpt, without its total",
                   region->number);
}

void close_section(struct perfasm_reader *reader)
{
    const struct asm_profile *profile = &reader->profile;

    if (reader->section == IN_TITLE && reader->title.size)
        asm_last_region(profile)->label =
            label_from_title(&reader->profile, span_trim(buffer_span(&reader->title)));
    if (reader->section == IN_TABLE)
        abandon_table(reader);
    reader->title.size = 0;
    reader->section = IN_NOTHING;
}

/* The table of regions alone may be all that was meant to be shown, but not after listings. */
static bool lacks_tables(const struct perfasm_reader *reader)
{
    return !reader->profile.entry_count ||
           (reader->profile.region_count && reader->table == TABLE_REGIONS);
}

void perfasm_end_report(struct perfasm_reader *reader)
{
    struct asm_profile *profile = &reader->profile;

    close_section(reader);
    if (reader->has_begun && reader->is_wanted &&
        columns_place(&reader->columns, profile, reader->parsed.unit, reader->in)) {
        for (size_t i = 0; i < profile->region_count; i++)
            check_listing(reader, &profile->regions[i]);
        if (lacks_tables(reader) && !profile->is_local && !reader->in->loss &&
            (reader->request->compares_regions || !reader->request->needs_listings))
            input_loss(reader->in, 0, "the report ends before its tables");
        profile->source = reader->in->source;
        profile->benchmark = asm_add_text(profile, buffer_span(&reader->benchmark));
        profile->parameters = asm_add_text(profile, buffer_span(&reader->parameters));
        if (profile->is_local) /* its tables follow from its listings */
            profile->entry_count = 0;
        asm_finish(profile, reader->request);
    }
    asm_close(profile);
    asm_open(profile, ORIGIN);
    columns_free(&reader->columns);
    reader->has_begun = reader->is_oldest_layout = false;
    reader->stage = KIND_OTHER;
    reader->parsed.unit = UNIT_PERCENT;
}

void perfasm_advance(struct perfasm_reader *reader, enum perfasm_line_kind stage, bool may_repeat)
{
    if (stage < reader->stage || (stage == reader->stage && !may_repeat))
        perfasm_end_report(reader);
    reader->stage = stage;
}

/* `number` is UNKNOWN for a fragment. */
static void open_region(struct perfasm_reader *reader, int64_t number)
{
    struct asm_profile *profile = &reader->profile;

    close_section(reader);
    perfasm_advance(reader, KIND_REGION,
                    number == UNKNOWN || !profile->region_count ||
                        number > asm_last_region(profile)->number);
    begin_content(reader);

    struct region *region = asm_add_region(profile);

    region->number = number == UNKNOWN ? region->number : number;
    reader->section = number == UNKNOWN ? IN_FRAGMENT : IN_TITLE;
    reader->last_address = 0;
}

static void end_title(struct perfasm_reader *reader)
{
    if (reader->section == IN_TITLE) {
        close_section(reader);
        reader->section = IN_LISTING;
    }
}

void keep_values(struct perfasm_reader *reader, const struct paste_line *line, enum owner owner,
                 size_t index)
{
    columns_add(&reader->columns, &reader->parsed, line->indent, reader->in->line, owner, index);
}

/* After other text, code from far away is another excerpt. */
static bool starts_fragment(const struct perfasm_reader *reader)
{
    enum { NEAR = 4096, FAR = 1 << 20 };
    const uint64_t step = reader->parsed.place - reader->last_address;

    if (!is_listing(reader->section))
        return true;
    if (!reader->is_interrupted || !reader->last_address ||
        reader->parsed.place_type != PLACE_ADDRESS)
        return false;
    return reader->section == IN_FRAGMENT ? step - 1 >= NEAR : step > FAR && 0 - step > FAR;
}

static void take_instruction(struct perfasm_reader *reader, const struct paste_line *line)
{
    const struct instruction_text text = instruction_split(reader->parsed.rest);

    if (starts_fragment(reader))
        open_region(reader, UNKNOWN);

    struct line *added = asm_add_instruction(&reader->profile, &text);

    added->place_type = reader->parsed.place_type;
    added->place = reader->last_address = reader->parsed.place;
    reader->is_interrupted = false;
    keep_values(reader, line, OWNER_LINE, reader->profile.line_count - 1);
    if (text.code.size == 0)
        input_loss(reader->in, reader->in->line, "an address has lost its instruction");
    if (text.is_bytes)
        input_note(reader->in, reader->in->line, "code is not disassembled: the JVM lacked hsdis");
}

static void take_region_total(struct perfasm_reader *reader, const struct paste_line *line)
{
    if (!is_listing(reader->section))
        open_region(reader, reader->parsed.number);
    asm_last_region(&reader->profile)->number = reader->parsed.number;
    keep_values(reader, line, OWNER_REGION, reader->profile.region_count - 1);
    close_section(reader);
}

/* A title may have been wrapped, and the dots above it too. */
static bool extend_title(struct buffer *title, const struct paste_line *line)
{
    struct span text = line->body;
    const char first = lex_peek(text);
    const char *blank = span_find_last_byte(buffer_span(title), ' ');

    if (lex_run(&text, ".").size == line->body.size)
        return title->size == 0;
    if (title->size &&
        (first == '<' || first == '[' || first == '#' || line->indent >= NARROWEST_CELL))
        return false;
    if (!blank || first == '(' || span_ends(buffer_span(title), ",") ||
        span_between(blank, span_end(buffer_span(title))).size <= NARROWEST_WRAP)
        put_char(title, ' ');
    put_span(title, line->body);
    return true;
}

/* In a region with a heading, this is the log's own text: labels, parameters, stub names. */
static void take_other(struct perfasm_reader *reader, const struct paste_line *line)
{
    const bool is_heading_rest = reader->rank == 0 && span_starts(line->body, "....");
    struct span text = line->body;

    if (reader->section == IN_TITLE && extend_title(&reader->title, line))
        return;
    end_title(reader);
    reader->is_interrupted = true;
    lex_gutter(&text);
    if (line->is_elision && is_listing(reader->section)) {
        asm_add_note(&reader->profile, LINE_GAP, SPAN("..."));
        input_loss(reader->in, reader->in->line, "lines of a listing were left out");
    } else if (line->is_elision && reader->section == IN_TABLE && !is_heading_rest) {
        reader->rank = UNKNOWN;
        input_loss(reader->in, reader->in->line, "rows of a table were left out");
    } else if (line->is_like_row || (reader->section != IN_NOTHING && is_digit(lex_peek(text)) &&
                                     span_find(text, "% "))) {
        paste_lose_row(reader->in, line->body);
    } else if (reader->section == IN_LISTING && text.size) {
        asm_add_note(&reader->profile, LINE_REMARK, text);
    }
}

static void take_line(void *context, const struct paste_line *line)
{
    struct perfasm_reader *reader = context;
    const struct perfasm_line *parsed = &reader->parsed;

    int kind = line->kind;

    /* showCounts, in an excerpt that has lost the line which says so. */
    if (kind == KIND_COUNTED && reader->columns.reading_count == 0) {
        if (!is_listing(reader->section) && reader->section != IN_TITLE)
            open_region(reader, UNKNOWN);
        reader->parsed.unit = UNIT_PER_CALL;
        kind = classify_perfasm(line->body, &reader->parsed);
    }
    if (kind != KIND_OTHER && (kind != KIND_DOTS || reader->title.size))
        end_title(reader);
    switch (kind) {
    case KIND_COUNTED:
        paste_lose_row(reader->in, line->body);
        break;
    case KIND_OTHER:
        take_other(reader, line);
        break;
    case KIND_REGION:
        open_region(reader, parsed->number);
        break;
    case KIND_TABLE:
        open_table(reader, (enum table_name)parsed->number);
        break;
    case KIND_LOCAL:
        if (is_listing(reader->section)) {
            reader->profile.is_local = true;
            asm_last_region(&reader->profile)->samples = parsed->number;
        }
        break;
    case KIND_INSTRUCTION:
        take_instruction(reader, line);
        break;
    case KIND_COMMENT:
        if (is_listing(reader->section))
            asm_add_note(&reader->profile, LINE_COMMENT, parsed->rest);
        break;
    case KIND_REGION_TOTAL:
        take_region_total(reader, line);
        break;
    case KIND_SHARES:
    case KIND_ROW:
        perfasm_take_row(reader, line);
        break;
    case KIND_DOTS:
    case KIND_GUTTER:
        break;
    default:
        perfasm_take_head(reader, (enum perfasm_line_kind)line->kind);
    }
}

static bool is_whole(int kind, const void *parsed)
{
    return kind == KIND_SHARES &&
           span_starts(((const struct perfasm_line *)parsed)->rest, "<totals>");
}

void read_perfasm(struct input *in, void *request)
{
    static const struct joining joining = {
        {classify_perfasm, .rows = KINDS_FROM(KIND_COMMENT), .spaced = KINDS_FROM(KIND_COMMENT),
         .weak = KIND_BIT(KIND_DOTS) | KIND_BIT(KIND_GUTTER) | KIND_BIT(KIND_COUNTED) |
                 KIND_BIT(KIND_COMMENT) | KIND_BIT(KIND_SHARES)},
        perfasm_continues,
        take_line,
        is_whole};
    struct perfasm_reader reader = {.in = in, .request = request};

    asm_open(&reader.profile, ORIGIN);
    read_joined(in, &joining, &reader.parsed, &reader);
    perfasm_end_report(&reader);
    if (!reader.has_report)
        input_error(in, "the report holds no listing and no table");
    asm_close(&reader.profile);
    buffer_free(&reader.benchmark);
    buffer_free(&reader.parameters);
    buffer_free(&reader.title);
}
