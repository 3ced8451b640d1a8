/* prof-export: a profile in the format of another viewer. */
#include "prof-export/writers.h"

#include "base/diag.h"
#include "base/limits.h"
#include "draw/dot.h"
#include "draw/flame.h"
#include "io/output.h"
#include "prof-export/places.h"
#include "text/lex.h"

enum { FOLDED, SVG, PPROF, CALLGRIND, SPEEDSCOPE, DOT, CHROME, UNCHOSEN };

static const double dot_min_share = 0.01;

static void write_dot(const struct document *document)
{
    put_dot(output(), document->pruned, document->measure, document->title);
}

static const struct target {
    const char *suffixes; /* of the files that -o may name in place of --to */
    void (*write)(const struct document *document);
    bool is_graph, has_lines, can_diff, needs_positive_costs, needs_whole_costs;
} targets[] = {
    [FOLDED] = {".folded .collapsed", write_folded, .can_diff = true},
    [SVG] = {".svg", write_svg, .can_diff = true, .needs_positive_costs = true},
    [PPROF] = {".pb.gz .pprof", write_pprof, .has_lines = true, .needs_whole_costs = true},
    [CALLGRIND] = {".callgrind", write_callgrind, .is_graph = true, .has_lines = true,
                   .needs_whole_costs = true},
    [SPEEDSCOPE] = {".json", write_speedscope, .needs_positive_costs = true,
                    .needs_whole_costs = true},
    [DOT] = {".dot .gv", write_dot, .is_graph = true},
    [CHROME] = {.suffixes = ""},
};

static int chosen_target = UNCHOSEN;
static const char *old_operand;
static bool estimates, inverts;

/* clang-format off */
static const struct option_group export_options = {"Export", (const struct option_spec[]){
    {"to", 0, "FORMAT", "folded, svg (a flame graph), pprof, callgrind, speedscope, dot (a call "
     "graph) or chrome (a timeline); by default what the name after -o suggests",
     set_choice, &chosen_target, .choices = "folded svg pprof callgrind speedscope dot chrome"},
    {"estimate", 0, NULL, "where there are no stacks, guess them from the call graph",
     set_flag, .target = &estimates},
    {"invert", 0, NULL, "bottom up: each function's own cost first, then its callers",
     set_flag, .target = &inverts},
    {"diff", 'd', "OLD", "in svg and folded, show what changed since OLD",
     set_string, &old_operand, .offer = OFFER_FILES},
    {0},
}};

static const struct tool prof_export = {
    "prof-export", "[FILE]...",
    "Write a profile, a report or a table as a flame graph, a call graph, or for another viewer.",
    (const struct option_group *const[]){
        &export_options, &filter_options, &stack_options, &symbol_options,
        &substitution_options, &cost_options, &reader_view_options, &reader_options, &tsv_options, &input_options, &general_options, NULL},
    .examples = (const struct example[]){
        {"a flame graph of the heap at its largest", "prof-export -o heap.svg massif.out"},
        {"one for Callgrind, which records no stacks", "prof-export --estimate -o cpu.svg callgrind.out"},
        {"what changed", "prof-export --diff old.trace -o diff.svg new.trace"},
        {"a call graph of what costs 1% or more",
         "prof-export --to dot --min-share 1 callgrind.out | dot -Tpng -o calls.png"},
        {"a method trace's main thread, for speedscope",
         "prof-export --to speedscope --thread '^main$' app.trace > app.json"},
        {"a gprof run, for KCachegrind",
         "gprof-flat -v functions,calls ./prog gmon.out | prof-export --to callgrind"},
        {0},
    },
};
/* clang-format on */

static const struct target *choose_target(const char *file)
{
    if (chosen_target != UNCHOSEN)
        return &targets[chosen_target];
    for (size_t i = 0; i < COUNT_OF(targets) && file; i++) {

        for (struct span rest = span_of(targets[i].suffixes); rest.size;) {
            const struct span name = span_of(file), suffix = lex_word(&rest);
            if (name.size > suffix.size &&
                span_equal(span_drop(name, name.size - suffix.size), suffix))
                return &targets[i];
        }
    }
    usage_error("choose a format: --to folded, svg, pprof, callgrind, speedscope, dot or chrome");
}

static void write_document(const struct target *target, struct document document, uint64_t largest,
                           bool has_overflowed)
{
    const struct whole_measure whole = measure_as_whole(document.measure);
    const int64_t factor = target->needs_whole_costs ? whole.factor : 1;

    document.whole = whole;
    if (has_overflowed || largest > (uint64_t)(INT64_MAX / factor))
        diag_error(BEYOND_COUNT_LIMIT);
    else
        target->write(&document);
    free(whole.name);
}

static void export_graph(const struct target *target, struct profile *profile,
                         struct document document, double min_share)
{
    struct pruned_graph pruned =
        prune_graph(&profile->graph, &profile->texts, profile->whole, min_share);

    document.pruned = &pruned;
    document.lines = &profile->lines;
    write_document(target, document, pruned.largest, profile->graph.has_overflowed);
    pruned_graph_free(&pruned);
}

/* `old` is NULL unless there is a diff. */
static bool build_tree(struct call_tree *tree, struct profile *profile, struct profile *old,
                       struct tree_request request)
{
    return old ? profile_tree_against(tree, profile, old, &request)
               : profile_tree(tree, profile, &request);
}

static void export_tree(const struct target *target, struct profile *profile, struct profile *old,
                        struct document document, struct tree_request request)
{
    struct call_tree tree;

    if (!build_tree(&tree, profile, old, request))
        return;
    document.tree = &tree;
    document.has_locations = profile->has_locations;
    if (tree.has_negative_costs && target->needs_positive_costs)
        diag_error("a flame graph cannot show negative costs; try --to dot, or dmt-html");
    else
        write_document(target, document, tree.largest, false);
    call_tree_free(&tree);
}

static void export_flame(struct profile *profile, struct profile *old, struct document document)
{
    struct call_tree bottom_up = {0};

    if (inverts &&
        !build_tree(&bottom_up, profile, old, flame_request(BOTTOM_UP, &document.folding)))
        return;
    document.bottom_up = inverts ? &bottom_up : NULL;
    export_tree(&targets[SVG], profile, old, document, flame_request(TOP_DOWN, &document.folding));
    call_tree_free(&bottom_up);
}

static void export_profile(const struct command *command, const struct target *target,
                           struct profile *profile, struct profile *old,
                           struct function_places *places)
{
    const struct stack_settings settings = command->settings->stacks;
    const bool has_min_share = command_has(command, "min-share");
    const bool is_stdin = strcmp(command->operands[0], "-") == 0;
    struct buffer title = {0};

    put_string(&title, is_stdin ? "standard input" : command->operands[0]);
    if (command->operand_count > 1)
        put_format(&title, " and %zu more", command->operand_count - 1);
    if (old)
        put_format(&title, ", against %s", old_operand);
    put_string(&title, inverts ? ", bottom up" : "");
    if (estimates && (profile->basis != STACK_PART || (old && old->basis != STACK_PART)))
        put_string(&title, " (stacks estimated from the call graph)");

    const struct document document = {profile->measure,    .title = buffer_string(&title),
                                      .profile = profile,  .places = places,
                                      .folding = settings, .folds_to_fit = !has_min_share};

    if (target->is_graph)
        export_graph(target, profile, document,
                     target == &targets[DOT] && !has_min_share ? dot_min_share
                                                               : settings.min_share);
    else if (target == &targets[SVG])
        export_flame(profile, old, document);
    else
        export_tree(
            target, profile, old, document,
            (struct tree_request){inverts ? BOTTOM_UP : TOP_DOWN, settings, SIBLINGS_BY_NAME});
    buffer_free(&title);
}

static bool finish_both(struct profile *profile, struct profile *old)
{
    profile_rescale(profile, old->measure.scale);
    profile_rescale(old, profile->measure.scale);
    if (diag_status() != STATUS_DONE || !profile_finish(profile) || !profile_finish(old))
        return false;
    if (strcmp(profile->measure.name, old->measure.name) != 0)
        diag_error("%s has the cost %s, which cannot be compared with %s; try --cost", old_operand,
                   old->measure.name, profile->measure.name);
    return diag_status() == STATUS_DONE;
}

static void load_and_export(const struct command *command, const struct target *target)
{
    const enum profile_need of_stacks = !estimates ? NEEDS_STACKS
                                        : inverts  ? NEEDS_CALLERS
                                                   : NEEDS_TREE;
    struct profile_request request =
        profile_request_for(command, target->is_graph ? NEEDS_GRAPH : of_stacks);
    struct profile profile, old;
    struct function_places places;
    struct source source;

    request.wants_objects = target->is_graph;
    request.wants_locations = target->has_lines && !estimates;
    places_open(&places);
    if (target == &targets[SVG]) {
        request.function_sink = &places.sink;
        request.wants_qualifiers = !old_operand; /* a file's path may differ between two builds */
    }
    source_start(&source, command, KEPT_BY_PROFILE);
    profile_open(&profile, request);
    profile_open(&old, request);
    if (old_operand)
        profile_load(&old, &source, old_operand);
    profile_load_all(&profile, &source);
    source_finish(&source);
    if (old_operand ? finish_both(&profile, &old) : profile_finish(&profile))
        export_profile(command, target, &profile, old_operand ? &old : NULL, &places);
    places_close(&places);
    profile_close(&profile);
    profile_close(&old);
}

static void check_usage(const struct command *command, const struct target *target)
{
    if (target == &targets[PPROF] && output_is_terminal())
        usage_error("pprof's format is binary; name a file with -o");
    if (!target->can_diff)
        command_forbid(command, "diff", "needs --to svg or --to folded");
    if (target->is_graph || target == &targets[CHROME])
        command_forbid(command, "estimate invert", "needs a format that holds stacks, such as svg");
    if (target == &targets[CHROME])
        command_forbid(command, "cost clock min-share max-depth", "does not apply to a timeline");
    if (old_operand && strcmp(old_operand, "-") == 0 && strcmp(command->operands[0], "-") == 0)
        usage_error("standard input can be only one of the two profiles");
}

int main(int argc, char **argv)
{
    const struct command *command = command_start(&prof_export, argc, argv);
    const struct target *target = choose_target(command->settings->output);

    check_usage(command, target);
    if (target == &targets[CHROME])
        write_chrome(command);
    else
        load_and_export(command, target);
    return command_finish();
}
