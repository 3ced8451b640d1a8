/* prof-export: a profile in the format of another viewer. */
#include "prof-export/writers.h"

#include "base/diag.h"
#include "base/limits.h"
#include "draw/dot.h"
#include "io/output.h"
#include "profile/profile.h"
#include "text/lex.h"

enum { FOLDED, SVG, PPROF, CALLGRIND, SPEEDSCOPE, DOT, UNCHOSEN };

static const double picture_min_share = 0.01;

static void write_dot(const struct document *document)
{
    put_dot(output(), document->pruned, document->measure, document->title);
}

static const struct target {
    const char *suffixes; /* of the files that -o may name in place of --to */
    void (*write)(const struct document *document);
    bool is_graph, is_picture, needs_positive_costs, needs_whole_costs;
} targets[] = {
    [FOLDED] = {".folded .collapsed", .write = write_folded},
    [SVG] = {".svg", write_svg, .is_picture = true, .needs_positive_costs = true},
    [PPROF] = {".pb.gz .pprof", write_pprof, .needs_whole_costs = true},
    [CALLGRIND] = {".callgrind", write_callgrind, .is_graph = true, .needs_whole_costs = true},
    [SPEEDSCOPE] = {".json", write_speedscope, .needs_positive_costs = true,
                    .needs_whole_costs = true},
    [DOT] = {".dot .gv", write_dot, .is_graph = true, .is_picture = true},
};

static int chosen_target = UNCHOSEN;
static const char *chosen_cost;

/* clang-format off */
static const struct option_group export_options = {"Export", (const struct option_spec[]){
    {"to", 0, "FORMAT", "folded, svg (a flame graph), pprof, callgrind, speedscope or dot (a call "
     "graph); by default what the name after -o suggests",
     set_choice, &chosen_target, .choices = "folded svg pprof callgrind speedscope dot"},
    {"cost", 0, "NAME", "the column to export (default: the first)",
     set_string, &chosen_cost, .offer = OFFER_SELF_COSTS},
    {0},
}};

static const struct tool prof_export = {
    "prof-export", "[FILE]...",
    "Write a profile, a report or a table as a flame graph, a call graph, or for another viewer.",
    (const struct option_group *const[]){
        &export_options, &filter_options, &stack_options, &symbol_options,
        &substitution_options, &reader_options, &tsv_options, &input_options, &general_options, NULL},
    .examples = (const struct example[]){
        {"a flame graph of the heap at its largest", "prof-export -o heap.svg massif.out"},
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
        const struct span name = span_of(file);

        for (struct span rest = span_of(targets[i].suffixes); rest.size;) {
            const struct span suffix = lex_word(&rest);

            if (name.size > suffix.size &&
                span_equal(span_drop(name, name.size - suffix.size), suffix))
                return &targets[i];
        }
    }
    usage_error("choose a format: --to folded, svg, pprof, callgrind, speedscope or dot");
}

static void write_document(const struct target *target, struct document document, uint64_t largest,
                           bool has_overflowed)
{
    document.whole = target->needs_whole_costs ? measure_as_whole(document.measure)
                                               : (struct whole_measure){.factor = 1};
    if (has_overflowed || largest > (uint64_t)(INT64_MAX / document.whole.factor))
        diag_error(BEYOND_COUNT_LIMIT);
    else
        target->write(&document);
    free(document.whole.name);
}

static void export_stacks(const struct target *target, struct profile *profile,
                          struct document document, const struct stack_settings *folding)
{
    struct call_tree tree = call_tree_from_stacks(
        &profile->stacks, folding, target->is_picture ? SIBLINGS_BY_COST : SIBLINGS_BY_NAME);

    document.tree = &tree;
    if (tree.has_negative_costs && target->needs_positive_costs && !tree.has_overflowed)
        diag_error("a flame graph cannot show negative costs; try --to dot, or dmt-html");
    else
        write_document(target, document, tree.largest, tree.has_overflowed);
    call_tree_free(&tree);
}

static void export_graph(const struct target *target, struct profile *profile,
                         struct document document, const struct stack_settings *folding)
{
    struct pruned_graph pruned = prune_graph(&profile->graph, &profile->texts, folding->min_share);

    document.pruned = &pruned;
    write_document(target, document, pruned.largest, profile->graph.has_overflowed);
    pruned_graph_free(&pruned);
}

static void export_profile(const struct command *command, const struct target *target,
                           struct profile *profile)
{
    struct stack_settings folding = command->settings->stacks;
    const bool is_stdin = command->operand_count == 0 || strcmp(command->operands[0], "-") == 0;
    struct buffer title = {0};

    put_string(&title, is_stdin ? "standard input" : command->operands[0]);
    if (command->operand_count > 1)
        put_format(&title, " and %zu more", command->operand_count - 1);
    if (target->is_picture && !command_has(command, "min-share"))
        folding.min_share = picture_min_share;
    (target->is_graph ? export_graph : export_stacks)(
        target, profile, (struct document){profile->measure, .title = buffer_string(&title)},
        &folding);
    buffer_free(&title);
}

int main(int argc, char **argv)
{
    const struct command *command = command_start(&prof_export, argc, argv);
    const struct target *target = choose_target(command->settings->output);
    struct source source;
    struct profile profile;

    if (target == &targets[PPROF] && output_is_terminal())
        usage_error("pprof's format is binary; name a file with -o");
    source_start(&source, command, "min-share");
    profile_open(&profile, (struct profile_request){chosen_cost, .wants_graph = target->is_graph});
    for (size_t i = 0; i == 0 || i < command->operand_count; i++)
        profile_load(&profile, &source, command->operand_count ? command->operands[i] : "-");
    source_finish(&source);
    if (profile_finish(&profile))
        export_profile(command, target, &profile);
    profile_close(&profile);
    return command_finish();
}
