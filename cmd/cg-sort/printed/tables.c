#include "cg-sort/printed/tables.h"

#include "cg-sort/printed/grammar.h"

/* Some producers declare a total that is a little short, so a small excess proves nothing. */
static const double inclusive_percent = 105;

/* One of the profile's tallies being filled. */
struct filling {
    const struct printed_tables *printed;
    struct cg_profile *profile;
    size_t tally;
    enum context_syntax syntax;
    const uint32_t *objects;    /* by function name */
    int64_t left[LIMIT_EVENTS]; /* of the totals */
};

uint32_t printed_name(struct printed_tables *printed, struct span name)
{
    if (printed->names.count == 0)
        names_add(&printed->names, SPAN(""));
    return names_add(&printed->names, name);
}

bool printed_set(struct tally *tally, struct span key, const int64_t *counts, size_t width)
{
    const uint32_t size = tally_size(tally);

    tally->width = width;

    const uint32_t entry = tally_entry(tally, key);

    if (entry == size)
        memcpy(tally_counts(tally, entry), counts, width * sizeof *counts);
    return memcmp(tally_counts(tally, entry), counts, width * sizeof *counts) == 0;
}

bool printed_are_empty(const struct printed_tables *printed)
{
    return !printed->has_totals && !tally_size(&printed->pairs) && !tally_size(&printed->files) &&
           !tally_size(&printed->functions) && !tally_size(&printed->lines);
}

/* A name of NO_ID is (other). */
static struct cg_site site_of(const struct filling *filling, struct cg_function found)
{
    const struct span *names = filling->printed->names.items;
    struct cg_profile *profile = filling->profile;
    const bool is_other = found.name == NO_ID;
    const struct context context =
        context_parse(profile, is_other ? SPAN(OTHER_NAME) : names[found.name], filling->syntax);
    const uint32_t object = found.object || is_other ? found.object : filling->objects[found.name];
    const uint32_t file = found.home ? cg_file(profile, names[found.home]) : NO_NAME;

    return (struct cg_site){
        {context.name, file, object ? cg_file(profile, names[object]) : NO_NAME},
        file,
        .stack = context.stack};
}

static void add(struct filling *filling, struct cg_function found, uint32_t line,
                const int64_t *counts)
{
    struct cg_profile *profile = filling->profile;
    struct cg_site site = site_of(filling, found);

    site.line = line;
    cg_add_to(profile, filling->tally, &site, counts);
    cg_check(profile, counts_subtract(filling->left, counts, profile->width));
}

/* Adds the pairs or the lines, and takes each from what is left of its group in `rests`. */
static void add_members(struct filling *filling, const struct tally *groups, int64_t *rests)
{
    const struct printed_tables *printed = filling->printed;
    const size_t width = filling->profile->width;
    const bool are_lines = (filling->profile->request->facets[filling->tally] & FACET_LINE) &&
                           tally_size(&printed->lines);
    const struct tally *members = are_lines ? &printed->lines : &printed->pairs;

    for (uint32_t entry = 0; entry < tally_size(members); entry++) {
        struct cg_function found = {0};
        struct pair line = {0};

        tally_key(members, entry, are_lines ? (void *)&line : (void *)&found);
        found.home = are_lines ? line.first : found.home;
        add(filling, found, line.second, tally_counts(members, entry));

        const uint32_t outer = groups == &printed->files ? found.home : found.name;
        const uint32_t group = names_find(&groups->keys, KEY(outer));

        if (group != NO_ID)
            cg_check(filling->profile,
                     counts_subtract(&rests[group * width], tally_counts(members, entry), width));
    }
}

/* A group's row is its true total, so its rest is what lies below the threshold. */
static void fill(struct filling *filling)
{
    const struct printed_tables *printed = filling->printed;
    const size_t width = filling->profile->width;
    const unsigned facets = filling->profile->request->facets[filling->tally];
    const bool is_by_function =
        (facets & FACET_NAME) && !(facets & FACET_LINE) && tally_size(&printed->functions);
    const struct tally *groups = is_by_function ? &printed->functions : &printed->files;
    int64_t *rests = ecalloc(tally_size(groups), width * sizeof *rests);

    memcpy(filling->left, printed->totals, sizeof filling->left);
    if (tally_size(groups))
        memcpy(rests, groups->counts, tally_size(groups) * width * sizeof *rests);
    add_members(filling, groups, rests);
    for (uint32_t group = 0; group < tally_size(groups); group++) {
        struct cg_function found = {.name = NO_ID};

        tally_key(groups, group, is_by_function ? &found.name : &found.home);
        if (!counts_are_zero(&rests[group * width], width))
            add(filling, found, 0, &rests[group * width]);
    }
    if (printed->has_totals && !filling->profile->is_inclusive &&
        !counts_are_zero(filling->left, width))
        add(filling, (struct cg_function){.name = NO_ID}, 0, filling->left);
    free(rests);
}

static void add_calls(const struct filling *filling)
{
    const struct tally *calls = &filling->printed->calls;

    for (uint32_t entry = 0; entry < tally_size(calls) && filling->profile->request->wants_calls;
         entry++) {
        const int64_t *counts = tally_counts(calls, entry);
        struct cg_call call;

        tally_key(calls, entry, &call);
        call = (struct cg_call){site_of(filling, call.caller).function,
                                .callee = site_of(filling, call.callee).function};
        cg_add_call(filling->profile, &call, counts[filling->profile->width], counts);
    }
}

/* In percent of the total; 0 where costs may be negative, as in a difference. */
static double share_of_rows(const struct printed_tables *printed)
{
    double sum = 0;

    if (printed->layout == LAYOUT_GROUPS || printed->layout == LAYOUT_CACHEGRIND)
        return 0;
    for (uint32_t entry = 0; entry < tally_size(&printed->pairs); entry++) {
        if (tally_counts(&printed->pairs, entry)[0] < 0)
            return 0;
        sum += (double)tally_counts(&printed->pairs, entry)[0];
    }
    return printed->totals[0] > 0 ? sum * 100 / (double)printed->totals[0] : printed->share_sum;
}

static void note_gaps(const struct printed_tables *printed, const struct cg_profile *profile)
{
    const bool has_rows = tally_size(&printed->pairs) || tally_size(&printed->functions) ||
                          tally_size(&printed->files);

    if (profile->is_inclusive)
        input_note(profile->in, 0,
                   "the rows add up to more than the total, so they are taken for inclusive costs");
    else if (share_of_rows(printed) > 100 && printed->has_totals)
        input_loss(profile->in, 0,
                   "the rows add up to more than the total, so " OTHER_NAME " is negative");
    if (!printed->has_totals)
        input_loss(profile->in, 0,
                   "no " TOTALS_NAME " row, so costs that are not listed are missing");
    else if (!has_rows && !counts_are_zero(printed->totals, profile->width))
        input_loss(profile->in, 0, "no function is listed, so all cost is " OTHER_NAME);
    if (printed->layout == LAYOUT_GROUPS && has_rows && !tally_size(&printed->functions) &&
        (profile->facets & FACET_NAME))
        input_loss(profile->in, 0,
                   "no function:file table, so a function may lack its costs in other files");
}

/* callgrind_annotate names the object only beside a function's home file. */
static uint32_t *find_objects(const struct printed_tables *printed)
{
    uint32_t *objects = ecalloc(printed->names.count, sizeof *objects);

    for (uint32_t entry = 0; entry < tally_size(&printed->pairs); entry++) {
        struct cg_function found;

        tally_key(&printed->pairs, entry, &found);
        if (objects[found.name] == NO_NAME)
            objects[found.name] = found.object;
    }
    return objects;
}

void printed_apply(const struct printed_tables *printed, struct cg_profile *profile)
{
    static const enum context_syntax syntaxes[] = {
        [LAYOUT_UNKNOWN] = CONTEXTS_DEPTH, [LAYOUT_CALLGRIND] = CONTEXTS_ALL};
    uint32_t *objects = find_objects(printed);
    struct filling filling = {printed, profile, .syntax = syntaxes[printed->layout],
                              .objects = objects};

    profile->is_inclusive = share_of_rows(printed) > inclusive_percent;
    profile->has_lines = tally_size(&printed->lines) != 0;
    profile->names_callee_files = true;
    memcpy(profile->totals, printed->totals, sizeof profile->totals);
    note_gaps(printed, profile);
    for (; filling.tally < profile->request->tally_count; filling.tally++)
        fill(&filling);
    add_calls(&filling);
    profile->lacks_totals = !printed->has_totals;
    free(objects);
}

void printed_free(struct printed_tables *printed)
{
    names_free(&printed->names);
    tally_free(&printed->pairs);
    tally_free(&printed->files);
    tally_free(&printed->functions);
    tally_free(&printed->lines);
    tally_free(&printed->calls);
    tally_free(&printed->rows);
    *printed = (struct printed_tables){0};
}
