#include "profile/load/facts.h"

#include "collections/tally.h"
#include "format/walk.h"
#include "profile/load/table_kind.h"
#include "text/lex.h"
#include "text/suffix.h"

uint32_t note_source(struct names *sources, const struct cell *cells, int column)
{
    const struct span name = cell_text_at(cells, column);

    if (sources->count && span_equal(sources->items[sources->count - 1], name))
        return (uint32_t)sources->count - 1;
    return name.size ? names_add(sources, name) : NO_ID;
}

static bool begin(struct row_sink *sink, const struct source *source, const struct header *header)
{
    struct facts *facts = (struct facts *)sink;

    (void)source;
    facts->source_column = header_column(header, "source");
    facts->value_column = header_column(header, "value");
    return table_kind(header) == TABLE_META;
}

/* Where the value of this key is kept, or NULL. */
static uint32_t *place_of(struct source_facts *own, struct span key)
{
    const struct {
        const char *key;
        uint32_t *place;
    } places[] = {
        {META_INCOMPLETE, &own->loss}, {META_SKIPPED, &own->skipped},
        {"pid", &own->process[0]},     {"cmd", &own->process[1]},
        {"part", &own->piece[0]},      {"thread", &own->piece[1]},
        {"clock_used", &own->clock},   {META_TOTALS_ONLY, &own->totals_only},
    };

    for (size_t i = 0; i < COUNT_OF(places); i++)
        if (span_is(key, places[i].key))
            return places[i].place;
    return NULL;
}

static void add(struct row_sink *sink, const struct cell *cells, const struct cell *unrenamed)
{
    struct facts *facts = (struct facts *)sink;
    const size_t count = facts->sources.count;
    const uint32_t source = note_source(&facts->sources, cells, facts->source_column);
    const struct span key = cell_text_at(cells, 0);
    struct span value = cell_text_at(cells, facts->value_column);
    int64_t amount;

    (void)unrenamed;
    if (source == NO_ID)
        return;
    RESERVE(facts->of, facts->capacity, count + 1);
    if (source == count)
        facts->of[source] = (struct source_facts){0};

    struct source_facts *own = &facts->of[source];
    uint32_t *place = place_of(own, key);

    if (place && !*place)
        *place = names_add(&facts->texts, value);
    if (span_is(key, "data-file-overflow") && span_is(value, "true"))
        own->loss = names_add(&facts->texts, SPAN("the trace's buffer overflowed"));
    if (span_is(key, "clock_used"))
        buffer_set(&facts->clock, value);
    facts->totals_only = facts->totals_only ? facts->totals_only : own->totals_only;
    facts->stated_losses += own->loss != 0;
    facts->has_cut_stacks |= span_is(key, META_CUT_STACKS);
    if (span_is(key, META_TRUE_TOTAL) && lex_integer(&value, &amount))
        own->has_true_total = facts->has_true_total = count_add(&facts->true_total, amount);
    if (span_is(key, META_UNATTRIBUTED) && lex_integer(&value, &own->unattributed))
        count_add(&facts->unattributed, own->unattributed);
}

void facts_open(struct facts *facts)
{
    *facts = (struct facts){.sink = {begin, .add = add}};
    names_add(&facts->texts, SPAN(""));
}

void facts_close(struct facts *facts)
{
    names_free(&facts->sources);
    names_free(&facts->texts);
    free(facts->of);
    buffer_free(&facts->clock);
}

/* Takes a separator and a number off the end of a name, if they are there. */
static struct span without_number(struct span name, char separator)
{
    cut_count(&name, separator, &(int64_t){0});
    return name;
}

static struct span pattern_of(struct buffer *pattern, struct span name)
{
    pattern->size = 0;
    for (size_t i = 0; i < name.size; i++)
        if (!is_digit(name.data[i]))
            put_char(pattern, name.data[i]);
    return buffer_span(pattern);
}

/*
 * An empty member is a run that was killed, unless it is hidden, or is the X that Callgrind leaves
 * beside X-01. So is one that cannot be read, and has a profile's name but for the numbers.
 */
static void find_lost_members(struct facts *facts)
{
    struct names stems = {0}, patterns = {0};
    struct buffer pattern = {0};

    for (uint32_t i = 0; i < facts->sources.count; i++) {
        const struct span name = facts->sources.items[i];

        if (facts->of[i].skipped)
            continue;
        names_add(&stems, without_number(name, '-'));
        names_add(&stems, without_number(without_number(name, '-'), '.'));
        names_add(&patterns, pattern_of(&pattern, name));
    }
    for (uint32_t i = 0; i < facts->sources.count; i++) {
        const struct span name = facts->sources.items[i];
        struct source_facts *own = &facts->of[i];

        if (own->skipped &&
            (span_is(facts->texts.items[own->skipped], format_empty.description)
                 ? names_find(&stems, name) == NO_ID && lex_peek(base_name(name)) != '.'
                 : names_find(&patterns, pattern_of(&pattern, name)) != NO_ID))
            own->loss = own->skipped;
    }
    names_free(&stems);
    names_free(&patterns);
    buffer_free(&pattern);
}

/* Containers reuse process ids, so a thread or part that comes again starts another run. */
static void number_runs(struct facts *facts)
{
    struct tally runs = {.width = 1};
    struct names pieces = {0};

    for (uint32_t i = 0; i < facts->sources.count; i++) {
        const struct span name = facts->sources.items[i];
        struct source_facts *own = &facts->of[i];
        const uint32_t process[] = {
            names_add(&facts->texts, span_take(name, name.size - base_name(name).size)),
            own->process[0], own->process[1]};
        int64_t *run = tally_counts(&runs, tally_entry(&runs, KEY(process)));
        uint32_t piece[] = {(uint32_t)*run, own->piece[0], own->piece[1]};

        if (own->skipped)
            continue;
        if (!*run || !own->process[0] || names_find(&pieces, KEY(piece)) != NO_ID)
            *run = ++facts->run_count;
        own->run = piece[0] = (uint32_t)*run;
        names_add(&pieces, KEY(piece));
    }
    tally_free(&runs);
    names_free(&pieces);
}

void facts_finish(struct facts *facts)
{
    find_lost_members(facts);
    number_runs(facts);
}

uint32_t facts_first_loss(const struct facts *facts)
{
    for (uint32_t i = 0; i < facts->sources.count; i++)
        if (facts->of[i].loss)
            return i;
    return NO_ID;
}

/* Callgrind adds .PART and -THREAD to callgrind.out.PID. */
struct span run_of_source(struct span name)
{
    const char *mark = span_find(base_name(name), "callgrind.out.");
    struct span rest =
        mark ? span_between(mark + strlen("callgrind.out."), span_end(name)) : SPAN("");
    const bool has_pid = lex_run(&rest, DIGITS).size > 0;

    return has_pid && !without_number(without_number(rest, '-'), '.').size
               ? span_between(name.data, rest.data)
               : name;
}

size_t count_runs_by_name(const struct names *sources)
{
    struct names runs = {0};

    for (size_t i = 0; i < sources->count; i++)
        names_add(&runs, run_of_source(sources->items[i]));

    const size_t count = runs.count;

    names_free(&runs);
    return count;
}
