/* JMH's perfasm reports, and those of its kin: whole logs, pastes and bare fragments. */
#include "readers.h"

#include "columns.h"
#include "finish.h"
#include "joining.h"
#include "label.h"
#include "text/lex.h"

#include <inttypes.h>

#define ORIGIN "perfasm"

enum section { IN_NOTHING, IN_TITLE, IN_LISTING, IN_FRAGMENT, IN_TABLE };

struct perfasm_reader {
    struct input *in;
    const struct consumer *consumer;
    struct parsed_line parsed;
    uint64_t line;
    struct buffer benchmark, parameters; /* the latest, which several reports may share */
    bool has_report;

    struct profile profile;
    struct columns columns;
    bool has_begun, is_wanted, is_oldest_layout;
    enum kind stage; /* how far the report has got */
    enum section section;
    enum table_name table; /* TABLE_COUNT if its heading is missing */
    int64_t rank;
    struct buffer title;
    uint64_t last_address;
    bool is_interrupted; /* other text came after the last instruction */
};

static void begin_content(struct perfasm_reader *reader)
{
    if (!reader->has_begun)
        reader->is_wanted = input_begin_report(reader->in);
    reader->has_begun = reader->has_report = true;
}

static void check_listing(struct perfasm_reader *reader, const struct region *region)
{
    const struct profile *profile = &reader->profile;
    double slack;
    const double listed = listed_share(profile, region, &slack);

    for (size_t i = region->first; i < region->end; i++) {
        const struct span remark = profile_text(profile, profile->lines[i].comment);

        if (!is_listing_notice(remark))
            continue;
        if (span_find(remark, "too big"))
            input_note(reader->in, 0, "region %" PRId64 " was too big for JMH to list",
                       region->number);
        return;
    }
    if (region->total && listed + slack < region->total[0])
        input_note(reader->in, 0, "region %" PRId64 " has %.2f%%, but its listing only %.2f%%",
                   region->number, region->total[0], listed);
    else if (!region->total)
        input_note(reader->in, 0, "region %" PRId64 " is an excerpt, without its total",
                   region->number);
}

/* Rows that had no heading turn out to be of this table. */
static void settle_table(struct perfasm_reader *reader, enum table_name table)
{
    struct profile *profile = &reader->profile;

    if (reader->section != IN_TABLE || reader->table != TABLE_COUNT)
        return;
    for (size_t i = profile->entry_count; i-- && profile->entries[i].table == TABLE_COUNT;)
        profile->entries[i].table = table;
    reader->table = table;
    input_note(reader->in, reader->line, "the top of a table is missing");
}

static void close_section(struct perfasm_reader *reader)
{
    const struct profile *profile = &reader->profile;

    if (reader->section == IN_TITLE && reader->title.size)
        profile_last_region(profile)->label =
            label_from_title(&reader->profile, span_trim(buffer_span(&reader->title)));
    if (reader->section == IN_TABLE && reader->table == TABLE_COUNT) {
        const struct label *last = &profile->entries[profile->entry_count - 1].label;
        const bool is_region =
            last->has_range || span_ends(profile_text(profile, last->title), " bytes)");

        settle_table(reader, is_region ? TABLE_REGIONS : TABLE_METHODS);
    }
    if (reader->section == IN_TABLE)
        input_note(reader->in, reader->line, "the end of a table is missing");
    reader->title.size = 0;
    reader->section = IN_NOTHING;
}

static void end_report(struct perfasm_reader *reader)
{
    struct profile *profile = &reader->profile;

    close_section(reader);
    if (reader->has_begun && reader->is_wanted &&
        columns_place(&reader->columns, profile, reader->parsed.unit, reader->in)) {
        for (size_t i = 0; i < profile->region_count && reader->consumer->needs_listings; i++)
            check_listing(reader, &profile->regions[i]);
        profile->source = reader->in->source;
        profile->benchmark = profile_add_text(profile, buffer_span(&reader->benchmark));
        profile->parameters = profile_add_text(profile, buffer_span(&reader->parameters));
        if (profile->is_local) /* its tables follow from its listings */
            profile->entry_count = 0;
        profile_finish(profile, reader->consumer);
    }
    profile_close(profile);
    profile_open(profile, ORIGIN);
    columns_free(&reader->columns);
    reader->has_begun = reader->is_oldest_layout = false;
    reader->stage = KIND_OTHER;
    reader->parsed.unit = UNIT_PERCENT;
}

/* A part that comes before the last one, or again, is the next report's. */
static void advance(struct perfasm_reader *reader, enum kind stage, bool may_repeat)
{
    if (stage < reader->stage || (stage == reader->stage && !may_repeat))
        end_report(reader);
    reader->stage = stage;
}

static uint32_t add_figure(struct profile *profile, struct span text)
{
    const struct span figure = lex_run(&text, "0123456789.,");
    struct buffer pointed = {0};

    for (size_t i = 0; i < figure.size; i++)
        put_char(&pointed, (char)(figure.data[i] == ',' ? '.' : figure.data[i]));

    const uint32_t id = profile_add_text(profile, buffer_span(&pointed));

    buffer_free(&pointed);
    return id;
}

/* "NAME:asm": with a middle dot or not; the oldest have no name. */
static void take_result(struct perfasm_reader *reader, struct span text)
{
    if (!span_ends(text, "asm\":") || !lex_char(&text, '"'))
        return;
    advance(reader, KIND_RESULT, false);

    const char *colon = span_find_last_byte(span_take(text, text.size - 1), ':');
    const struct span name = colon ? span_between(text.data, colon) : SPAN("");

    if (colon && !span_equal(name, buffer_span(&reader->benchmark))) {
        buffer_set(&reader->benchmark, name);
        reader->parameters.size = 0;
    }
}

/* "cycles (5058 events)" */
static void take_column(struct perfasm_reader *reader, int64_t number, struct span text)
{
    struct profile *profile = &reader->profile;
    const struct span name = lex_word(&text);
    int64_t count = UNKNOWN;

    advance(reader, KIND_COLUMN, (uint64_t)number > profile->event_count);
    if (lex_keywords(&text, "("))
        lex_count(&text, &count);
    if (number > LIMIT_EVENTS) {
        if (!reader->in->has_errors)
            input_error(reader->in, BEYOND_EVENT_LIMIT);
        return;
    }
    while ((int64_t)profile->event_count + 1 < number)
        profile_add_event(profile, SPAN(""), UNKNOWN);
    profile_add_event(profile, name, count);
}

static void take_threshold(struct perfasm_reader *reader, struct span text)
{
    struct profile *profile = &reader->profile;

    advance(reader, KIND_THRESHOLD, true);
    profile->threshold = add_figure(profile, text);
    lex_until(&text, '"');
    if (profile->event_count == 0 && text.size)
        profile_add_event(profile, lex_until(&text, '"'), UNKNOWN);
}

static void take_head(struct perfasm_reader *reader, enum kind kind)
{
    const struct span text = reader->parsed.rest;
    struct profile *profile = &reader->profile;

    if (kind == KIND_BENCHMARK || kind == KIND_PARAMETERS) {
        end_report(reader);
        reader->parameters.size = 0;
        buffer_set(kind == KIND_BENCHMARK ? &reader->benchmark : &reader->parameters, text);
    } else if (kind == KIND_RESULT) {
        take_result(reader, text);
    } else if (kind == KIND_COLUMN) {
        take_column(reader, reader->parsed.number, text);
    } else if (kind == KIND_THRESHOLD) {
        take_threshold(reader, text);
    } else {
        advance(reader, kind, false);
        if (kind == KIND_UNIT)
            reader->parsed.unit = (enum unit)reader->parsed.number;
        else if (kind == KIND_SKIPPED)
            profile->skipped_seconds = add_figure(profile, text);
        else
            profile->address_lines = add_figure(profile, text);
    }
}

/* `number` is UNKNOWN for a fragment. */
static void open_region(struct perfasm_reader *reader, int64_t number)
{
    struct profile *profile = &reader->profile;

    close_section(reader);
    advance(reader, KIND_REGION,
            number == UNKNOWN || !profile->region_count ||
                number > profile_last_region(profile)->number);
    begin_content(reader);

    struct region *region = profile_add_region(profile);

    region->number = number == UNKNOWN ? region->number : number;
    reader->section = number == UNKNOWN ? IN_FRAGMENT : IN_TITLE;
    reader->last_address = 0;
}

static bool is_listing(enum section section)
{
    return section == IN_LISTING || section == IN_FRAGMENT;
}

static void end_title(struct perfasm_reader *reader)
{
    if (reader->section == IN_TITLE) {
        close_section(reader);
        reader->section = IN_LISTING;
    }
}

static void keep_values(struct perfasm_reader *reader, const struct paste_line *line,
                        enum owner owner, size_t index)
{
    columns_add(&reader->columns, &reader->parsed, line->indent, reader->line, owner, index);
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

    struct line *added = profile_add_instruction(&reader->profile, &text);

    added->place_type = reader->parsed.place_type;
    added->place = reader->last_address = reader->parsed.place;
    reader->is_interrupted = false;
    keep_values(reader, line, OWNER_LINE, reader->profile.line_count - 1);
    if (text.is_bytes)
        input_note(reader->in, reader->line, "code is not disassembled: the JVM lacked hsdis");
}

static void take_region_total(struct perfasm_reader *reader, const struct paste_line *line)
{
    if (!is_listing(reader->section))
        open_region(reader, reader->parsed.number);
    profile_last_region(&reader->profile)->number = reader->parsed.number;
    keep_values(reader, line, OWNER_REGION, reader->profile.region_count - 1);
    close_section(reader);
}

static void open_table(struct perfasm_reader *reader, enum table_name table)
{
    if (table > TABLE_REGIONS && table < TABLE_COUNT)
        settle_table(reader, table - 1);
    close_section(reader);
    advance(reader, KIND_TABLE, table > reader->table || table == TABLE_COUNT);
    begin_content(reader);
    reader->section = IN_TABLE;
    reader->table = table;
    reader->rank = table == TABLE_COUNT ? UNKNOWN : 0;
}

static void take_entry(struct perfasm_reader *reader, const struct paste_line *line)
{
    struct profile *profile = &reader->profile;
    struct span text = reader->parsed.rest;
    const bool is_others = span_starts(text, "<...other");

    if (is_others)
        settle_table(reader, span_find(text, "regions") ? TABLE_REGIONS : TABLE_METHODS);
    else if (span_is(text, "<totals>"))
        settle_table(reader, TABLE_SOURCES);

    struct entry *entry = profile_add_entry(profile, reader->table);

    keep_values(reader, line, OWNER_ENTRY, profile->entry_count - 1);
    if (is_others || span_is(text, "<totals>")) {
        entry->type = is_others ? ENTRY_OTHERS : ENTRY_TOTALS;
        entry->label =
            (struct label){.title = profile_add_text(profile, text), .title_is_all = true};
        reader->section = is_others ? IN_TABLE : IN_NOTHING;
    } else if (reader->table == TABLE_SOURCES) {
        entry->label.compiler = profile_add_text(profile, text);
    } else {
        entry->label = label_from_row(profile, text, reader->is_oldest_layout);
        entry->rank = reader->rank == UNKNOWN ? UNKNOWN : ++reader->rank;
        reader->is_oldest_layout |= entry->label.has_range;
    }
}

static bool looks_like_entry(struct span text)
{
    return span_find(text, ", version ") || span_starts(text, "[0x") || span_ends(text, " bytes)");
}

static void take_row(struct perfasm_reader *reader, const struct paste_line *line)
{
    if (reader->section != IN_TABLE && looks_like_entry(reader->parsed.rest))
        open_table(reader, TABLE_COUNT);
    if (reader->section == IN_TABLE)
        take_entry(reader, line);
    else if (is_listing(reader->section))
        input_note(reader->in, reader->line, "a line with a share but no address is left out");
}

/* In a region with a heading, this is the log's own text: labels, parameters, stub names. */
static void take_other(struct perfasm_reader *reader, const struct paste_line *line)
{
    struct span text = line->body;

    if (reader->section == IN_TITLE && text.size && !line->is_elision &&
        !(reader->title.size && (span_starts(text, "<") || span_starts(text, "[") ||
                                 span_starts(text, "#") || line->indent > 1))) {
        put_char(&reader->title, ' ');
        put_span(&reader->title, text);
        return;
    }
    if (reader->title.size || text.size)
        end_title(reader);
    reader->is_interrupted = true;
    lex_gutter(&text);
    if (line->is_elision && is_listing(reader->section)) {
        profile_add_note(&reader->profile, LINE_GAP, SPAN("..."));
        input_note(reader->in, reader->line, "lines of a listing were left out");
    } else if (line->is_elision && reader->section == IN_TABLE) {
        reader->rank = UNKNOWN;
        input_note(reader->in, reader->line, "rows of a table were left out");
    } else if (reader->section == IN_LISTING && text.size) {
        profile_add_note(&reader->profile, LINE_REMARK, text);
    }
}

static void take_line(void *context, const struct paste_line *line, uint64_t number)
{
    struct perfasm_reader *reader = context;
    const struct parsed_line *parsed = &reader->parsed;

    reader->line = number;
    if (line->kind != KIND_OTHER)
        end_title(reader);
    switch (line->kind) {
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
            profile_last_region(&reader->profile)->samples = parsed->number;
        }
        break;
    case KIND_INSTRUCTION:
        take_instruction(reader, line);
        break;
    case KIND_COMMENT:
        if (is_listing(reader->section))
            profile_add_note(&reader->profile, LINE_COMMENT, parsed->rest);
        break;
    case KIND_REGION_TOTAL:
        take_region_total(reader, line);
        break;
    case KIND_ROW:
        take_row(reader, line);
        break;
    case KIND_DOTS:
        break;
    default:
        take_head(reader, (enum kind)line->kind);
    }
}

/* The log's own lines are indented by the cells, unless blanks collapsed; then their looks tell. */
static bool continues(int kind, const struct paste_line *next)
{
    enum { CELL_WIDTH = 9 };
    static const char *const own_lines[] = {"[Verified",  "[Entry",   "[Constant", "[Stub",
                                            "[Exception", "[Deopt",   "# ",        "--",
                                            "- -",        "Decoding", "Compiled",  "Immutable"};
    struct span rest = next->body;

    if (kind == KIND_ROW || kind == KIND_RESULT || kind == KIND_BENCHMARK ||
        kind == KIND_PARAMETERS)
        return !span_starts(rest, "#");
    if ((kind != KIND_INSTRUCTION && kind != KIND_COMMENT) || next->indent >= CELL_WIDTH)
        return false;
    for (size_t i = 0; i < COUNT_OF(own_lines); i++)
        if (span_starts(rest, own_lines[i]))
            return false;
    lex_gutter(&rest);
    return rest.size == next->body.size && !span_find(rest, " [0x");
}

void read_perfasm(struct input *in, void *consumer)
{
    static const struct joining joining = {{.classify = classify_perfasm}, continues, take_line};
    struct perfasm_reader reader = {.in = in, .consumer = consumer};

    profile_open(&reader.profile, ORIGIN);
    read_joined(in, &joining, &reader.parsed, &reader);
    end_report(&reader);
    if (!reader.has_report)
        input_error(in, "the report holds no listing and no table");
    profile_close(&reader.profile);
    buffer_free(&reader.benchmark);
    buffer_free(&reader.parameters);
    buffer_free(&reader.title);
}
