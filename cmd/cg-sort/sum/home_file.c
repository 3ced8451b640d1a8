#include "cg-sort/sum/home_file.h"

#include "text/pattern.h"

#include <inttypes.h>

/* Equal costs go by the next events, and then by the file's name. */
static bool holds_more(const struct cg_profile *profile, const struct tally *sites, uint32_t entry,
                       uint32_t rival)
{
    const int64_t *ours = tally_counts(sites, entry), *theirs = tally_counts(sites, rival);
    const uint32_t file = cg_site_at(sites, entry).function.home;
    const uint32_t rival_file = cg_site_at(sites, rival).function.home;

    if ((file == NO_NAME) != (rival_file == NO_NAME))
        return file != NO_NAME;
    for (size_t i = 0; i < profile->width; i++)
        if (count_magnitude(ours[i]) != count_magnitude(theirs[i]))
            return count_magnitude(ours[i]) > count_magnitude(theirs[i]);
    return span_compare(cg_text(profile, file), cg_text(profile, rival_file)) < 0;
}

uint32_t *homes_find(const struct cg_profile *profile, const struct tally *sites)
{
    uint32_t *homes = ecalloc(profile->names.count, sizeof *homes);

    for (size_t name = 0; name < profile->names.count; name++)
        homes[name] = NO_ID;
    for (uint32_t entry = 0; entry < tally_size(sites); entry++) {
        uint32_t *home = &homes[cg_site_at(sites, entry).function.name];

        if (*home == NO_ID || holds_more(profile, sites, entry, *home))
            *home = entry;
    }
    return homes;
}

struct cg_function home_of(const uint32_t *homes, const struct cg_profile *profile,
                           const struct tally *sites, uint32_t name)
{
    return span_is(cg_text(profile, name), OTHER_NAME) ? (struct cg_function){.name = name}
                                                       : cg_site_at(sites, homes[name]).function;
}

void note_cost_away_from_home(const struct cg_profile *profile, const struct tally *sites,
                              const struct pattern *files)
{
    uint32_t *homes = profile->dialect == DIALECT_CALLGRIND ? NULL : homes_find(profile, sites);
    int64_t cost = 0;

    for (uint32_t entry = 0; entry < tally_size(sites) && !profile->is_inclusive; entry++) {
        struct cg_site site = cg_site_at(sites, entry);

        if (homes)
            site.function = home_of(homes, profile, sites, site.function.name);
        if (site.file != site.function.home &&
            pattern_matches(files, cg_text(profile, site.file)) &&
            !pattern_matches(files, cg_text(profile, site.function.home)))
            count_add(&cost, *tally_counts(sites, entry));
    }
    if (cost)
        input_note(profile->in, 0,
                   "--where file= leaves out %" PRId64 " %.*s on lines of those files, in "
                   "functions that are listed under others; cg-sort --by function goes by each "
                   "line's file",
                   cost, SPAN_QUOTE(cg_text(profile, profile->events[0])));
    free(homes);
}
