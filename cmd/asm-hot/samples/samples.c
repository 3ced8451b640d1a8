#include "asm-hot/samples/samples.h"

#include "asm-hot/detect.h"
#include "base/jobs.h"
#include "format/walk.h"
#include "perf/formats.h"

void samples_begin_input(struct sampled_addresses *samples, const struct input *in)
{
    await_turn();
    if (!samples->source)
        samples->source = span_duplicate(span_of(in->name));
}

int samples_event(struct sampled_addresses *samples, struct span name)
{
    const uint32_t id = names_add(&samples->events, name);

    return id < LIMIT_EVENTS ? (int)id : -1;
}

uint32_t samples_site(struct sampled_addresses *samples, struct span key, bool *is_new)
{
    const uint32_t id = names_add(&samples->keys, key);

    *is_new = id == samples->site_count;
    if (*is_new) {
        RESERVE(samples->sites, samples->site_capacity, samples->site_count + 1);
        samples->sites[samples->site_count++] =
            (struct sample_site){.symbol_offset = NO_OFFSET, .file_offset = NO_OFFSET};
    }
    return id;
}

bool samples_count(struct sampled_addresses *samples, uint32_t site, int event,
                   struct decimal count)
{
    const size_t known = samples->cells.count;

    if (!decimal_add(&samples->totals[event], count))
        return false;

    const uint32_t cell = pairs_add(&samples->cells, site, (uint32_t)event);

    if (cell == known) {
        RESERVE(samples->cell_counts, samples->cell_capacity, known + 1);
        samples->cell_counts[cell] = 0;
    }
    samples->cell_counts[cell] += count.scale ? decimal_to_double(count) : (double)count.units;
    return true;
}

/* perf names the map of a JIT compiler where it has no object. */
static void label_as_recorded(struct asm_profile *profile, struct sample_site *site)
{
    const struct span object = base_name(asm_text(profile, site->path));
    const bool is_jit = span_starts(object, "perf-") && span_ends(object, ".map");
    const bool is_named = site->symbol && !span_is(asm_text(profile, site->symbol), "[unknown]");

    if (is_jit && !is_named) {
        site->label.function = asm_add_text(profile, SPAN("<unknown>"));
    } else {
        site->label.compiler = asm_add_text(profile, object.size ? object : SPAN("[unknown]"));
        site->label.function =
            site->symbol ? site->symbol : asm_add_text(profile, SPAN(UNKNOWN_NAME));
    }
    site->label.title = site->label.function;
    site->space = site->path;
    site->place = site->address;
}

static int compare_addresses(const void *first, const void *second)
{
    const struct sample_site *a = first, *b = second;

    if (a->address != b->address)
        return a->address < b->address ? -1 : 1;
    return (a->symbol > b->symbol) - (a->symbol < b->symbol);
}

static void settle_sites(struct sampled_addresses *samples)
{
    struct asm_profile *profile = samples->profile;
    size_t kept = 0, columns[LIMIT_EVENTS] = {0};

    for (size_t i = 0; i < LIMIT_EVENTS; i++) {
        const struct decimal total = samples->totals[i];

        if (!samples->is_sampled[i])
            continue;
        columns[i] = profile->event_count;
        samples->totals[columns[i]] = total;
        asm_add_event(profile, samples->events.items[i], total.scale ? UNKNOWN : total.units);
    }
    for (size_t i = 0; i < samples->cells.count; i++) {
        struct sample_site *site = &samples->sites[samples->cells.items[i].first];

        site->counts = site->counts ? site->counts : asm_new_shares(profile);
        site->counts[columns[samples->cells.items[i].second]] = samples->cell_counts[i];
    }
    for (size_t i = 0; i < samples->site_count; i++) {
        if (shares_exist(profile, samples->sites[i].counts)) {
            samples->sites[kept] = samples->sites[i];
            label_as_recorded(profile, &samples->sites[kept++]);
        }
    }
    samples->site_count = kept;
    if (kept)
        qsort(samples->sites, kept, sizeof *samples->sites, compare_addresses);
    names_free(&samples->keys);
}

static void refuse_code(struct input *in, void *unused)
{
    (void)unused;
    input_error_at(in, 0,
                   "this is code, which belongs among the operands; --samples takes perf.data, "
                   "perf script text or a table");
}

void samples_read(struct sampled_addresses *samples, const char *path)
{
    static const struct reader readers[] = {
        {&format_perf_data, read_perf},
        {&format_perf_script, read_perf},
        {&format_loose_perf_script, read_perf},
        {&format_bare_perf_script, read_perf},
        {&format_tsv, read_sample_table},
        {&format_loose_tsv, read_sample_table},
        {&format_hotspot_log, refuse_code},
        {&format_objdump, refuse_code},
        {&format_elf, refuse_code},
        {0},
    };

    walk(&path, 1, samples->input, readers, samples);
    settle_sites(samples);
}

size_t sites_lower_bound(const struct sample_site *sites, size_t count, uint64_t place)
{
    size_t low = 0;

    while (low < count) {
        const size_t middle = low + (count - low) / 2;

        if (sites[middle].place < place)
            low = middle + 1;
        else
            count = middle;
    }
    return low;
}

void samples_free(struct sampled_addresses *samples)
{
    free(samples->source);
    free(samples->sites);
    free(samples->cell_counts);
    names_free(&samples->events);
    pairs_free(&samples->cells);
}
