#include "cg-sort/printed/tables.h"

#include "cg-sort/printed/grammar.h"

/* Some producers declare a total that is a little short, so a small excess proves nothing. */
static const double inclusive_percent = 105;

/* One of the profile's tallies being filled. */
struct filling {
    const struct findings *findings;
    struct profile *profile;
    size_t tally;
    enum context_syntax syntax;
    const uint32_t *objects;    /* by function name */
    int64_t left[LIMIT_EVENTS]; /* of the totals */
};

uint32_t findings_name(struct findings *findings, struct span name)
{
    if (findings->names.count == 0)
        names_add(&findings->names, SPAN(""));
    return names_add(&findings->names, name);
}

bool findings_set(struct tally *tally, struct span key, const int64_t *counts, size_t width)
{
    const uint32_t size = tally_size(tally);

    tally->width = width;

    const uint32_t entry = tally_entry(tally, key);

    if (entry == size)
        memcpy(tally_counts(tally, entry), counts, width * sizeof *counts);
    return memcmp(tally_counts(tally, entry), counts, width * sizeof *counts) == 0;
}

bool findings_are_empty(const struct findings *findings)
{
    return !findings->has_totals && !tally_size(&findings->pairs) &&
           !tally_size(&findings->files) && !tally_size(&findings->functions) &&
           !tally_size(&findings->lines);
}

/* A name of NO_ID is (other). */
static struct site site_of(const struct filling *filling, struct function found)
{
    const struct span *names = filling->findings->names.items;
    struct profile *profile = filling->profile;
    const bool is_other = found.name == NO_ID;
    const struct context context =
        context_parse(profile, is_other ? SPAN(OTHER_NAME) : names[found.name], filling->syntax);
    const uint32_t object = found.object || is_other ? found.object : filling->objects[found.name];
    const uint32_t file = found.home ? profile_file(profile, names[found.home]) : NO_NAME;

    return (struct site){
        {context.name, file, object ? profile_file(profile, names[object]) : NO_NAME},
        file,
        .stack = context.stack};
}

static void add(struct filling *filling, struct function found, uint32_t line,
                const int64_t *counts)
{
    struct profile *profile = filling->profile;
    struct site site = site_of(filling, found);

    site.line = line;
    profile_add_to(profile, filling->tally, &site, counts);
    profile_check(profile, counts_subtract(filling->left, counts, profile->width));
}

/* Adds the pairs or the lines, and takes each from what is left of its group in `rests`. */
static void add_members(struct filling *filling, const struct tally *groups, int64_t *rests)
{
    const struct findings *findings = filling->findings;
    const size_t width = filling->profile->width;
    const bool are_lines = (filling->profile->request->facets[filling->tally] & FACET_LINE) &&
                           tally_size(&findings->lines);
    const struct tally *members = are_lines ? &findings->lines : &findings->pairs;

    for (uint32_t entry = 0; entry < tally_size(members); entry++) {
        struct function found = {0};
        struct pair line = {0};

        tally_key(members, entry, are_lines ? (void *)&line : (void *)&found);
        found.home = are_lines ? line.first : found.home;
        add(filling, found, line.second, tally_counts(members, entry));

        const uint32_t outer = groups == &findings->files ? found.home : found.name;
        const uint32_t group = names_find(&groups->keys, KEY(outer));

        if (group != NO_ID)
            profile_check(filling->profile, counts_subtract(&rests[group * width],
                                                            tally_counts(members, entry), width));
    }
}

/* A group's row is its true total, so its rest is what lies below the threshold. */
static void fill(struct filling *filling)
{
    const struct findings *findings = filling->findings;
    const size_t width = filling->profile->width;
    const unsigned facets = filling->profile->request->facets[filling->tally];
    const bool is_by_function =
        (facets & FACET_NAME) && !(facets & FACET_LINE) && tally_size(&findings->functions);
    const struct tally *groups = is_by_function ? &findings->functions : &findings->files;
    int64_t *rests = ecalloc(tally_size(groups), width * sizeof *rests);

    memcpy(filling->left, findings->totals, sizeof filling->left);
    if (tally_size(groups))
        memcpy(rests, groups->counts, tally_size(groups) * width * sizeof *rests);
    add_members(filling, groups, rests);
    for (uint32_t group = 0; group < tally_size(groups); group++) {
        struct function found = {.name = NO_ID};

        tally_key(groups, group, is_by_function ? &found.name : &found.home);
        if (!counts_are_zero(&rests[group * width], width))
            add(filling, found, 0, &rests[group * width]);
    }
    if (findings->has_totals && !filling->profile->is_inclusive &&
        !counts_are_zero(filling->left, width))
        add(filling, (struct function){.name = NO_ID}, 0, filling->left);
    free(rests);
}

static void add_calls(const struct filling *filling)
{
    const struct tally *calls = &filling->findings->calls;

    for (uint32_t entry = 0; entry < tally_size(calls) && filling->profile->request->wants_calls;
         entry++) {
        const int64_t *counts = tally_counts(calls, entry);
        struct call call;

        tally_key(calls, entry, &call);
        call = (struct call){site_of(filling, call.caller).function,
                             site_of(filling, call.callee).function};
        profile_add_call(filling->profile, &call, counts[filling->profile->width], counts);
    }
}

/* In percent of the total; 0 where costs may be negative, as in a difference. */
static double share_of_rows(const struct findings *findings)
{
    double sum = 0;

    if (findings->layout == LAYOUT_GROUPS || findings->layout == LAYOUT_CACHEGRIND)
        return 0;
    for (uint32_t entry = 0; entry < tally_size(&findings->pairs); entry++) {
        if (tally_counts(&findings->pairs, entry)[0] < 0)
            return 0;
        sum += (double)tally_counts(&findings->pairs, entry)[0];
    }
    return findings->totals[0] > 0 ? sum * 100 / (double)findings->totals[0] : findings->share_sum;
}

static void note_gaps(const struct findings *findings, const struct profile *profile)
{
    const bool has_rows = tally_size(&findings->pairs) || tally_size(&findings->functions) ||
                          tally_size(&findings->files);

    if (profile->is_inclusive)
        input_note(profile->in, 0,
                   "the rows add up to more than the total, so they are taken for inclusive costs");
    else if (share_of_rows(findings) > 100 && findings->has_totals)
        input_note(profile->in, 0,
                   "the rows add up to more than the total, so " OTHER_NAME " is negative");
    if (!findings->has_totals)
        input_note(profile->in, 0,
                   "no " TOTALS_NAME " row, so costs that are not listed are missing");
    else if (!has_rows && !counts_are_zero(findings->totals, profile->width))
        input_note(profile->in, 0, "no function is listed, so all cost is " OTHER_NAME);
    if (findings->layout == LAYOUT_GROUPS && has_rows && !tally_size(&findings->functions) &&
        (profile->facets & FACET_NAME))
        input_note(profile->in, 0,
                   "no function:file table, so a function may lack its costs in other files");
}

/* callgrind_annotate names the object only beside a function's home file. */
static uint32_t *find_objects(const struct findings *findings)
{
    uint32_t *objects = ecalloc(findings->names.count, sizeof *objects);

    for (uint32_t entry = 0; entry < tally_size(&findings->pairs); entry++) {
        struct function found;

        tally_key(&findings->pairs, entry, &found);
        if (objects[found.name] == NO_NAME)
            objects[found.name] = found.object;
    }
    return objects;
}

void findings_apply(const struct findings *findings, struct profile *profile)
{
    static const enum context_syntax syntaxes[] = {
        [LAYOUT_UNKNOWN] = CONTEXTS_DEPTH, [LAYOUT_CALLGRIND] = CONTEXTS_ALL};
    uint32_t *objects = find_objects(findings);
    struct filling filling = {findings, profile, .syntax = syntaxes[findings->layout],
                              .objects = objects};

    profile->is_inclusive = share_of_rows(findings) > inclusive_percent;
    profile->has_lines = tally_size(&findings->lines) != 0;
    profile->names_callee_files = true;
    memcpy(profile->totals, findings->totals, sizeof profile->totals);
    note_gaps(findings, profile);
    for (; filling.tally < profile->request->tally_count; filling.tally++)
        fill(&filling);
    add_calls(&filling);
    profile->lacks_totals = !findings->has_totals;
    free(objects);
}

void findings_free(struct findings *findings)
{
    names_free(&findings->names);
    tally_free(&findings->pairs);
    tally_free(&findings->files);
    tally_free(&findings->functions);
    tally_free(&findings->lines);
    tally_free(&findings->calls);
    *findings = (struct findings){0};
}
