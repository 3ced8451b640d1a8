#include "cg-sort/report/totals.h"

#include "base/diag.h"
#include "table/filter.h"

#include <sys/stat.h>

enum { PAIR_TALLY, LINE_TALLY };

/* One profile being added. */
struct posting {
    struct ledger *ledger;
    const struct profile *profile;
    uint32_t file, own_file; /* the last site's, in the profile and in the ledger */
};

static uint32_t own_name(struct posting *posting, uint32_t name)
{
    const bool is_unknown = name == NO_NAME && posting->profile->dialect != DIALECT_CACHEGRIND;

    return names_add(&posting->ledger->names,
                     is_unknown ? SPAN(UNKNOWN_NAME) : profile_text(posting->profile, name));
}

/* Sites come in runs from one file. */
static uint32_t own_file(struct posting *posting, uint32_t file)
{
    if (file != posting->file)
        posting->own_file = own_name(posting, posting->file = file);
    return posting->own_file;
}

static bool take_events(struct posting *posting)
{
    struct ledger *ledger = posting->ledger;
    const struct profile *profile = posting->profile;
    const bool is_first = ledger->width == 0;
    bool are_same = is_first || ledger->width == profile->width;

    for (size_t i = 0; i < profile->width && are_same; i++) {
        if (is_first)
            ledger->events[i] = own_name(posting, profile->events[i]);
        are_same = ledger->events[i] == own_name(posting, profile->events[i]);
    }
    if (is_first)
        ledger->width = ledger->pairs.width = ledger->lines.width = profile->width;
    return are_same;
}

static void add_run(struct ledger *ledger, const struct profile *profile)
{
    struct arena *arena = &ledger->names.arena;
    struct stat status = {0};
    const bool has_time = strcmp(profile->in->name, "-") != 0 &&
                          stat(profile->in->name, &status) == 0 && S_ISREG(status.st_mode);

    RESERVE(ledger->runs, ledger->run_capacity, ledger->run_count + 1);
    ledger->runs[ledger->run_count++] = (struct run){
        arena_copy(arena, profile->in->source), arena_copy(arena, buffer_span(&profile->command)),
        arena_copy(arena, buffer_span(&profile->descriptions)), has_time, status.st_mtim};
}

static bool add_sites(struct posting *posting, size_t tally)
{
    struct ledger *ledger = posting->ledger;
    const struct tally *sites = &posting->profile->sites[tally];
    bool fits = true;

    for (uint32_t entry = 0; entry < tally_size(sites) && fits; entry++) {
        struct site site;

        tally_key(sites, entry, &site);
        if (!filter_keeps_function(profile_text(posting->profile, site.function.name)))
            continue;

        const struct pair key = {own_file(posting, site.file),
                                 tally == LINE_TALLY ? site.line
                                                     : own_name(posting, site.function.name)};

        fits = tally_add(tally == LINE_TALLY ? &ledger->lines : &ledger->pairs, KEY(key),
                         tally_counts(sites, entry)) &&
               (tally == LINE_TALLY ||
                counts_add(ledger->totals, tally_counts(sites, entry), ledger->width));
    }
    return fits;
}

static const char *post(struct posting *posting)
{
    const struct profile *profile = posting->profile;
    bool fits = true;

    if (profile->is_inclusive)
        return "a report of inclusive costs cannot be printed as one of own costs";
    if (!take_events(posting))
        return "the events differ from those of the first input; only tables can join them";
    if (profile->parts_done == 0)
        add_run(posting->ledger, profile);
    for (size_t i = 0; i < profile->request->tally_count; i++)
        fits = fits && add_sites(posting, i);
    for (size_t i = 0; i < profile->originals.count; i++)
        pairs_add(&posting->ledger->originals, own_name(posting, profile->originals.items[i].first),
                  own_name(posting, profile->originals.items[i].second));
    return fits ? NULL : BEYOND_COUNT_LIMIT;
}

static void deliver(const struct profile *profile, void *target)
{
    struct posting posting = {target, profile, .file = NO_ID};
    const char *fault = post(&posting);

    if (fault)
        input_error_at(profile->in, 0, "%s", fault);
    posting.ledger->has_failed |= fault != NULL;
}

void ledger_open(struct ledger *ledger, bool keeps_lines, struct request *request)
{
    const bool is_filtered = settings.match || settings.exclude;

    *ledger = (struct ledger){0};
    *request = (struct request){
        .facets = {[PAIR_TALLY] = FACET_FILE | FACET_NAME,
                   [LINE_TALLY] = FACET_FILE | FACET_LINE | (is_filtered ? FACET_NAME : 0)},
        .tally_count = keeps_lines ? 2 : 1,
        .is_for_report = true,
        .deliver = deliver,
        .target = ledger,
    };
}

void ledger_close(struct ledger *ledger)
{
    names_free(&ledger->names);
    tally_free(&ledger->pairs);
    tally_free(&ledger->lines);
    pairs_free(&ledger->originals);
    free(ledger->runs);
}

static bool negate(int64_t *counts, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (__builtin_sub_overflow(0, counts[i], &counts[i]))
            return false;
    return true;
}

void ledger_negate(struct ledger *ledger)
{
    if (negate(ledger->totals, ledger->width) &&
        negate(ledger->pairs.counts, tally_size(&ledger->pairs) * ledger->width) &&
        negate(ledger->lines.counts, tally_size(&ledger->lines) * ledger->width))
        return;
    diag_error(BEYOND_COUNT_LIMIT);
    ledger->has_failed = true;
}
