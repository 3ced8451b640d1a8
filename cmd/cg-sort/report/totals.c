#include "cg-sort/report/totals.h"

#include "base/diag.h"
#include "io/files/source_file.h"
#include "table/filter.h"

enum { PAIR_TALLY, LINE_TALLY };

/* One profile being added. */
struct addition {
    struct report_totals *sums;
    const struct cg_profile *profile;
    uint32_t file, own_file; /* the last site's, in the profile and in the sums */
};

static uint32_t own_name(struct addition *addition, uint32_t name)
{
    const bool is_unknown = name == NO_NAME && addition->profile->dialect != DIALECT_CACHEGRIND;

    return names_add(&addition->sums->names,
                     is_unknown ? SPAN(UNKNOWN_NAME) : cg_text(addition->profile, name));
}

/* Sites come in runs from one file. */
static uint32_t own_file(struct addition *addition, uint32_t file)
{
    if (file != addition->file)
        addition->own_file = own_name(addition, addition->file = file);
    return addition->own_file;
}

static void add_run(struct report_totals *sums, const struct cg_profile *profile)
{
    struct arena *arena = &sums->names.arena;
    struct timespec time = {0};
    const bool has_time = file_time(profile->in->name, &time);

    RESERVE(sums->runs, sums->run_capacity, sums->run_count + 1);
    sums->runs[sums->run_count++] = (struct run){
        arena_copy(arena, profile->in->source), arena_copy(arena, buffer_span(&profile->command)),
        arena_copy(arena, buffer_span(&profile->descriptions)), has_time, time};
}

static bool add_sites(struct addition *addition, size_t tally)
{
    struct report_totals *sums = addition->sums;
    const struct tally *sites = &addition->profile->sites[tally];
    bool fits = true;

    for (uint32_t entry = 0; entry < tally_size(sites) && fits; entry++) {
        const struct cg_site site = cg_site_at(sites, entry);

        if (tally == PAIR_TALLY &&
            !counts_add(sums->totals, tally_counts(sites, entry), sites->width))
            return false;
        if (!filter_keeps_function(&addition->profile->request->settings->filter,
                                   cg_text(addition->profile, site.function.name)))
            continue;

        const struct pair key = {own_file(addition, site.file),
                                 tally == PAIR_TALLY ? own_name(addition, site.function.name) : 0};

        if (tally == PAIR_TALLY)
            fits = tally_add(&sums->pairs, KEY(key), tally_counts(sites, entry));
        else
            fits = tally_add(&sums->files, KEY(key.first), tally_counts(sites, entry)) &&
                   lines_add_list(&sums->lines, key.first,
                                  &addition->profile->lines[tally].items[entry]);
    }
    return fits;
}

/* Returns what is wrong, or NULL. */
static const char *add_profile(struct addition *addition)
{
    const struct cg_profile *profile = addition->profile;
    bool fits = true;

    if (profile->is_inclusive)
        return "a report of inclusive costs cannot be printed as one of own costs";
    if (!events_take(&addition->sums->events, &addition->sums->names, profile))
        return "the events differ from those of the first input; only tables can join them";
    addition->sums->pairs.width = addition->sums->lines.width = addition->sums->files.width =
        profile->width;
    if (profile->parts_done == 0)
        add_run(addition->sums, profile);
    for (size_t i = 0; i < profile->request->tally_count; i++)
        fits = fits && add_sites(addition, i);
    for (size_t i = 0; i < profile->originals.count; i++)
        pairs_add(&addition->sums->originals, own_name(addition, profile->originals.items[i].first),
                  own_name(addition, profile->originals.items[i].second));
    return fits ? NULL : BEYOND_COUNT_LIMIT;
}

static void deliver(const struct cg_profile *profile, void *target)
{
    struct addition addition = {target, profile, .file = NO_ID};
    const char *fault = add_profile(&addition);

    if (fault)
        input_error_at(profile->in, 0, "%s", fault);
    addition.sums->has_failed |= fault != NULL;
}

void totals_open(struct report_totals *sums, const struct settings *settings, bool keeps_lines,
                 struct cg_request *request)
{
    const bool is_filtered = filter_on_names(&settings->filter);

    *sums = (struct report_totals){0};
    *request = (struct cg_request){
        settings,
        .facets = {[PAIR_TALLY] = FACET_FILE | FACET_NAME,
                   [LINE_TALLY] = FACET_FILE | FACET_LINE | (is_filtered ? FACET_NAME : 0)},
        .tally_count = keeps_lines ? 2 : 1,
        .is_for_report = true,
        .deliver = deliver,
        .target = sums,
    };
}

void totals_close(struct report_totals *sums)
{
    names_free(&sums->names);
    tally_free(&sums->pairs);
    lines_free(&sums->lines);
    tally_free(&sums->files);
    pairs_free(&sums->originals);
    free(sums->runs);
}

static bool negate(int64_t *counts, size_t count)
{
    return counts_multiply(counts, count, 1, 0, -1);
}

static void check(struct report_totals *sums, bool fits)
{
    if (!fits)
        diag_error(BEYOND_COUNT_LIMIT);
    sums->has_failed |= !fits;
}

void totals_negate(struct report_totals *sums)
{
    check(sums, negate(sums->totals, sums->events.count) &&
                    negate(sums->pairs.counts, tally_size(&sums->pairs) * sums->events.count) &&
                    negate(sums->files.counts, tally_size(&sums->files) * sums->events.count) &&
                    lines_negate(&sums->lines));
}

void totals_finish(struct report_totals *sums)
{
    check(sums, lines_merge(&sums->lines));
}
