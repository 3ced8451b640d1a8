#include "gprof-flat/gmon/recording.h"

#include "base/decimal.h"
#include "base/limits.h"
#include "profile/cycles.h"

enum { MOST_HISTOGRAMS = 4096, UNMERGED_ARCS = 1 << 19 };

#define SCALE_TOLERANCE 1e-6

double histogram_scale(const struct histogram *histogram)
{
    const uint64_t units = (histogram->high - histogram->low) / 2;

    return histogram->bin_count ? (double)units / histogram->bin_count : 0;
}

uint64_t recording_granularity(const struct gmon_recording *recording)
{
    return recording->histograms ? 2 * (uint64_t)histogram_scale(recording->histograms) : 0;
}

bool bins_add(struct bins *bins, uint32_t histogram, uint32_t bin, int64_t count)
{
    const struct pair key = {histogram, bin};

    bins->samples.width = 1;
    return count_add(&bins->total, count) && tally_add(&bins->samples, KEY(key), &count);
}

/* Merging now and then, caller by caller, is several times faster than a hash table of pairs. */
void arcs_merge(struct arcs *arcs)
{
    struct lists callees = arcs_by_caller(arcs->node_count, arcs->ends, arcs->count);
    struct pair *firsts = ecalloc(arcs->node_count, sizeof *firsts); /* caller + 1, and arc */

    for (size_t i = 0; i < arcs->count; i++) {
        const uint32_t arc = callees.items[i];
        struct pair *first = &firsts[arcs->ends[arc].second];

        if (first->first == arcs->ends[arc].first + 1) {
            arcs->counts[first->second] += arcs->counts[arc];
            arcs->counts[arc] = DELETED_ARC;
        } else {
            *first = (struct pair){arcs->ends[arc].first + 1, arc};
        }
    }
    free(firsts);
    lists_free(&callees);
    arcs_compact(arcs);
}

void arcs_compact(struct arcs *arcs)
{
    arcs->distinct = 0;
    for (size_t arc = 0; arc < arcs->count; arc++) {
        if (arcs->counts[arc] != DELETED_ARC) {
            arcs->ends[arcs->distinct] = arcs->ends[arc];
            arcs->counts[arcs->distinct++] = arcs->counts[arc];
        }
    }
    arcs->count = arcs->distinct;
}

bool arcs_add(struct arcs *arcs, struct pair ends, int64_t count)
{
    const size_t higher = ends.first > ends.second ? ends.first : ends.second;

    if (!count_add(&arcs->total, count))
        return false;
    if (arcs->count > UNMERGED_ARCS + 2 * arcs->distinct)
        arcs_merge(arcs);
    if (higher >= arcs->node_count)
        arcs->node_count = higher + 1;
    RESERVE(arcs->ends, arcs->end_capacity, arcs->count + 1);
    RESERVE(arcs->counts, arcs->count_capacity, arcs->count + 1);
    arcs->ends[arcs->count] = ends;
    arcs->counts[arcs->count++] = count;
    return true;
}

/* Why the histogram cannot be added, or NULL. `id` is then its place, which may be a new one. */
static const char *place_histogram(const struct gmon_recording *recording,
                                   const struct sample_unit *sampling,
                                   const struct histogram *histogram, uint32_t *id)
{
    *id = 0;
    if (recording->histogram_count == 0)
        return NULL;

    const double difference = histogram_scale(histogram) - histogram_scale(recording->histograms);

    if (sampling->rate != recording->sampling.rate ||
        strcmp(sampling->dimension, recording->sampling.dimension) != 0)
        return "its sampling rate or unit differs from that of the histograms before it";
    if (difference > SCALE_TOLERANCE || difference < -SCALE_TOLERANCE)
        return "its bins differ in width from those of the histograms before it";
    for (; *id < recording->histogram_count; ++*id) {
        const struct histogram *known = &recording->histograms[*id];

        if (known->low == histogram->low && known->high == histogram->high)
            return NULL;
        if (known->low < histogram->high && histogram->low < known->high)
            return "its addresses overlap those of another histogram without being the same";
    }
    return *id < MOST_HISTOGRAMS ? NULL : "more address ranges than the limit of 4096";
}

const char *recording_add_histogram(struct gmon_recording *recording,
                                    const struct sample_unit *sampling, struct histogram histogram,
                                    uint32_t *id)
{
    const char *obstacle = place_histogram(recording, sampling, &histogram, id);

    if (!obstacle && *id == recording->histogram_count) {
        RESERVE(recording->histograms, recording->histogram_capacity, *id + 1U);
        recording->histograms[recording->histogram_count++] = histogram;
        recording->sampling = *sampling;
    }
    return obstacle;
}

static const char *find_obstacle(const struct gmon_recording *sum,
                                 const struct gmon_recording *part)
{
    const char *obstacle = NULL;
    uint32_t id;

    if (part->arcs.total > INT64_MAX - sum->arcs.total ||
        part->bins.total > INT64_MAX - sum->bins.total)
        return BEYOND_COUNT_LIMIT;
    for (size_t i = 0; i < part->histogram_count && !obstacle; i++)
        obstacle = place_histogram(sum, &part->sampling, &part->histograms[i], &id);
    return obstacle;
}

const char *recording_add(struct gmon_recording *sum, struct gmon_recording *part)
{
    const char *obstacle = find_obstacle(sum, part);
    uint32_t ids[MOST_HISTOGRAMS] = {0};

    if (sum->histogram_count == 0 && !sum->has_arcs) {
        *sum = *part;
        *part = (struct gmon_recording){0};
    }
    for (size_t i = 0; i < part->histogram_count && !obstacle; i++)
        obstacle = recording_add_histogram(sum, &part->sampling, part->histograms[i], &ids[i]);
    if (obstacle)
        return obstacle;
    for (uint32_t i = 0; i < tally_size(&part->bins.samples); i++) {
        const struct pair key = tally_pair(&part->bins.samples, i);

        bins_add(&sum->bins, ids[key.first], key.second, *tally_counts(&part->bins.samples, i));
    }
    for (size_t i = 0; i < part->arcs.count; i++)
        arcs_add(&sum->arcs, part->arcs.ends[i], part->arcs.counts[i]);
    sum->has_arcs |= part->has_arcs;
    return NULL;
}

void recording_free(struct gmon_recording *recording)
{
    free(recording->histograms);
    tally_free(&recording->bins.samples);
    free(recording->arcs.ends);
    free(recording->arcs.counts);
}
