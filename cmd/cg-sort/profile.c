#include "cg-sort/profile.h"

#include "base/jobs.h"
#include "format/walk.h"
#include "text/lex.h"

struct cg_profile *cg_open(struct input *in, const struct cg_request *request)
{
    struct cg_profile *profile = ecalloc(1, sizeof *profile);

    profile->in = in;
    profile->request = request;
    renamer_open(&profile->renamer, &request->settings->names);
    profile->meta = request->meta ? rows_open(request->meta, NULL) : NULL;
    for (size_t i = 0; i < request->tally_count; i++)
        profile->facets |= request->facets[i];
    names_add(&profile->names, SPAN(""));
    return profile;
}

static void empty_tallies(struct cg_profile *profile)
{
    for (size_t i = 0; i < profile->request->tally_count; i++) {
        tally_free(&profile->sites[i]);
        lines_free(&profile->lines[i]);
    }
    tally_free(&profile->calls);
    tally_free(&profile->nested);
    memset(profile->totals, 0, sizeof profile->totals);
    profile->has_overflowed = false;
}

void cg_close(struct cg_profile *profile)
{
    empty_tallies(profile);
    rows_close(profile->meta);
    names_free(&profile->names);
    renamer_close(&profile->renamer);
    pairs_free(&profile->originals);
    pairs_free(&profile->spellings);
    buffer_free(&profile->scratch);
    buffer_free(&profile->command);
    buffer_free(&profile->descriptions);
    free(profile);
}

void cg_begin(struct cg_profile *profile)
{
    profile->is_wanted = input_begin_report(profile->in);
    profile->parts_done = 0;
    profile->command.size = profile->descriptions.size = 0;
    profile->thread = NO_NAME;
    profile->part = -1;
    profile->width = 0;
    profile->has_stacks = profile->names_callee_files = profile->is_inclusive = false;
    profile->has_levels = profile->has_cut_stacks = false;
}

bool cg_set_events(struct cg_profile *profile, struct span names)
{
    size_t width = 0;

    for (struct span name; (name = lex_word(&names)).size; width++)
        if (width < LIMIT_EVENTS)
            profile->events[width] = names_add(&profile->names, name);
    profile->width = width <= LIMIT_EVENTS ? width : 0;
    for (size_t i = 0; i < profile->request->tally_count; i++)
        profile->sites[i].width = profile->lines[i].width = profile->width;
    profile->calls.width = profile->width + 1;
    profile->nested.width = profile->width;
    if (!profile->width)
        input_error(profile->in, "%s", width ? BEYOND_EVENT_LIMIT : "no events are named");
    return profile->width != 0;
}

void cg_describe(struct cg_profile *profile, struct span key, struct span value)
{
    if (profile->meta && profile->is_wanted && value.size)
        rows_add(profile->meta, (const struct cell[]){cell_text(key), cell_text(value),
                                                      cell_text(profile->in->source)});
}

static void describe_part(struct cg_profile *profile)
{
    static const char *const formats[] = {[DIALECT_CALLGRIND] = "callgrind",
                                          [DIALECT_CACHEGRIND] = "cachegrind",
                                          [DIALECT_PRINTED] = "report"};

    if (profile->parts_done == 0)
        cg_describe(profile, SPAN("format"), span_of(formats[profile->dialect]));
    if (profile->has_stacks && profile->has_cut_stacks)
        cg_describe(profile, SPAN(META_CUT_STACKS), SPAN("true"));
    for (size_t i = 0; i < profile->width && !profile->lacks_totals; i++) {
        buffer_set(&profile->scratch, SPAN("total_"));
        put_column_name(&profile->scratch, cg_text(profile, profile->events[i]));
        rows_add_meta(profile->meta, buffer_string(&profile->scratch),
                      cell_count(profile->totals[i]), profile->in->source);
    }
}

void cg_end_part(struct cg_profile *profile)
{
    for (size_t i = 0; i < profile->request->tally_count; i++)
        cg_check(profile, lines_merge(&profile->lines[i]));
    if (profile->is_wanted && profile->width && !profile->has_overflowed) {
        if (profile->meta)
            describe_part(profile);
        await_turn();
        profile->request->deliver(profile, profile->request->target);
        pairs_free(&profile->originals);
        profile->parts_done++;
    }
    empty_tallies(profile);
}

uint32_t cg_file(struct cg_profile *profile, struct span name)
{
    const uint32_t original = names_add(&profile->names, name);
    const uint32_t file = renamer_is_active(&profile->renamer)
                              ? names_add(&profile->names, rename_file(&profile->renamer, name))
                              : original;

    pairs_add(&profile->originals, file, original);
    return file;
}

bool *cg_find_merged_names(const struct cg_profile *profile)
{
    bool *is_seen = ecalloc(profile->names.count, sizeof *is_seen);
    bool *is_merged = ecalloc(profile->names.count, sizeof *is_merged);

    for (size_t i = 0; i < profile->spellings.count; i++) {
        const uint32_t name = profile->spellings.items[i].first;

        is_merged[name] = is_seen[name];
        is_seen[name] = true;
    }
    free(is_seen);
    return is_merged;
}

void cg_check(struct cg_profile *profile, bool fits)
{
    if (!fits && !profile->has_overflowed)
        input_error(profile->in, BEYOND_COUNT_LIMIT);
    profile->has_overflowed |= !fits;
}

static struct cg_site site_key(const struct cg_site *site, unsigned facets)
{
    return (struct cg_site){
        {facets & FACET_NAME ? site->function.name & ~NESTED : 0,
         facets & FACET_HOME ? site->function.home : 0,
         facets & FACET_OBJECT ? site->function.object : 0},
        facets & FACET_FILE ? site->file : 0,
        facets & FACET_STACK ? site->stack : 0,
        facets & FACET_LINE ? site->line : 0,
        facets & FACET_ADDRESS ? site->address : 0,
    };
}

/* Returns the entry. Inclusive costs do not add, so their rows stay apart. */
static uint32_t add_to_site(struct cg_profile *profile, size_t tally, const struct cg_site *site,
                            const int64_t *counts)
{
    const unsigned apart = profile->is_inclusive ? FACET_FUNCTION | FACET_FILE : 0;
    const struct cg_site key =
        site_key(site, (profile->request->facets[tally] | apart) & ~(unsigned)FACET_LINE);
    struct tally *sites = &profile->sites[tally];
    const uint32_t entry = tally_entry(sites, KEY(key));

    cg_check(profile, counts_add(tally_counts(sites, entry), counts, sites->width));
    return entry;
}

/* The inclusive costs of f'2 are within those of f. */
void cg_add_to(struct cg_profile *profile, size_t tally, const struct cg_site *site,
               const int64_t *counts)
{
    if (profile->is_inclusive && (site->function.name & NESTED) &&
        !profile->request->keeps_contexts)
        return;

    const uint32_t entry = add_to_site(profile, tally, site, counts);

    if (profile->request->facets[tally] & FACET_LINE)
        cg_check(profile, lines_add(&profile->lines[tally], entry, site->line, counts));
}

void cg_add_lines(struct cg_profile *profile, const struct cg_site *site, const int64_t *sums,
                  const struct line_list *lines)
{
    cg_check(profile, counts_add(profile->totals, sums, profile->width));
    for (size_t i = 0; i < profile->request->tally_count; i++) {
        const uint32_t entry = add_to_site(profile, i, site, sums);

        if (profile->request->facets[i] & FACET_LINE)
            cg_check(profile, lines_add_list(&profile->lines[i], entry, lines));
    }
}

bool cg_next_site(struct site_cursor *cursor)
{
    const struct tally *sites = &cursor->profile->sites[cursor->tally];

    line_cursor_advance(&cursor->lines);
    if (!cursor->lines.has_line) {
        if (cursor->next_entry == tally_size(sites))
            return false;
        tally_key(sites, cursor->next_entry, &cursor->site);
        cursor->counts = tally_counts(sites, cursor->next_entry);
        line_cursor_open(&cursor->lines, &cursor->profile->lines[cursor->tally],
                         cursor->next_entry++);
    }
    if (cursor->lines.has_line) {
        cursor->site.line = cursor->lines.line;
        cursor->counts = cursor->lines.counts;
    }
    return true;
}

void cg_add_cost(struct cg_profile *profile, const struct cg_site *site, const int64_t *counts)
{
    cg_check(profile, counts_add(profile->totals, counts, profile->width));
    for (size_t i = 0; i < profile->request->tally_count; i++)
        cg_add_to(profile, i, site, counts);
    if ((site->function.name & NESTED) && profile->request->wants_calls) {
        const struct cg_site key =
            site_key(site, FACET_FUNCTION |
                               (profile->request->wants_call_lines ? FACET_FILE | FACET_LINE : 0));

        cg_check(profile, tally_add(&profile->nested, KEY(key), counts));
    }
}

void cg_add_call(struct cg_profile *profile, const struct cg_call *call, int64_t count,
                 const int64_t *inclusive)
{
    int64_t *sums = tally_counts(&profile->calls, tally_entry(&profile->calls, KEY(*call)));

    cg_check(profile, counts_add(sums, inclusive, profile->width) &&
                          count_add(&sums[profile->width], count));
}
