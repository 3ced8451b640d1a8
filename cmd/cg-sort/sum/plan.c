#include "cg-sort/sum/plan.h"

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
    {"caller_object", 0},
    {"callee_object", 0},
    {"thread", 0},
    {"part", 0},
    {"source", 0},
};

const char *label_name(enum cg_label label)
{
    return labels[label].name;
}

const struct pattern *condition_on(const struct summary *summary, enum cg_label label)
{
    const struct condition *where = summary->settings->filter.conditions;

    while (where && strcmp(where->column, labels[label].name) != 0)
        where = where->next;
    return where ? where->pattern : NULL;
}

static bool is_asked_for(const struct summary *summary, enum cg_label label)
{
    const char *by = summary->choices->by;

    return list_has(by ? by : view_labels(summary->view), labels[label].name) ||
           condition_on(summary, label);
}

bool has_label(const struct summary *summary, enum cg_label label)
{
    const bool is_of_calls = label >= CALLER && label <= CALLEE_FILE;
    const bool is_filtered = filter_on_names(&summary->settings->filter);

    if (label == CALLER_OBJECT || label == CALLEE_OBJECT)
        return is_view(summary, CALLS) && summary->choices->has_call_objects;
    /* Without these, a function's rows from two parts of one file would be taken for namesakes. */
    if (summary->choices->is_unsummed && (label == THREAD || label == PART) &&
        (shows_inclusive(summary) || is_view(summary, CALLS)))
        return true;
    if (is_view(summary, CALLS))
        return is_of_calls || (label >= THREAD && is_asked_for(summary, label));
    return !is_of_calls &&
           (is_asked_for(summary, label) ||
            (label <= (is_view(summary, LINES) ? LINE : OBJECT) && shows_inclusive(summary)) ||
            (is_filtered && label == (is_view(summary, STACKS) ? STACK : FUNCTION)));
}

unsigned plan_facets(const struct summary *summary)
{
    unsigned facets = 0;

    for (enum cg_label label = 0; label < LABEL_COUNT; label++)
        facets |= has_label(summary, label) ? labels[label].facet : 0;
    if (shows_homes(summary) || (is_view(summary, FUNCTIONS) && !is_asked_for(summary, FILE_NAME)))
        facets &= ~(unsigned)FACET_FILE;
    if (shows_homes(summary) || shows_inclusive(summary) || is_view(summary, CALLS))
        facets |= FACET_FUNCTION;
    return facets;
}

/* Why the profile cannot fill the view, or NULL. */
static const char *what_is_missing(const struct summary *summary, const struct cg_profile *profile,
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
    if (shows_inclusive(summary) && (facets & (FACET_ADDRESS | FACET_STACK)))
        return "inclusive costs belong to functions and lines, not to addresses or stacks";
    if (shows_inclusive(summary) && (facets & FACET_LINE) && !is_view(summary, LINES))
        return "inclusive costs belong to whole functions here; -v lines has those of lines";
    return NULL;
}

/* Beside other views, an empty table says enough. */
static void note_missing_calls(const struct summary *summary, const struct cg_profile *profile)
{
    if (summary->settings->tables.view_count > 1 || summary->settings->wants_everything ||
        profile->dialect == DIALECT_CALLGRIND)
        return;
    if (is_view(summary, CALLS) && !tally_size(&profile->calls))
        input_note(profile->in, 0, "no calls are recorded here; Callgrind's own files have them");
    else if (shows_inclusive(summary) && !profile->is_inclusive)
        input_note(profile->in, 0, "inclusive costs need a Callgrind file, and are left empty");
}

bool plan_can_be_met(const struct summary *summary, const struct cg_profile *profile,
                     unsigned facets)
{
    const char *missing = what_is_missing(summary, profile, facets);

    if (missing && summary->settings->wants_everything)
        return false;
    if (!missing)
        note_missing_calls(summary, profile);
    else if (summary->settings->tables.view_count > 1)
        input_note(profile->in, 0, "%s", missing);
    else
        input_error_at(profile->in, 0, "%s", missing);
    return !missing;
}
