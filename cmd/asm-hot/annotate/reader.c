/* perf annotate's output. Each symbol is a region, and its shares add up to 100. */
#include "asm-hot/readers.h"

#include "asm-hot/annotate/grammar.h"
#include "asm-hot/resolve.h"
#include "paste/looks.h"
#include "perf/event.h"
#include "table/write/screen.h"
#include "text/lex.h"
#include "text/suffix.h"

#define ORIGIN "perf annotate"

struct annotate_reader {
    struct input *in;
    const struct asm_request *request;
    struct annotation parsed;
    bool has_report;

    struct asm_profile profile;
    struct buffer events; /* their names, each followed by a space */
    bool has_begun, is_wanted, has_shares;
    bool is_global; /* --percent-type made the shares those of the whole profile */

    /* The symbol being read, which becomes a region with its first instruction. */
    struct label label;
    int64_t samples;
    struct buffer title;
    bool is_open, awaits_title, has_addresses, has_source, has_code_column;
    /* A poster's text has come since a listing's last line, and since its last instruction. */
    bool is_interrupted, is_after_text, follows_blank;
    uint64_t address;   /* the last one seen, or 0 */
    size_t ipc_column;  /* where the shares end, if IPC follows them; else 0 */
    size_t margin;      /* the indentation of the line about the samples, which has none itself */
    size_t code_column; /* where --stdio2 starts its instructions; 0 if unknown */
};

/* -n and --show-total-period print counts. */
static void convert_counts(struct annotate_reader *reader, struct region *region)
{
    struct asm_profile *profile = &reader->profile;

    for (size_t event = 0; event <= profile->event_count; event++) {
        double total = 0;

        for (size_t i = region->first; i < region->end; i++)
            total += share_at(profile->lines[i].shares, event);
        if (event == 0 && reader->parsed.expected == MEASURE_SAMPLES && profile->event_count == 1 &&
            total < (double)region->samples)
            total = (double)region->samples;
        for (size_t i = region->first; i < region->end && total > 0; i++)
            if (profile->lines[i].shares)
                profile->lines[i].shares[event] *= 100 / total;
        if (event == 0 && region->samples == UNKNOWN && total < (double)INT64_MAX)
            region->samples = (int64_t)total;
    }
    profile->is_computed = true;
}

static void close_symbol(struct annotate_reader *reader)
{
    if (reader->is_open && reader->parsed.expected != MEASURE_PERCENT)
        convert_counts(reader, asm_last_region(&reader->profile));
    if (!reader->is_open && (reader->label.function || reader->samples > 0))
        input_loss(reader->in, reader->in->line, "a symbol's listing is missing above this line");
    reader->address = 0;
    reader->label = (struct label){0};
    reader->samples = UNKNOWN;
    reader->is_open = reader->has_addresses = reader->has_source = false;
    reader->code_column = 0;
    reader->has_code_column = false;
}

/* In a group, a symbol may have samples of the later events only. */
static bool has_any_share(const struct asm_profile *profile, const struct region *region)
{
    for (size_t i = region->first; i < region->end; i++)
        for (size_t event = 0; event < profile->event_count; event++)
            if (share_at(profile->lines[i].shares, event) > 0)
                return true;
    return false;
}

static void check_symbols(const struct annotate_reader *reader)
{
    const struct asm_profile *profile = &reader->profile;

    for (size_t i = 0; i < profile->region_count; i++) {
        double slack;
        const double listed = listed_share(profile, &profile->regions[i], &slack);

        if ((listed > 0 || !has_any_share(profile, &profile->regions[i])) &&
            profile->regions[i].samples && listed + slack < 100)
            input_loss(reader->in, 0, "the shares of symbol %zu add up to only %.2f%%", i + 1,
                       listed);
    }
}

static void add_events(struct annotate_reader *reader)
{
    struct span names = buffer_span(&reader->events);

    for (struct span name; (name = lex_word(&names)).size;)
        if (!asm_add_event(&reader->profile, name, UNKNOWN) && !reader->in->has_errors)
            input_error(reader->in, BEYOND_EVENT_LIMIT);
}

static void end_report(struct annotate_reader *reader)
{
    struct asm_profile *profile = &reader->profile;

    if (reader->has_begun && reader->is_wanted) {
        if (profile->event_count == 0)
            asm_add_event(profile, SPAN(""), UNKNOWN);
        profile->source = reader->in->source;
        profile->is_local = !reader->is_global || profile->is_computed;
        if (profile->is_local)
            check_symbols(reader);
        asm_finish(profile, reader->request);
    }
    asm_close(profile);
    asm_open(profile, ORIGIN);
    reader->has_begun = reader->has_shares = false;
}

/* "cycles:P", or "anon group { a, b }". Other events start another report. */
static void take_events(struct annotate_reader *reader, struct span text)
{
    struct buffer names = {0};

    if (span_find_byte(text, '{')) {
        lex_until(&text, '{');
        text = lex_until(&text, '}');
    }
    for (struct span word; (word = lex_word(&text)).size; put_char(&names, ' '))
        put_span(&names, plain_event_name(span_take(word, word.size - span_ends(word, ","))));
    if (!span_equal(buffer_span(&names), buffer_span(&reader->events))) {
        end_report(reader);
        buffer_set(&reader->events, buffer_span(&names));
        add_events(reader);
    }
    buffer_free(&names);
}

/* Cuts `text` at the last `mark`, and returns what followed that. */
static struct span cut_at_last(struct span *text, const char *mark)
{
    const char *found = span_find_last(*text, mark);
    const struct span tail = found ? span_between(found + strlen(mark), span_end(*text)) : SPAN("");

    *text = found ? span_between(text->data, found) : *text;
    return tail;
}

/* "OBJECT for EVENT (N samples, percent: local period)"; older versions stop sooner. */
static void take_head(struct annotate_reader *reader)
{
    struct buffer words = {0};

    put_single_spaced(&words, reader->parsed.rest);

    struct span text = buffer_span(&words);
    struct span count = span_find(text, " sample") ? cut_at_last(&text, " (") : SPAN("");

    close_symbol(reader);
    take_events(reader, cut_at_last(&text, " for "));
    lex_count(&count, &reader->samples);
    reader->is_global = span_find(count, "percent: global") != NULL;
    reader->label.compiler = asm_add_text(&reader->profile, base_name(text));
    reader->parsed.expected = reader->parsed.measure;
    reader->has_addresses = true;
    buffer_free(&words);
}

/* The count on this line is the whole profile's, and rounded. */
static void take_samples(struct annotate_reader *reader)
{
    struct span text = reader->parsed.rest;

    close_symbol(reader);
    lex_until(&text, '\'');
    take_events(reader, lex_until(&text, '\''));
    reader->is_global = span_find(text, "global") != NULL;
    reader->awaits_title = true;
    reader->title.size = 0;
}

static void name_symbol(struct annotate_reader *reader, struct span name)
{
    reader->label.function = reader->label.title = asm_add_text(&reader->profile, name);
}

/* "f() /path/object"; the terminal interface has no parentheses, and may add "[Percent: ...]". */
static void take_title(struct annotate_reader *reader, struct span text)
{
    cut_at_last(&text, " [Percent");

    const struct span object = cut_at_last(&text, span_ends(text, "]") ? " [" : " /");

    reader->label.compiler = asm_add_text(
        &reader->profile,
        object.size ? base_name(span_between(object.data - 1, span_end(object))) : object);
    text = span_trim_end(text);
    cut_literal(&text, "()");
    name_symbol(reader, text);
}

static size_t column_of(const struct paste_line *line, const char *at)
{
    return line->indent + screen_width(span_between(line->body.data, at));
}

static void take_symbol(struct annotate_reader *reader, const struct paste_line *line)
{
    if (reader->is_open)
        close_symbol(reader);
    if (reader->parsed.rest.size)
        name_symbol(reader, reader->parsed.rest);
    if (line->kind == ANNOTATION_CAPTION) {
        reader->parsed.expected = reader->parsed.measure;
        reader->ipc_column = reader->parsed.ipc.size ? column_of(line, reader->parsed.ipc.data) : 0;
    } else if (is_digit(lex_peek(line->body))) { /* it is indented as source code is */
        reader->code_column = line->indent + 1;
    }
    reader->address = line->kind == ANNOTATION_SYMBOL ? reader->parsed.place : 0;
}

static void take_values(struct annotate_reader *reader, struct line *line)
{
    const struct annotation *parsed = &reader->parsed;
    struct asm_profile *profile = &reader->profile;

    while (!reader->has_shares && profile->event_count < parsed->value_count)
        asm_add_event(profile, SPAN(""), UNKNOWN);
    reader->has_shares = true;

    const bool is_full = parsed->value_count == profile->event_count;

    line->shares = asm_new_shares(profile);
    for (size_t i = 0; i < parsed->value_count; i++)
        line->shares[is_full ? i : profile->event_count] += parsed->values[i];
    if (!is_full)
        input_loss(reader->in, reader->in->line,
                   "a line's values do not match the events, and are given as unplaced_pct");
}

/* A symbol that a post shows again is from another run. */
static void separate_runs(struct annotate_reader *reader)
{
    struct asm_profile *profile = &reader->profile;
    struct buffer function = {0}, object = {0};
    size_t i = 0;

    while (i < profile->region_count &&
           profile->regions[i].label.function != reader->label.function)
        i++;
    if (i == profile->region_count || !reader->label.function)
        return;
    put_span(&function, asm_text(profile, reader->label.function));
    put_span(&object, asm_text(profile, reader->label.compiler));
    end_report(reader);
    add_events(reader);
    name_symbol(reader, buffer_span(&function));
    reader->label.compiler = asm_add_text(profile, buffer_span(&object));
    buffer_free(&function);
    buffer_free(&object);
}

static void open_symbol(struct annotate_reader *reader)
{
    if (reader->is_after_text)
        separate_runs(reader);

    struct region *region = asm_add_region(&reader->profile);

    if (!reader->has_begun)
        reader->is_wanted = input_begin_report(reader->in);
    reader->has_begun = reader->has_report = reader->is_open = true;
    region->label = reader->label;
    region->samples = reader->samples;
}

/* After a post's own text, only a nearby address shows that the listing goes on. */
static bool is_another_listing(const struct annotate_reader *reader)
{
    enum { NEAR = 4096 };
    const struct annotation *parsed = &reader->parsed;

    if (!reader->is_interrupted)
        return false;
    if (parsed->place_type == PLACE_ADDRESS && reader->address)
        return parsed->place - reader->address >= NEAR ||
               (reader->is_open && parsed->place == reader->address);
    return reader->is_open;
}

static void take_instruction(struct annotate_reader *reader, const struct paste_line *line)
{
    struct annotation *parsed = &reader->parsed;
    const struct instruction_text text = instruction_split(parsed->rest);

    /* The rest of a long instruction's bytes. */
    if (text.is_bytes && parsed->value_count && parsed->values[0] == 0)
        return;
    while (reader->ipc_column && !parsed->has_bar && parsed->value_count &&
           column_of(line, parsed->value_ends[parsed->value_count - 1]) > reader->ipc_column)
        parsed->value_count--;
    if (is_another_listing(reader))
        close_symbol(reader);
    if (!reader->is_open)
        open_symbol(reader);
    reader->address = parsed->place_type == PLACE_ADDRESS ? parsed->place : 0;
    reader->is_interrupted = reader->is_after_text = false;

    struct line *added = asm_add_instruction(&reader->profile, &text);

    added->place_type = parsed->place_type;
    added->place = parsed->place_type == PLACE_NONE ? 0 : parsed->place;
    reader->has_addresses = parsed->place_type == PLACE_ADDRESS;
    if (!reader->has_addresses && line->kind != ANNOTATION_BARE) {
        /* A poster's arrow pushes a line to the right. */
        const size_t column = column_of(line, parsed->rest.data);

        if (!reader->has_code_column || column < reader->code_column)
            reader->code_column = column;
        reader->has_code_column = true;
    }
    if (parsed->value_count)
        take_values(reader, added);
}

/* --stdio2 indents source code less than instructions. Without that, the looks must do. */
static void take_bare(struct annotate_reader *reader, const struct paste_line *line)
{
    const bool is_collapsed = !span_find(line->body, "  ") && line->indent <= reader->margin + 1;

    if (reader->has_addresses || (reader->is_interrupted && !reader->parsed.has_bar) ||
        (!is_collapsed && column_of(line, reader->parsed.rest.data) < reader->code_column))
        return;
    /* Nothing has begun, and nothing is lined up: prose. */
    if (is_collapsed && !reader->is_open && !reader->label.function)
        return;
    if (is_collapsed && reader->has_source)
        input_note(reader->in, reader->in->line,
                   "without indentation, instructions are told from source code by their looks");
    take_instruction(reader, line);
}

/* Source code is marked in --stdio; elsewhere it is indented, unless the paste has collapsed it. */
static bool is_poster_text(const struct annotate_reader *reader, const struct paste_line *line)
{
    enum { CAPTION_WIDTH = 8 };

    if (!line->body.size || line->is_elision || line->indent > reader->margin)
        return line->is_fence;
    if (reader->has_addresses || (!reader->has_source && is_prose(line->body)))
        return true;
    return reader->follows_blank &&
           (!reader->has_source || reader->code_column > reader->margin + CAPTION_WIDTH);
}

static void take_other(struct annotate_reader *reader, const struct paste_line *line)
{
    struct span text = line->body;
    struct decimal share;

    if (line->is_elision && reader->is_open) {
        asm_add_note(&reader->profile, LINE_GAP, SPAN("..."));
        input_loss(reader->in, reader->in->line, "lines of a listing were left out");
    } else if (lex_decimal(&text, ".,", &share) && share.scale == 2 && lex_keywords(&text, ":")) {
        input_loss(reader->in, reader->in->line, "a line with a share but no address is left out");
    } else if (line->is_like_row ||
               (line->kind && reader->has_addresses && !reader->is_interrupted)) {
        paste_lose_row(reader->in, line->body);
    }
    if (is_poster_text(reader, line))
        reader->is_interrupted = reader->is_after_text = true;
    else
        reader->has_source |= line->body.size != 0;
}

/* The title lies between the line about the samples and the caption, perhaps wrapped. */
static bool gather_title(struct annotate_reader *reader, const struct paste_line *line)
{
    const bool is_piece =
        line->kind == ANNOTATION_OTHER || (line->kind == ANNOTATION_BARE && !reader->title.size);
    struct span after_digits = line->body;

    /* A lone number is a line's, which a second margin has hidden from the paste layer. */
    lex_run(&after_digits, DIGITS);
    if (is_piece && after_digits.size && !span_starts(line->body, "[percent")) {
        put_char(&reader->title, ' ');
        put_span(&reader->title, line->body);
    }
    if (!is_piece) {
        take_title(reader, span_trim(buffer_span(&reader->title)));
        reader->awaits_title = false;
    }
    return is_piece;
}

static bool is_in_listing(const struct annotate_reader *reader)
{
    return (reader->is_open || reader->label.function || reader->parsed.has_bar) &&
           !reader->is_interrupted && !reader->has_addresses;
}

/* The terminal interface writes its caption over the share of the first line on the screen. */
static void take_first_line(struct annotate_reader *reader, const struct paste_line *line)
{
    const char *bar = span_find(line->body, span_starts(line->body, "Percent|") ? "|" : "\u2502");

    if (line->kind == ANNOTATION_CAPTION && bar &&
        classify_annotation(span_between(bar, span_end(line->body)), &reader->parsed) >=
            ANNOTATION_INSTRUCTION)
        take_instruction(reader, line);
}

static void take_line(void *context, const struct paste_line *line)
{
    struct annotate_reader *reader = context;

    if (reader->awaits_title && gather_title(reader, line))
        return;
    if (line->kind >= ANNOTATION_HEAD && line->kind <= ANNOTATION_SYMBOL)
        reader->is_interrupted = false;
    if (line->kind == ANNOTATION_HEAD) {
        take_head(reader);
    } else if (line->kind == ANNOTATION_SAMPLES) {
        reader->margin = line->indent;
        take_samples(reader);
    } else if (line->kind == ANNOTATION_CAPTION || line->kind == ANNOTATION_SYMBOL) {
        take_symbol(reader, line);
        take_first_line(reader, line);
    } else if (line->kind == ANNOTATION_INSTRUCTION ||
               (line->kind == ANNOTATION_DOUBTFUL && is_in_listing(reader))) {
        take_instruction(reader, line);
    } else if (line->kind == ANNOTATION_BARE) {
        take_bare(reader, line);
    } else if (line->kind != ANNOTATION_SOURCE) {
        take_other(reader, line);
    }
    reader->follows_blank = line->body.size == 0;
}

void read_annotate(struct input *in, void *request)
{
    static const struct joining joining = {
        {classify_annotation, .rows = KINDS_FROM(ANNOTATION_INSTRUCTION),
         .spaced = KINDS_FROM(ANNOTATION_INSTRUCTION),
         .weak = KIND_BIT(ANNOTATION_SOURCE) | KINDS_FROM(ANNOTATION_DOUBTFUL)},
        annotation_continues,
        .take = take_line};
    struct annotate_reader reader = {.in = in, .request = request, .samples = UNKNOWN};

    asm_open(&reader.profile, ORIGIN);
    read_joined(in, &joining, &reader.parsed, &reader);
    close_symbol(&reader);
    end_report(&reader);
    if (!reader.has_report)
        input_error(in, "the annotation holds no instruction");
    asm_close(&reader.profile);
    buffer_free(&reader.events);
    buffer_free(&reader.title);
}
