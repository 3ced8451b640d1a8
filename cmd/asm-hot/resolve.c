#include "asm-hot/resolve.h"

#include "asm-hot/scope.h"
#include "base/diag.h"
#include "collections/pairs.h"

/* The most that printing two decimals changes a share. */
#define ROUNDING 0.00501

/* Lines by their place; the first of several wins. Starts zeroed. */
struct line_index {
    struct pairs places;
    size_t *lines, capacity;
};

/* Returns the line that has this place: `line`, unless there was one before. */
static size_t index_add(struct line_index *index, uint64_t place, size_t line)
{
    const size_t count = index->places.count;
    const uint32_t id = pairs_add(&index->places, (uint32_t)(place >> 32), (uint32_t)place);

    RESERVE(index->lines, index->capacity, count + 1);
    if (id == count)
        index->lines[id] = line;
    return index->lines[id];
}

static size_t index_find(const struct line_index *index, uint64_t place)
{
    const uint32_t id = pairs_find(&index->places, (uint32_t)(place >> 32), (uint32_t)place);

    return id == NO_ID || !index->lines ? NO_LINE : index->lines[id];
}

static void index_free(struct line_index *index)
{
    pairs_free(&index->places);
    free(index->lines);
}

static void link_jumps(struct asm_profile *profile, const struct region *region)
{
    struct line_index index = {0};
    struct line *instruction = NULL;

    for (size_t i = region->first; i < region->end; i++)
        if (profile->lines[i].place_type != PLACE_NONE)
            index_add(&index, profile->lines[i].place, i);
    for (size_t i = region->first; i < region->end; i++) {
        struct line *line = &profile->lines[i];
        const struct span comment = asm_text(profile, line->comment);

        if (line->type == LINE_INSTRUCTION)
            instruction = line;
        if (line->flow.has_target)
            line->target = index_find(&index, line->flow.target);
        /* HotSpot names what a call leads to below the call's scope. */
        if (instruction && span_find(comment, "{runtime_call") && names_dead_end(comment))
            instruction->flow.falls_through = false;
    }
    index_free(&index);
}

static bool is_same_reading(const struct asm_profile *profile, const struct line *a,
                            const struct line *b)
{
    for (size_t i = 0; i <= profile->event_count; i++)
        if (share_at(a->shares, i) != share_at(b->shares, i))
            return false;
    return a->code == b->code;
}

/* Of two printings, the one with a scope counts: the other lay at the end of its listing. */
static void mark_repeats(struct asm_profile *profile, const struct region *region,
                         struct line_index *index)
{
    for (size_t i = region->first; i < region->end; i++) {
        struct line *line = &profile->lines[i];

        if (line->place_type != PLACE_ADDRESS)
            continue;

        struct line *earlier = &profile->lines[index_add(index, line->place, i)];

        if (earlier == line || !is_same_reading(profile, earlier, line))
            continue;
        if (!earlier->is_repeat && earlier->source_line == UNKNOWN && line->source_line != UNKNOWN)
            earlier->is_repeat = true;
        else
            line->is_repeat = true;
    }
}

/* Excerpts may be of different runs, which agree by chance. */
static void mark_all_repeats(struct asm_profile *profile)
{
    struct line_index index = {0};

    for (size_t i = 0; i < profile->region_count; i++)
        if (profile->regions[i].total)
            mark_repeats(profile, &profile->regions[i], &index);
    index_free(&index);
}

double listed_share(const struct asm_profile *profile, const struct region *region, double *slack)
{
    double sum = 0;

    *slack = ROUNDING;
    for (size_t i = region->first; i < region->end; i++) {
        const double *shares = profile->lines[i].shares;

        sum += share_at(shares, 0) + share_at(shares, profile->event_count);
        *slack += shares ? ROUNDING : 0;
    }
    return sum;
}

/* The costliest run of sampled addresses that lie at most `margin` apart. Returns its share. */
static double find_range(const struct asm_profile *profile, struct region *region, uint64_t margin)
{
    struct label *label = &region->label;
    uint64_t start = 0, end = 0;
    double sum = -1, best = -1;

    for (size_t i = region->first; i < region->end; i++) {
        const struct line *line = &profile->lines[i];

        if (line->place_type != PLACE_ADDRESS || !shares_exist(profile, line->shares))
            continue;
        if (sum < 0 || line->place - end > margin) {
            start = line->place;
            sum = 0;
        }
        end = line->place;
        sum += line->shares[0] + line->shares[profile->event_count];
        if (sum >= best) {
            best = sum;
            label->has_range = true;
            label->start = start;
            label->end = end;
        }
    }
    return best;
}

/* A listing's margins may show samples of its neighbours; the total tells whether they do. */
static void complete_region(struct asm_profile *profile, struct region *region)
{
    double slack;

    listed_share(profile, region, &slack);
    if (!region->label.has_range &&
        (!region->total || profile->is_local ||
         find_range(profile, region, USUAL_MERGE_MARGIN) + slack < region->total[0]))
        find_range(profile, region, UINT64_MAX);
    if (region->total)
        return;
    region->is_excerpt = !profile->is_local;
    region->total = asm_new_shares(profile);
    for (size_t i = region->first; i < region->end; i++)
        shares_add(profile, region->total, profile->lines[i].shares, 1);
}

/* Turns each symbol's own shares into the profile's. False if a sample count is missing. */
static bool weigh_regions(struct asm_profile *profile, bool warns)
{
    double total = 0;

    if (profile->region_count < 2)
        return true;
    for (size_t i = 0; i < profile->region_count; i++) {
        if (profile->regions[i].samples == UNKNOWN) {
            if (warns)
                diag_warning(profile->source.data,
                             "symbols cannot be compared without their sample counts, so each "
                             "one's shares add up to 100; perf annotate -n prints the counts");
            return false;
        }
        total += (double)profile->regions[i].samples;
    }
    for (size_t i = 0; i < profile->region_count && total > 0; i++)
        profile->regions[i].weight = (double)profile->regions[i].samples / total;
    profile->is_computed = true;
    if (warns && profile->event_count > 1)
        diag_warning(profile->source.data,
                     "symbols are weighed by the first event's samples, for the other events too");
    return true;
}

static void tabulate_regions(struct asm_profile *profile)
{
    for (size_t i = 0; i < profile->region_count; i++) {
        const struct region *region = &profile->regions[i];
        struct table_entry *entry = asm_add_entry(profile, TABLE_REGIONS);

        entry->label = region->label;
        entry->rank = region->number;
        entry->shares = asm_new_shares(profile);
        shares_add(profile, entry->shares, region->total, region->weight);
    }
    tables_complete(profile);
}

void asm_finish(struct asm_profile *profile, const struct asm_request *request)
{
    bool fits = true;

    for (size_t i = 0; i < profile->region_count; i++) {
        link_jumps(profile, &profile->regions[i]);
        fits &= scopes_resolve(profile, &profile->regions[i]);
    }
    if (!fits)
        diag_error("%s: " BEYOND_FRAME_LIMIT, profile->source.data);
    if (!profile->is_local)
        mark_all_repeats(profile);
    for (size_t i = 0; i < profile->region_count; i++)
        complete_region(profile, &profile->regions[i]);
    if (profile->is_local && weigh_regions(profile, request->compares_regions))
        tabulate_regions(profile);
    request->take(profile, request->settings);
}
