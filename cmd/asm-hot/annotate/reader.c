/* perf annotate's output. Each symbol is a region, and its shares add up to 100. */
#include "asm-hot/readers.h"

#include "asm-hot/annotate/grammar.h"
#include "asm-hot/resolve.h"
#include "paste/join.h"
#include "table/write/screen.h"
#include "text/lex.h"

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
    bool is_open, awaits_title, has_addresses, has_source;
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
    reader->label = (struct label){0};
    reader->samples = UNKNOWN;
    reader->is_open = reader->has_addresses = reader->has_source = false;
    reader->code_column = 0;
}

static void check_symbols(const struct annotate_reader *reader)
{
    const struct asm_profile *profile = &reader->profile;

    for (size_t i = 0; i < profile->region_count; i++) {
        double slack;
        const double listed = listed_share(profile, &profile->regions[i], &slack);

        if (listed > 0 && listed + slack < 100)
            input_loss(reader->in, 0, "the shares of symbol %zu add up to only %.2f%%", i + 1,
                       listed);
    }
}

static void end_report(struct annotate_reader *reader)
{
    struct asm_profile *profile = &reader->profile;

    close_symbol(reader);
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
        text = buffer_span(&names);
        for (struct span name; (name = lex_word(&text)).size;)
            if (!asm_add_event(&reader->profile, name, UNKNOWN) && !reader->in->has_errors)
                input_error(reader->in, BEYOND_EVENT_LIMIT);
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
    name_symbol(reader, span_take(text, text.size - (span_ends(text, "()") ? 2 : 0)));
}

static void take_symbol(struct annotate_reader *reader, const struct paste_line *line)
{
    if (reader->is_open)
        close_symbol(reader);
    if (reader->parsed.rest.size)
        name_symbol(reader, reader->parsed.rest);
    if (line->kind == ANNOTATION_CAPTION)
        reader->parsed.expected = reader->parsed.measure;
    else if (is_digit(lex_peek(line->body))) /* it is indented as source code is */
        reader->code_column = line->indent + 1;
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
                   "a line has not one value for each event, and gives them as unplaced_pct");
}

static void open_symbol(struct annotate_reader *reader)
{
    struct region *region = asm_add_region(&reader->profile);

    if (!reader->has_begun)
        reader->is_wanted = input_begin_report(reader->in);
    reader->has_begun = reader->has_report = reader->is_open = true;
    region->label = reader->label;
    region->samples = reader->samples;
}

static size_t column_of(const struct paste_line *line, struct span part)
{
    return line->indent + screen_width(span_between(line->body.data, part.data));
}

static void take_instruction(struct annotate_reader *reader, const struct paste_line *line)
{
    const struct annotation *parsed = &reader->parsed;
    const struct instruction_text text = instruction_split(parsed->rest);

    /* The rest of a long instruction's bytes. */
    if (text.is_bytes && parsed->value_count && parsed->values[0] == 0)
        return;
    if (!reader->is_open)
        open_symbol(reader);

    struct line *added = asm_add_instruction(&reader->profile, &text);

    added->place_type = parsed->place_type;
    added->place = parsed->place;
    reader->has_addresses = parsed->place_type == PLACE_ADDRESS;
    if (!reader->has_addresses && line->kind == ANNOTATION_INSTRUCTION)
        reader->code_column = column_of(line, parsed->rest);
    if (parsed->value_count)
        take_values(reader, added);
}

/* --stdio2 indents source code less than instructions. Without that, the looks must do. */
static void take_bare(struct annotate_reader *reader, const struct paste_line *line)
{
    const bool is_collapsed = !span_find(line->body, "  ") && line->indent <= reader->margin + 1;

    if (reader->has_addresses ||
        (!is_collapsed && column_of(line, reader->parsed.rest) < reader->code_column))
        return;
    /* Nothing has begun, and nothing is lined up: prose. */
    if (is_collapsed && !reader->is_open && !reader->label.function)
        return;
    if (is_collapsed && reader->has_source)
        input_note(reader->in, reader->in->line,
                   "without indentation, instructions are told from source code by their looks");
    take_instruction(reader, line);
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
    }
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

static void take_line(void *context, const struct paste_line *line)
{
    struct annotate_reader *reader = context;

    if (reader->awaits_title && gather_title(reader, line))
        return;
    if (line->kind == ANNOTATION_HEAD) {
        take_head(reader);
    } else if (line->kind == ANNOTATION_SAMPLES) {
        reader->margin = line->indent;
        take_samples(reader);
    } else if (line->kind == ANNOTATION_CAPTION || line->kind == ANNOTATION_SYMBOL) {
        take_symbol(reader, line);
    } else if (line->kind == ANNOTATION_INSTRUCTION) {
        take_instruction(reader, line);
    } else if (line->kind == ANNOTATION_BARE) {
        take_bare(reader, line);
    } else if (line->kind == ANNOTATION_OTHER) {
        take_other(reader, line);
    }
}

void read_annotate(struct input *in, void *request)
{
    static const struct joining joining = {
        {.classify = classify_annotation}, annotation_continues, .take = take_line};
    struct annotate_reader reader = {.in = in, .request = request, .samples = UNKNOWN};

    asm_open(&reader.profile, ORIGIN);
    read_joined(in, &joining, &reader.parsed, &reader);
    end_report(&reader);
    if (!reader.has_report)
        input_error(in, "the annotation holds no instruction");
    asm_close(&reader.profile);
    buffer_free(&reader.events);
    buffer_free(&reader.title);
}
