/* From bins to functions. As in gprof, addresses are counted in units of two bytes. */
#include "gprof-flat/gmon/graph.h"

#include "collections/sort.h"

struct bin {
    uint64_t low, high;
    double width; /* what an overlap with it is a fraction of */
    double samples;
};

/* Rounding can carry the last bin of a huge range beyond what an integer holds. */
static uint64_t bin_edge(const struct histogram *histogram, double scale, double place)
{
    const double offset = scale * place;

    return histogram->low / 2 + (offset < (double)INT64_MAX ? (uint64_t)offset : INT64_MAX);
}

/*
 * gprof divides by the mean width, though it has cut the edges to whole units. Its credits then
 * miss the number of samples by a little; ours do so only when its rule was asked for.
 */
static struct bin find_bin(const struct gmon_recording *recording, uint32_t id,
                           enum symbol_rule rule)
{
    const struct pair key = tally_pair(&recording->bins.samples, id);
    const struct histogram *histogram = &recording->histograms[key.first];
    const double scale = histogram_scale(recording->histograms);
    struct bin bin = {bin_edge(histogram, scale, key.second),
                      bin_edge(histogram, scale, key.second + 1.0), scale,
                      (double)*tally_counts(&recording->bins.samples, id)};

    if (rule == SYMBOLS_ALL) {
        bin.high += bin.high == bin.low;
        bin.width = (double)(bin.high - bin.low);
    }
    return bin;
}

static void add_credit(struct gprof_graph *graph, const struct bin *bin, uint64_t units,
                       struct credit credit)
{
    struct gprof_node *node = &graph->nodes[credit.function];

    if (units == 0)
        return;
    credit.samples = (double)units * bin->samples / bin->width;
    if (node->has_no_row) {
        graph->flat_total -= credit.samples;
        graph->left_out += credit.samples;
    } else {
        node->samples += credit.samples;
        RESERVE(graph->credits, graph->credit_capacity, graph->credit_count + 1);
        graph->credits[graph->credit_count++] = credit;
    }
}

static void credit_bin(struct gprof_graph *graph, const struct symbols *symbols,
                       const struct bin *bin)
{
    /* gprof ends each symbol at the next, and so never credits the last. */
    const size_t count = symbols->count - (graph->rule == SYMBOLS_GPROF);
    uint64_t unclaimed = bin->high - bin->low;

    graph->flat_total += bin->samples;
    for (uint32_t i = symbols_floor(symbols, bin->low * 2);
         i < count && symbols->items[i].address / 2 < bin->high; i++) {
        const struct symbol *symbol = &symbols->items[i];
        const uint64_t low = bin->low > symbol->address / 2 ? bin->low : symbol->address / 2;
        const uint64_t high = bin->high < symbol->end / 2 ? bin->high : symbol->end / 2;
        const uint64_t units = high > low ? high - low : 0;
        /* An odd address was rounded down into the symbol before. */
        const uint64_t start = 2 * low > symbol->address ? 2 * low : symbol->address;

        add_credit(graph, bin, units, (struct credit){i, start, .high = 2 * high});
        unclaimed -= units;
    }
    if (graph->rule == SYMBOLS_ALL)
        add_credit(graph, bin, unclaimed, (struct credit){.function = (uint32_t)symbols->count});
}

void credit_samples(struct gprof_graph *graph, const struct symbols *symbols)
{
    const struct tally *bins = &graph->recording->bins.samples;
    struct sort_key *order = ecalloc(tally_size(bins), sizeof *order);

    for (uint32_t i = 0; i < tally_size(bins); i++)
        order[i] = (struct sort_key){tally_pair(bins, i).first, tally_pair(bins, i).second, i};
    sort_keys(order, tally_size(bins));
    for (size_t i = 0; i < tally_size(bins); i++) {
        const struct bin bin = find_bin(graph->recording, order[i].item, graph->rule);

        credit_bin(graph, symbols, &bin);
    }
    free(order);
}
