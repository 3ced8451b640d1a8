#include "recording.h"

#include "base/decimal.h"
#include "base/limits.h"

enum { MOST_HISTOGRAMS = 4096 };

#define SCALE_TOLERANCE 1e-6

double histogram_scale(const struct histogram *histogram)
{
    const uint64_t units = (histogram->high - histogram->low) / 2;

    return histogram->bin_count ? (double)units / histogram->bin_count : 0;
}

uint64_t recording_granularity(const struct recording *recording)
{
    return recording->histograms ? 2 * (uint64_t)histogram_scale(recording->histograms) : 0;
}

bool tally_add(struct tally *tally, uint32_t first, uint32_t second, int64_t count)
{
    if (!count_add(&tally->total, count))
        return false;

    const size_t known = tally->keys.count;
    const uint32_t id = pairs_add(&tally->keys, first, second);

    RESERVE(tally->counts, tally->capacity, tally->keys.count);
    tally->counts[id] = (id < known ? tally->counts[id] : 0) + count;
    return true;
}

/* Why the histogram cannot be added, or NULL. `id` is then its place, which may be a new one. */
static const char *place_histogram(const struct recording *recording,
                                   const struct sampling *sampling,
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

const char *recording_add_histogram(struct recording *recording, const struct sampling *sampling,
                                    struct histogram histogram, uint32_t *id)
{
    const char *obstacle = place_histogram(recording, sampling, &histogram, id);

    if (!obstacle && *id == recording->histogram_count) {
        RESERVE(recording->histograms, recording->histogram_capacity, *id + 1U);
        recording->histograms[recording->histogram_count++] = histogram;
        recording->sampling = *sampling;
    }
    return obstacle;
}

static const char *find_obstacle(const struct recording *sum, const struct recording *part)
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

const char *recording_add(struct recording *sum, struct recording *part)
{
    const char *obstacle = find_obstacle(sum, part);
    uint32_t ids[MOST_HISTOGRAMS] = {0};

    if (sum->histogram_count == 0 && !sum->has_arcs) {
        *sum = *part;
        *part = (struct recording){0};
    }
    for (size_t i = 0; i < part->histogram_count && !obstacle; i++)
        obstacle = recording_add_histogram(sum, &part->sampling, part->histograms[i], &ids[i]);
    if (obstacle)
        return obstacle;
    for (size_t i = 0; i < part->bins.keys.count; i++)
        tally_add(&sum->bins, ids[part->bins.keys.items[i].first], part->bins.keys.items[i].second,
                  part->bins.counts[i]);
    for (size_t i = 0; i < part->arcs.keys.count; i++)
        tally_add(&sum->arcs, part->arcs.keys.items[i].first, part->arcs.keys.items[i].second,
                  part->arcs.counts[i]);
    sum->has_arcs |= part->has_arcs;
    return NULL;
}

static void tally_free(struct tally *tally)
{
    pairs_free(&tally->keys);
    free(tally->counts);
}

void recording_free(struct recording *recording)
{
    free(recording->histograms);
    tally_free(&recording->bins);
    tally_free(&recording->arcs);
}
