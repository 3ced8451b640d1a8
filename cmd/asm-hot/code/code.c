#include "asm-hot/code/code.h"
#include "asm-hot/detect.h"

#include "base/diag.h"
#include "base/jobs.h"
#include "format/walk.h"

static struct native_code *add_native(struct code *code, struct object *object)
{
    if (!object)
        return NULL;
    RESERVE(code->natives, code->native_capacity, code->native_count + 1);
    code->natives[code->native_count] = (struct native_code){object, NO_ID};
    return &code->natives[code->native_count++];
}

static void read_log(struct input *in, void *context)
{
    struct code *code = context;

    await_turn();
    hotspot_read(in, &code->jvm);
}

static void read_listing(struct input *in, void *code)
{
    await_turn();
    add_native(code, object_from_listing(in));
}

static void read_executable(struct input *in, void *context)
{
    struct code *code = context;

    await_turn();
    code->opens_libraries |=
        add_native(code, object_from_executable(real_file_from_input(in))) != NULL;
}

static void refuse_report(struct input *in, void *unused)
{
    (void)unused;
    input_error_at(in, 0, "this is %s, which has its samples; leave out --samples",
                   in->format->description);
}

void code_read(struct code *code, const char *const *operands, size_t count)
{
    static const struct reader readers[] = {
        {&format_hotspot_log, read_log},
        {&format_print_assembly, read_log},
        {&format_objdump, read_listing},
        {&format_elf, read_executable},
        {&format_perfasm, refuse_report},
        {&format_perf_annotate, refuse_report},
        {0},
    };

    walk(operands, count, code->jvm.samples->input, readers, code);
}

static int compare_sites(const void *first, const void *second)
{
    const struct sample_site *a = first, *b = second;

    if (a->space != b->space)
        return a->space < b->space ? -1 : 1;
    if (a->is_located != b->is_located)
        return a->is_located ? -1 : 1;
    if (a->place != b->place)
        return a->place < b->place ? -1 : 1;
    return (a->label.title > b->label.title) - (a->label.title < b->label.title);
}

/* The sites of one path that no log has claimed. */
struct site_group {
    struct sample_site *sites;
    size_t count;
    double cost;
    bool has_object;
};

static struct site_group *find_groups(const struct sampled_addresses *samples, size_t *count)
{
    struct site_group *groups = NULL;
    size_t capacity = 0;

    *count = 0;
    for (struct sample_site *site = samples->sites; site < samples->sites + samples->site_count;
         site++) {
        if (site->is_located)
            continue;
        if (!groups || groups[*count - 1].sites->space != site->space) {
            RESERVE(groups, capacity, *count + 1);
            groups[(*count)++] = (struct site_group){.sites = site};
        }
        groups[*count - 1].count++;
        groups[*count - 1].cost += site->counts[0];
    }
    return groups;
}

static void match(struct code *code, struct native_code *native, struct site_group *group,
                  bool was_given)
{
    struct sampled_addresses *samples = code->jvm.samples;

    native->space = group->sites->space;
    group->has_object = true;
    if (locate_sites(native->object, samples->profile, group->sites, group->count))
        return;
    if (was_given)
        diag_error("%s: its symbols do not fit the samples; has it been built again since?",
                   native->object->file.name);
    else
        diag_warning(native->object->file.name, "has changed since the samples were taken");
}

/* The costliest with the object's name; else, for a renamed file, the one that its symbols fit. */
static struct site_group *choose_group(const struct asm_profile *profile,
                                       const struct object *object, struct site_group *groups,
                                       size_t count)
{
    struct site_group *best = NULL;
    double best_cost = 0;

    for (size_t i = 0; i < count; i++)
        if (!groups[i].has_object && (!best || groups[i].cost > best->cost) &&
            span_is(base_name(asm_text(profile, groups[i].sites->path)), object->own_name))
            best = &groups[i];
    if (best)
        return best;
    for (size_t i = 0; i < count; i++) {
        if (groups[i].has_object || groups[i].cost <= best_cost)
            continue;

        const double cost =
            groups[i].cost * object_fit(object, profile, groups[i].sites, groups[i].count);

        best = cost > best_cost ? &groups[i] : best;
        best_cost = cost > best_cost ? cost : best_cost;
    }
    return best;
}

/* The path comes from the samples, and may name anything: a kernel module, a map, "[vdso]". */
static void open_library(struct code *code, struct site_group *group)
{
    const struct span path = asm_text(code->jvm.samples->profile, group->sites->path);

    if (!span_starts(path, "/") || !is_linked_elf(path.data))
        return;

    struct native_code *native =
        add_native(code, object_from_executable(real_file_from_path(path)));

    if (native)
        match(code, native, group, false);
}

/* The sites are sorted by place, so those of a symbol come together. */
static void find_hot_symbols(const struct native_code *native,
                             const struct sampled_addresses *samples, double hot_count)
{
    struct symbols *hot = &native->object->hot;
    const struct symbol *last = NULL;
    double cost = 0;

    for (size_t i = 0; i < samples->site_count; i++) {
        const struct sample_site *site = &samples->sites[i];
        const struct symbol *symbol = site->space == native->space && site->is_located
                                          ? object_symbol_at(native->object, site->place)
                                          : NULL;

        cost = site->counts[0] + (symbol == last ? cost : 0);
        last = symbol;
        if (symbol && cost > hot_count &&
            (!hot->count || hot->items[hot->count - 1].end <= symbol->address))
            symbols_add(hot, (struct symbol){asm_text(samples->profile, site->label.function).data,
                                             symbol->address, .end = symbol->end});
    }
}

void code_locate(struct code *code, double hot_count)
{
    struct sampled_addresses *samples = code->jvm.samples;
    size_t count;

    qsort(samples->sites, samples->site_count, sizeof *samples->sites, compare_sites);

    struct site_group *groups = find_groups(samples, &count);

    for (size_t i = 0; i < code->native_count; i++) {
        struct native_code *native = &code->natives[i];
        struct site_group *group = choose_group(samples->profile, native->object, groups, count);

        if (group)
            match(code, native, group, true);
        else
            diag_warning(native->object->file.name, "no sample lies in this");
    }
    for (size_t i = 0; i < count && code->opens_libraries; i++)
        if (!groups[i].has_object && groups[i].cost > hot_count)
            open_library(code, &groups[i]);
    free(groups);
    qsort(samples->sites, samples->site_count, sizeof *samples->sites, compare_sites);
    for (size_t i = 0; i < code->native_count; i++)
        find_hot_symbols(&code->natives[i], samples, hot_count);
}

const struct block *code_find(struct code *code, const struct sample_site *site, uint64_t end)
{
    const struct span function = asm_text(code->jvm.samples->profile, site->label.function);

    if (!site->is_located)
        return NULL;
    for (size_t i = 0; i < code->native_count; i++)
        if (code->natives[i].space == site->space)
            return object_code(code->natives[i].object, site->place, end, function.data);
    return blocks_find(&code->jvm.blocks, site->place, end);
}

void code_free(struct code *code)
{
    for (size_t i = 0; i < code->native_count; i++)
        object_free(code->natives[i].object);
    free(code->natives);
    blocks_free(&code->jvm.blocks);
}
