#include "asm-hot/samples/regions.h"

#include "asm-hot/code/code.h"
#include "asm-hot/resolve.h"
#include "base/diag.h"

#include <inttypes.h>
#include <poll.h>
#include <sys/ioctl.h>
#include <unistd.h>

struct region_builder {
    const struct sampling *sampling;
    struct asm_profile profile;
    struct sampled_addresses samples;
    struct code code;
    double hot_count; /* a region with more of the first event is listed */
    bool has_bytes;
};

/* Sites that lie close together, in one function. */
struct cluster {
    const struct sample_site *first, *last;
    double *counts;
};

static bool are_close(const struct region_builder *builder, const struct sample_site *a,
                      const struct sample_site *b)
{
    return b->place - a->place <= builder->sampling->merge_margin;
}

/* Before any code is known; regions can only turn out smaller. The caller frees the result. */
static bool *find_hot_sites(const struct region_builder *builder)
{
    const struct sample_site *sites = builder->samples.sites;
    const size_t count = builder->samples.site_count;
    bool *may_be_hot = ecalloc(count, sizeof *may_be_hot);
    double cost = 0;

    for (size_t first = 0, last = 0; last < count; last++) {
        cost += sites[last].counts[0];
        if (last + 1 < count && are_close(builder, &sites[last], &sites[last + 1]))
            continue;
        for (; first <= last; first++)
            may_be_hot[first] = cost > builder->hot_count;
        cost = 0;
    }
    return may_be_hot;
}

static bool are_comparable(const struct sample_site *a, const struct sample_site *b)
{
    return a->space == b->space && a->is_located == b->is_located;
}

/* Ties keep JMH's order, that of addresses as signed numbers. */
static int compare_clusters(const void *first, const void *second)
{
    const struct cluster *a = first, *b = second;

    if (a->counts[0] != b->counts[0])
        return a->counts[0] > b->counts[0] ? -1 : 1;
    if (a->first->address != b->first->address)
        return (int64_t)a->first->address < (int64_t)b->first->address ? -1 : 1;
    return a->first < b->first ? -1 : 1;
}

static struct cluster *find_clusters(struct region_builder *builder, size_t *count)
{
    const struct sample_site *const end = builder->samples.sites + builder->samples.site_count;
    struct cluster *clusters = ecalloc(builder->samples.site_count, sizeof *clusters), *last = NULL;

    *count = 0;
    for (const struct sample_site *site = builder->samples.sites; site < end; site++) {
        if (!last || !are_comparable(last->last, site) || !are_close(builder, last->last, site) ||
            last->last->label.title != site->label.title) {
            last = &clusters[(*count)++];
            *last = (struct cluster){site, site, asm_new_shares(&builder->profile)};
        }
        last->last = site;
        shares_add(&builder->profile, last->counts, site->counts, 1);
    }
    qsort(clusters, *count, sizeof *clusters, compare_clusters);
    return clusters;
}

static void convert_to_shares(const struct region_builder *builder, double *counts)
{
    for (size_t i = 0; counts && i < builder->profile.event_count; i++)
        if (counts[i] > 0)
            counts[i] = 100 * counts[i] / decimal_to_double(builder->samples.totals[i]);
}

/* An instruction has one address. A row of bytes has all up to the next row's. */
static uint64_t last_address_of(const struct asm_profile *profile, size_t index)
{
    const struct line *line = &profile->lines[index];

    if (!instruction_split(asm_text(profile, line->code)).is_bytes)
        return line->place;
    for (size_t i = index + 1; i < profile->line_count; i++)
        if (profile->lines[i].type == LINE_INSTRUCTION && profile->lines[i].place > line->place)
            return profile->lines[i].place - 1;
    return line->place + LONGEST_BYTE_ROW - 1;
}

/* The sites whose places compare with the cluster's. */
static const struct sample_site *space_of(const struct region_builder *builder,
                                          const struct cluster *cluster, size_t *count)
{
    const struct sample_site *first = cluster->first, *end = cluster->last;

    while (first > builder->samples.sites && are_comparable(first - 1, cluster->first))
        first--;
    while (end < builder->samples.sites + builder->samples.site_count &&
           are_comparable(end, cluster->first))
        end++;
    *count = (size_t)(end - first);
    return first;
}

/* Returns how much of the cluster's own first event found its instruction. */
static double credit_lines(struct region_builder *builder, const struct cluster *cluster)
{
    struct asm_profile *profile = &builder->profile;
    size_t count;
    const struct sample_site *sites = space_of(builder, cluster, &count);
    double credited = 0;

    for (size_t i = asm_last_region(profile)->first; i < profile->line_count; i++) {
        struct line *line = &profile->lines[i];

        if (line->type != LINE_INSTRUCTION)
            continue;

        const uint64_t last = last_address_of(profile, i);

        builder->has_bytes |= last != line->place;
        for (const struct sample_site *site = sites + sites_lower_bound(sites, count, line->place);
             site < sites + count && site->place <= last; site++) {
            line->shares = line->shares ? line->shares : asm_new_shares(profile);
            shares_add(profile, line->shares, site->counts, 1);
            credited += site >= cluster->first && site <= cluster->last ? site->counts[0] : 0;
        }
        convert_to_shares(builder, line->shares);
    }
    return credited;
}

static void list_region(struct region_builder *builder, const struct cluster *cluster,
                        struct label label, bool needs_listing)
{
    struct asm_profile *profile = &builder->profile;
    const struct block *block =
        needs_listing ? code_find(&builder->code, cluster->first, label.end) : NULL;
    struct region *region = asm_add_region(profile);

    region->label = label;
    region->total = cluster->counts;
    if (block) {
        block_list(block, profile, label.start, label.end, builder->sampling->print_margin);
        if (credit_lines(builder, cluster) < cluster->counts[0] * (1 - 1e-9))
            diag_warning(profile->source.data,
                         "samples of region %" PRId64 " lie between its instructions, and are not "
                         "listed; is this the code that ran?",
                         region->number);
    } else {
        asm_add_note(profile, LINE_REMARK, SPAN("<no assembly is recorded, native region>"));
        if (needs_listing && !span_starts(asm_text(profile, label.compiler), "[kernel"))
            diag_warning(profile->source.data, "there is no code for region %" PRId64 ", %.*s",
                         region->number, SPAN_QUOTE(asm_text(profile, label.function)));
    }
}

static void add_regions(struct region_builder *builder, bool needs_listings)
{
    size_t count;
    struct cluster *clusters = find_clusters(builder, &count);

    for (size_t i = 0; i < count; i++) {
        struct table_entry *entry = asm_add_entry(&builder->profile, TABLE_REGIONS);

        entry->label = clusters[i].first->label;
        entry->label.has_range = true;
        entry->label.start = clusters[i].first->place;
        entry->label.end = clusters[i].last->place;
        entry->rank = (int64_t)i + 1;
        entry->shares = clusters[i].counts;
        if (clusters[i].counts[0] > builder->hot_count)
            list_region(builder, &clusters[i], entry->label, needs_listings);
        convert_to_shares(builder, clusters[i].counts);
    }
    free(clusters);
    if (builder->has_bytes)
        diag_warning(builder->profile.source.data,
                     "code is not disassembled: the JVM lacked hsdis");
    if (builder->profile.region_count == 0 && needs_listings)
        diag_warning(builder->profile.source.data,
                     "no region is hot enough to be listed; lower --hot-threshold");
}

/* Without a listing to make, code only improves the names: a pipe gets a moment to bring it. */
static bool has_code_on_input(void)
{
    enum { PATIENCE_MS = 500 };
    struct pollfd input = {STDIN_FILENO, .events = POLLIN};
    int size = 0;

    if (isatty(STDIN_FILENO))
        return false;
    if (poll(&input, 1, PATIENCE_MS) == 0)
        diag_warning(NULL, "no code has come on standard input; the operand - waits for it");
    return ioctl(STDIN_FILENO, FIONREAD, &size) == 0 && size != 0;
}

static void build(struct region_builder *builder, const char *const *operands, size_t count,
                  const struct asm_request *request)
{
    const struct sampling *sampling = builder->sampling;
    struct asm_profile *profile = &builder->profile;
    const bool can_read_input = !builder->samples.are_from_perf &&
                                strcmp(sampling->path, "-") != 0 &&
                                (count || request->needs_listings || has_code_on_input());

    builder->hot_count =
        sampling->hot_threshold * decimal_to_double(builder->samples.totals[0]) * (1 + 1e-12);

    bool *may_be_hot = find_hot_sites(builder);

    builder->code.jvm = (struct jvm_code){&builder->samples, may_be_hot, {0}};
    builder->code.opens_libraries = builder->samples.are_from_perf || !(count || can_read_input);
    if (count || can_read_input)
        code_read(&builder->code, operands, count);
    free(may_be_hot);
    code_locate(&builder->code, builder->hot_count);
    profile->source = span_of(builder->samples.source);
    profile->threshold = asm_add_format(profile, "%.2f", 100 * sampling->hot_threshold);
    profile->skipped_seconds =
        asm_add_format(profile, "%.3f", (double)sampling->window.delay_ms / 1000);
    profile->is_computed = true;
    add_regions(builder, request->needs_listings);
    tables_complete(profile);
    asm_finish(profile, request);
}

void read_sampled(const struct sampling *sampling, const char *const *operands, size_t count,
                  const struct asm_request *request)
{
    struct region_builder builder = {
        sampling,
        .samples = {&builder.profile, &request->settings->input, .window = sampling->window}};

    asm_open(&builder.profile, "samples");
    samples_read(&builder.samples, sampling->path);
    if (builder.samples.site_count)
        build(&builder, operands, count, request);
    else if (diag_status() == STATUS_DONE)
        diag_error("%s: holds no samples", sampling->path);
    code_free(&builder.code);
    samples_free(&builder.samples);
    asm_close(&builder.profile);
}
