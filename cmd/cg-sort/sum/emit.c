#include "cg-sort/sum/emit.h"

#include "cg-sort/sum/graph.h"
#include "cg-sort/sum/home_file.h"
#include "cg-sort/sum/plan.h"

struct emitter {
    struct summary *summary;
    const struct cg_profile *profile;
    size_t tally;
    const struct tally *sites; /* that one */
    struct header header;
    size_t cost_count;
    enum cg_label label_columns[LABEL_COUNT];
    struct cell values[LABEL_COUNT];
    struct cell cells[2 * LIMIT_EVENTS + 1 + LABEL_COUNT];
};

static void add_costs(struct header *header, const struct cg_profile *profile,
                      enum column_role role)
{
    for (size_t i = 0; i < profile->width; i++) {
        header_add_event(header, role == ROLE_INCLUSIVE ? "incl_" : "",
                         cg_text(profile, profile->events[i]), "");
        header->columns[header->count - 1].role = role;
    }
}

static void make_header(struct emitter *emitter)
{
    const struct summary *summary = emitter->summary;
    const struct cg_profile *profile = emitter->profile;
    struct header *header = &emitter->header;

    if (is_view(summary, CALLS))
        header_add(header, SPAN("calls"));
    add_costs(header, profile,
              is_view(summary, CALLS) || profile->is_inclusive ? ROLE_INCLUSIVE : ROLE_COST);
    if (shows_inclusive(summary) && !profile->is_inclusive) {
        add_costs(header, profile, ROLE_INCLUSIVE);
        if (is_view(summary, FUNCTIONS))
            header_add_event(header, "", SPAN("calls"), "");
    }
    emitter->cost_count = header->count;
    for (enum cg_label label = 0; label < LABEL_COUNT; label++) {
        if (has_label(summary, label) ||
            (profile->is_inclusive && label <= OBJECT && !is_view(summary, CALLS))) {
            emitter->label_columns[header->count - emitter->cost_count] = label;
            header_add(header, span_of(label_name(label)));
        }
    }
}

static struct cell name_cell(const struct emitter *emitter, uint32_t name)
{
    return cell_text(cg_text(emitter->profile, name));
}

static struct cell function_cell(const struct emitter *emitter, uint32_t name)
{
    return name == NO_NAME ? cell_string(UNKNOWN_NAME) : name_cell(emitter, name);
}

/* NULL for unknown counts. */
static void set_counts(struct emitter *emitter, size_t first, const int64_t *counts, size_t width)
{
    for (size_t i = 0; i < width; i++)
        emitter->cells[first + i] = counts ? cell_count(counts[i]) : cell_empty();
}

/* Call once the counts and the values are set. */
static void add_row(struct emitter *emitter)
{
    for (size_t i = emitter->cost_count; i < emitter->header.count; i++)
        emitter->cells[i] = emitter->values[emitter->label_columns[i - emitter->cost_count]];
    summary_add(emitter->summary, emitter->cells, emitter->cells);
}

static void add_site(struct emitter *emitter, const struct cg_site *site, unsigned facets)
{
    const struct cg_profile *profile = emitter->profile;
    struct cell *values = emitter->values;

    values[FUNCTION] = function_cell(emitter, site->function.name);
    values[FILE_NAME] = name_cell(emitter, facets & FACET_FILE ? site->file : site->function.home);
    /* What a report leaves out has no file, and here no function to say so. */
    if (profile->dialect == DIALECT_PRINTED && !(facets & FACET_NAME) && !site->file)
        values[FILE_NAME] = cell_string(OTHER_NAME);
    values[OBJECT] = name_cell(emitter, site->function.object);
    values[LINE] = site->line ? cell_count(site->line) : cell_empty();
    values[ADDRESS] = profile->has_addresses ? cell_address(site->address) : cell_empty();
    values[STACK] = cell_stack(cg_text(profile, site->stack));
    add_row(emitter);
}

static void emit_sites(struct emitter *emitter, unsigned facets)
{
    const struct cg_profile *profile = emitter->profile;
    const bool is_one_row = shows_homes(emitter->summary) &&
                            profile->dialect != DIALECT_CALLGRIND && !profile->is_inclusive;
    uint32_t *homes = is_one_row ? homes_find(profile, emitter->sites) : NULL;
    bool *is_merged = profile->is_inclusive ? cg_find_merged_names(profile) : NULL;

    set_counts(emitter, 0, NULL, emitter->cost_count);
    for (struct site_cursor at = {profile, .tally = emitter->tally}; cg_next_site(&at);) {
        struct cg_site site = at.site;

        if (homes)
            site.function = home_of(homes, profile, emitter->sites, site.function.name);
        set_counts(emitter, 0, is_merged && is_merged[site.function.name] ? NULL : at.counts,
                   profile->width);
        add_site(emitter, &site, facets);
    }
    free(is_merged);
    free(homes);
}

static void emit_lines(struct emitter *emitter, const struct cg_graph *graph, unsigned facets)
{
    const size_t width = emitter->profile->width;

    for (uint32_t entry = 0; entry < tally_size(&graph->lines); entry++) {
        const struct cg_site site = cg_site_at(&graph->lines, entry);

        set_counts(emitter, 0, cg_line_self(graph, entry), width);
        set_counts(emitter, width, cg_line_inclusive(graph, entry), width);
        add_site(emitter, &site, facets);
    }
}

/* A function's inclusive costs and calls stand in one row: that of its home. */
static void emit_functions(struct emitter *emitter, const struct cg_graph *owner, unsigned facets)
{
    static const int64_t nothing[LIMIT_EVENTS];
    const struct callgraph *graph = &owner->graph;
    const size_t width = emitter->profile->width;

    for (uint32_t id = 0; id < graph->function_count; id++) {
        const struct function *function = &graph->functions[id];
        struct cg_site site = {.function = cg_graph_function(owner, id)};

        site.file = facets & FACET_FILE ? site.function.home : NO_NAME;

        const uint32_t own = names_find(&emitter->sites->keys, KEY(site));

        if (own != NO_ID)
            set_counts(emitter, 0, tally_counts(emitter->sites, own), width);
        else
            set_counts(emitter, 0, function->is_listed ? nothing : NULL, width);
        set_counts(emitter, width, function->has_inclusive ? callgraph_inclusive(graph, id) : NULL,
                   width);
        set_counts(emitter, 2 * width, &function->calls.value, 1);
        add_site(emitter, &site, facets);
    }
    set_counts(emitter, width, NULL, width + 1);
    for (uint32_t entry = 0; entry < tally_size(emitter->sites) && (facets & FACET_FILE); entry++) {
        const struct cg_site site = cg_site_at(emitter->sites, entry);

        set_counts(emitter, 0, tally_counts(emitter->sites, entry), width);
        if (site.file != site.function.home)
            add_site(emitter, &site, facets);
    }
}

static void emit_calls(struct emitter *emitter, const struct cg_graph *owner)
{
    const struct callgraph *graph = &owner->graph;

    for (uint32_t arc = 0; arc < graph->arcs.count; arc++) {
        const struct cg_function caller = cg_graph_function(owner, graph->arcs.items[arc].first);
        const struct cg_function callee = cg_graph_function(owner, graph->arcs.items[arc].second);

        emitter->values[CALLER] = function_cell(emitter, caller.name);
        emitter->values[CALLEE] = function_cell(emitter, callee.name);
        emitter->values[CALLER_FILE] = name_cell(emitter, caller.home);
        emitter->values[CALLEE_FILE] = name_cell(emitter, callee.home);
        emitter->values[CALLER_OBJECT] = name_cell(emitter, caller.object);
        emitter->values[CALLEE_OBJECT] = name_cell(emitter, callee.object);
        set_counts(emitter, 0, &graph->calls[arc].count.value, 1);
        set_counts(emitter, 1,
                   graph->calls[arc].has_costs ? callgraph_call_costs(graph, arc) : NULL,
                   graph->width);
        add_row(emitter);
    }
    /* The costs of calls are shares of a total that this table does not hold. */
    for (size_t i = 0; i < graph->width && graph->arcs.count; i++) {
        double total = 0;

        for (uint32_t site = 0; site < tally_size(emitter->sites); site++)
            total += (double)tally_counts(emitter->sites, site)[i];
        summary_add_unlisted(emitter->summary, emitter->cells,
                             emitter->header.columns[1 + i].name + strlen("incl_"), total);
    }
}

static void emit_rows(struct emitter *emitter, unsigned facets)
{
    const struct cg_profile *profile = emitter->profile;
    struct cg_graph graph;

    if (!is_view(emitter->summary, CALLS) &&
        !(shows_inclusive(emitter->summary) && profile->dialect == DIALECT_CALLGRIND)) {
        emit_sites(emitter, facets);
        return;
    }

    cg_graph_open(&graph, profile, emitter->sites);
    if (is_view(emitter->summary, LINES))
        cg_graph_sum_lines(&graph, emitter->tally);
    if (graph.graph.has_overflowed)
        input_error_at(profile->in, 0, "inclusive costs: " BEYOND_COUNT_LIMIT);
    else if (is_view(emitter->summary, CALLS))
        emit_calls(emitter, &graph);
    else if (is_view(emitter->summary, LINES))
        emit_lines(emitter, &graph, facets);
    else
        emit_functions(emitter, &graph, facets);
    cg_graph_close(&graph);
}

void emit(struct summary *summary, const struct cg_profile *profile, size_t tally)
{
    const unsigned facets = plan_facets(summary);
    const char *labels = has_label(summary, CALLER_OBJECT)
                             ? "caller,callee,caller_file,callee_file,caller_object,callee_object"
                             : view_labels(summary->view);

    if (!plan_can_be_met(summary, profile, facets))
        return;

    struct emitter *emitter = emalloc(sizeof *emitter);

    *emitter = (struct emitter){summary, profile, tally, .sites = &profile->sites[tally]};
    emitter->values[THREAD] = name_cell(emitter, profile->thread);
    emitter->values[PART] = cell_if_known(profile->part);
    emitter->values[SOURCE] = cell_text(profile->in->source);
    make_header(emitter);
    if (summary_begin_table(summary, &emitter->header, labels, profile->in)) {
        summary->is_from_profiles = true;
        emit_rows(emitter, facets);
        summary_end_table(summary);
    }
    header_free(&emitter->header);
    free(emitter);
}
