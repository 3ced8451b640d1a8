#include "emit.h"

#include "graph.h"
#include "views.h"

enum label {
    FUNCTION,
    FILE_NAME,
    OBJECT,
    LINE,
    ADDRESS,
    STACK,
    CALLER,
    CALLEE,
    CALLER_FILE,
    CALLEE_FILE,
    THREAD,
    PART,
    SOURCE,
    LABEL_COUNT
};

static const struct {
    const char *name;
    unsigned facet;
} labels[] = {
    {"function", FACET_NAME},
    {"file", FACET_FILE},
    {"object", FACET_OBJECT},
    {"line", FACET_LINE},
    {"address", FACET_ADDRESS},
    {"stack", FACET_STACK},
    {"caller", 0},
    {"callee", 0},
    {"caller_file", 0},
    {"callee_file", 0},
    {"thread", 0},
    {"part", 0},
    {"source", 0},
};

struct emitter {
    struct summary *summary;
    const struct profile *profile;
    const struct tally *sites;
    struct header header;
    size_t cost_count;
    enum label label_columns[LABEL_COUNT];
    struct cell values[LABEL_COUNT];
    struct cell cells[2 * LIMIT_EVENTS + 1 + LABEL_COUNT];
    uint32_t *homes; /* by name: the site that holds most of its cost; NULL if fl= says so */
};

static bool is_view(const struct summary *summary, enum view_kind kind)
{
    return summary->view == &views[kind];
}

/* Whether `file` is the function's home, and not the line's file. */
static bool shows_homes(const struct summary *summary)
{
    return is_view(summary, FUNCTIONS) && !summary->choices->by;
}

static bool shows_inclusive(const struct summary *summary)
{
    return is_view(summary, FUNCTIONS) && summary->choices->is_inclusive;
}

static bool is_asked_for(const struct summary *summary, enum label label)
{
    const char *by = summary->choices->by;
    bool is_asked = list_has(by ? by : view_labels(summary->view), labels[label].name);

    for (const struct condition *where = settings.conditions; where; where = where->next)
        is_asked |= strcmp(where->column, labels[label].name) == 0;
    return is_asked;
}

/* Rows have only the labels that are grouped by or tested, or that make a sum right. */
static bool has_label(const struct summary *summary, enum label label)
{
    const bool is_of_calls = label >= CALLER && label <= CALLEE_FILE;
    const bool is_filtered = settings.match || settings.exclude;

    if (is_view(summary, CALLS))
        return is_of_calls || (label >= THREAD && is_asked_for(summary, label));
    return !is_of_calls &&
           (is_asked_for(summary, label) || (label <= OBJECT && shows_inclusive(summary)) ||
            (is_filtered && label == (is_view(summary, STACKS) ? STACK : FUNCTION)));
}

unsigned emit_facets(const struct summary *summary)
{
    unsigned facets = 0;

    for (enum label label = 0; label < LABEL_COUNT; label++)
        facets |= has_label(summary, label) ? labels[label].facet : 0;
    if (shows_homes(summary) || (shows_inclusive(summary) && !is_asked_for(summary, FILE_NAME)))
        facets &= ~(unsigned)FACET_FILE;
    if (shows_homes(summary) || shows_inclusive(summary) || is_view(summary, CALLS))
        facets |= FACET_FUNCTION;
    return facets;
}

static void add_costs(struct header *header, const struct profile *profile, enum column_role role)
{
    for (size_t i = 0; i < profile->width; i++) {
        header_add_event(header, role == ROLE_INCLUSIVE ? "incl_" : "",
                         profile_text(profile, profile->events[i]), "");
        header->columns[header->count - 1].role = role;
    }
}

static void make_header(struct emitter *emitter)
{
    const struct summary *summary = emitter->summary;
    const struct profile *profile = emitter->profile;
    struct header *header = &emitter->header;

    if (is_view(summary, CALLS))
        header_add(header, SPAN("calls"));
    add_costs(header, profile,
              is_view(summary, CALLS) || profile->is_inclusive ? ROLE_INCLUSIVE : ROLE_COST);
    if (shows_inclusive(summary) && !profile->is_inclusive) {
        add_costs(header, profile, ROLE_INCLUSIVE);
        header_add_event(header, "", SPAN("calls"), "");
    }
    emitter->cost_count = header->count;
    for (enum label label = 0; label < LABEL_COUNT; label++) {
        if (has_label(summary, label)) {
            emitter->label_columns[header->count - emitter->cost_count] = label;
            header_add(header, span_of(labels[label].name));
        }
    }
}

static struct cell name_cell(const struct emitter *emitter, uint32_t name)
{
    return cell_text(profile_text(emitter->profile, name));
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

static void set_labels(const struct emitter *emitter, struct cell *cells)
{
    for (size_t i = emitter->cost_count; i < emitter->header.count; i++)
        cells[i] = emitter->values[emitter->label_columns[i - emitter->cost_count]];
}

static void add_site(struct emitter *emitter, const struct site *site, unsigned facets)
{
    const struct profile *profile = emitter->profile;
    struct cell *values = emitter->values;

    values[FUNCTION] = function_cell(emitter, site->function.name);
    values[FILE_NAME] = name_cell(emitter, facets & FACET_FILE ? site->file : site->function.home);
    values[OBJECT] = name_cell(emitter, site->function.object);
    values[LINE] = site->line ? cell_count(site->line) : cell_empty();
    values[ADDRESS] = profile->has_addresses ? cell_address(site->address) : cell_empty();
    values[STACK] = cell_stack(profile_text(profile, site->stack));
    set_labels(emitter, emitter->cells);
    summary_add(emitter->summary, emitter->cells, emitter->cells);
}

/* Equal costs go by the next events, and then by the file's name. */
static bool holds_more(const struct emitter *emitter, uint32_t entry, uint32_t rival)
{
    const int64_t *ours = tally_counts(emitter->sites, entry),
                  *theirs = tally_counts(emitter->sites, rival);
    struct site site, rival_site;

    tally_key(emitter->sites, entry, &site);
    tally_key(emitter->sites, rival, &rival_site);
    if ((site.function.home == NO_NAME) != (rival_site.function.home == NO_NAME))
        return site.function.home != NO_NAME;
    for (size_t i = 0; i < emitter->profile->width; i++)
        if (count_magnitude(ours[i]) != count_magnitude(theirs[i]))
            return count_magnitude(ours[i]) > count_magnitude(theirs[i]);
    return span_compare(profile_text(emitter->profile, site.function.home),
                        profile_text(emitter->profile, rival_site.function.home)) < 0;
}

/* Cachegrind and reports cannot tell inlined code from a namesake, so a name gets one home. */
static void find_homes(struct emitter *emitter)
{
    uint32_t *homes = emitter->homes = ecalloc(emitter->profile->names.count, sizeof *homes);

    memset(homes, 0xff, emitter->profile->names.count * sizeof *homes);
    for (uint32_t entry = 0; entry < tally_size(emitter->sites); entry++) {
        struct site site;

        tally_key(emitter->sites, entry, &site);
        if (homes[site.function.name] == NO_ID ||
            holds_more(emitter, entry, homes[site.function.name]))
            homes[site.function.name] = entry;
    }
}

static void move_home(const struct emitter *emitter, struct site *site)
{
    struct site home;

    if (span_is(profile_text(emitter->profile, site->function.name), OTHER_NAME)) {
        site->function.home = site->function.object = NO_NAME;
    } else {
        tally_key(emitter->sites, emitter->homes[site->function.name], &home);
        site->function = home.function;
    }
}

static void emit_sites(struct emitter *emitter, unsigned facets)
{
    const struct profile *profile = emitter->profile;

    if (shows_homes(emitter->summary) && profile->dialect != DIALECT_CALLGRIND &&
        !profile->is_inclusive)
        find_homes(emitter);
    set_counts(emitter, 0, NULL, emitter->cost_count);
    for (uint32_t entry = 0; entry < tally_size(emitter->sites); entry++) {
        struct site site;

        tally_key(emitter->sites, entry, &site);
        if (emitter->homes)
            move_home(emitter, &site);
        set_counts(emitter, 0, tally_counts(emitter->sites, entry), profile->width);
        add_site(emitter, &site, facets);
    }
    free(emitter->homes);
}

/* A function's inclusive costs and calls stand in one row: that of its home. */
static void emit_inclusive(struct emitter *emitter, const struct graph *graph, unsigned facets)
{
    static const int64_t nothing[LIMIT_EVENTS];
    const size_t width = emitter->profile->width;

    for (uint32_t entry = 0; entry < tally_size(&graph->functions); entry++) {
        const int64_t *counts = tally_counts(&graph->functions, entry);
        struct site site = {0};

        tally_key(&graph->functions, entry, &site.function);
        site.file = facets & FACET_FILE ? site.function.home : NO_NAME;

        const uint32_t own = names_find(&emitter->sites->keys, KEY(site));

        if (own != NO_ID)
            set_counts(emitter, 0, tally_counts(emitter->sites, own), width);
        else
            set_counts(emitter, 0, graph->nodes[entry].has_own_block ? nothing : NULL, width);
        set_counts(emitter, width, graph->nodes[entry].is_in_cycle ? NULL : counts, width);
        set_counts(emitter, 2 * width, &counts[width], 1);
        add_site(emitter, &site, facets);
    }
    set_counts(emitter, width, NULL, width + 1);
    for (uint32_t entry = 0; entry < tally_size(emitter->sites) && (facets & FACET_FILE); entry++) {
        struct site site;

        tally_key(emitter->sites, entry, &site);
        set_counts(emitter, 0, tally_counts(emitter->sites, entry), width);
        if (site.file != site.function.home)
            add_site(emitter, &site, facets);
    }
}

static void emit_calls(struct emitter *emitter, const struct graph *graph)
{
    const struct profile *profile = emitter->profile;

    for (uint32_t entry = 0; entry < tally_size(&profile->calls); entry++) {
        const int64_t *counts = tally_counts(&profile->calls, entry);
        struct call call;

        tally_key(&graph->functions, graph->arcs[entry].first, &call.caller);
        tally_key(&graph->functions, graph->arcs[entry].second, &call.callee);
        emitter->values[CALLER] = function_cell(emitter, call.caller.name);
        emitter->values[CALLEE] = function_cell(emitter, call.callee.name);
        emitter->values[CALLER_FILE] = name_cell(emitter, call.caller.home);
        emitter->values[CALLEE_FILE] = name_cell(emitter, call.callee.home);
        set_counts(emitter, 0, &counts[profile->width], 1);
        set_counts(emitter, 1, counts, profile->width);
        set_labels(emitter, emitter->cells);
        summary_add(emitter->summary, emitter->cells, emitter->cells);
    }
}

static void emit_rows(struct emitter *emitter, unsigned facets)
{
    const struct profile *profile = emitter->profile;
    struct graph graph;

    if (!is_view(emitter->summary, CALLS) &&
        !(shows_inclusive(emitter->summary) && profile->dialect == DIALECT_CALLGRIND)) {
        emit_sites(emitter, facets);
        return;
    }

    const bool fits = graph_open(&graph, profile, emitter->sites);

    if (is_view(emitter->summary, CALLS))
        emit_calls(emitter, &graph);
    else if (fits)
        emit_inclusive(emitter, &graph, facets);
    else
        input_error_at(profile->in, 0, "inclusive costs: " BEYOND_COUNT_LIMIT);
    graph_close(&graph);
}

/* Why the profile cannot fill the view, or NULL. */
static const char *what_is_missing(const struct summary *summary, const struct profile *profile,
                                   unsigned facets)
{
    if (tally_size(&profile->sites[0]) == 0)
        return NULL;
    if ((facets & FACET_STACK) && !profile->has_stacks)
        return "the profile has no stacks; record it with valgrind --tool=callgrind "
               "--separate-callers=N";
    if ((facets & FACET_ADDRESS) && !profile->has_addresses)
        return "the profile has no addresses; record it with valgrind --tool=callgrind "
               "--dump-instr=yes";
    if (is_view(summary, LINES) && !profile->has_lines && profile->dialect == DIALECT_PRINTED)
        return "the report lists no source lines";
    if (shows_inclusive(summary) && (facets & ~(unsigned)(FACET_FUNCTION | FACET_FILE)))
        return "inclusive costs belong to whole functions, not to lines, addresses or stacks";
    return NULL;
}

/* Beside other views, an empty table says enough. */
static void note_missing_calls(const struct summary *summary, const struct profile *profile)
{
    if (settings.view_count > 1 || profile->dialect == DIALECT_CALLGRIND)
        return;
    if (is_view(summary, CALLS) && !tally_size(&profile->calls))
        input_note(profile->in, 0, "no calls are recorded here; Callgrind's own files have them");
    else if (shows_inclusive(summary) && !profile->is_inclusive)
        input_note(profile->in, 0, "inclusive costs need a Callgrind file, and are left empty");
}

void emit(struct summary *summary, const struct profile *profile, const struct tally *sites)
{
    const unsigned facets = emit_facets(summary);
    const char *missing = what_is_missing(summary, profile, facets);

    if (missing) {
        if (settings.view_count > 1)
            input_note(profile->in, 0, "%s", missing);
        else
            input_error_at(profile->in, 0, "%s", missing);
        return;
    }

    struct emitter *emitter = emalloc(sizeof *emitter);

    *emitter = (struct emitter){.summary = summary, .profile = profile, .sites = sites};
    emitter->values[THREAD] = name_cell(emitter, profile->thread);
    emitter->values[PART] = cell_if_known(profile->part);
    emitter->values[SOURCE] = cell_text(profile->in->source);
    make_header(emitter);
    note_missing_calls(summary, profile);
    if (summary_begin_table(summary, &emitter->header, view_labels(summary->view), profile->in)) {
        summary->is_from_profiles = true;
        emit_rows(emitter, facets);
        summary_end_table(summary);
    }
    header_free(&emitter->header);
    free(emitter);
}
