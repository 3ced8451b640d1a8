#include "dmt-html/load.h"

#include "profile/source.h"

#define FINE_STACKS "--min-share=0.05"
/* Each row spells its stack out, so those of a stack overflow would take gigabytes. */
#define SHORT_STACKS "--max-depth=2000"

/* One run of a reader. */
struct request {
    const char *tool, *views;
    const char *arguments[3];
    const char *kept; /* the user's options that are not for this run */
    bool is_background;
    const char *note;
};

/* clang-format off */
/* What makes the best page of each kind of profile. The last is for tables. */
static const struct request requests[] = {
    /* The first view streams, so the largest is read while the reader still ranks the others. */
    {"dmt-cat", "stacks,meta,functions,calls,threads,filters", .arguments = {FINE_STACKS, SHORT_STACKS}},
    {"massif-cat", "meta,snapshots,functions,stacks", .arguments = {FINE_STACKS}},
    {"cg-sort", "meta,functions,calls", {"--inclusive"}, .kept = "hide min-share"},
    {"gprof-flat", .views = "meta,functions,calls"},
    {"asm-hot", .views = "meta,functions,instructions,regions,loops,inlined,stacks"},
    {.views = "meta,functions"},
};

/* What needs other options, or may be missing without a warning being due. */
static const struct request extras[] = {
    {"massif-cat", "functions", {"--quiet", "--snapshot=all"}, "strict", .is_background = true},
    {"cg-sort", "files,stacks", {"--quiet"}, .kept = "strict"},
    {"cg-sort", "lines", {"--quiet", "--top=1000"}, "strict hide min-share",
        .note = "The costliest, up to 1,000."},
};
/* clang-format on */

struct loading {
    struct store *store;
    size_t operand;
    const struct request *request;
};

static void take_table(struct feed *feed, const struct header *header, void *context)
{
    const struct loading *loading = context;
    struct stored_table *table = store_add_table(
        loading->store, header, feed->origin.tool ? span_of(feed->origin.path) : feed->in->source);

    table->operand = loading->operand;
    table->is_background = loading->request->is_background;
    table->note = loading->request->note;
    for (const struct cell *cells; (cells = feed_next_row(feed));)
        table_add_row(table, cells);
}

static bool ask(struct feed *feed, struct loading loading, const struct request *request)
{
    const bool has_views = command_has(feed->command, "view");
    /* A reader may refuse its usual arguments where there are no functions. */
    const bool is_usual = !has_views || strstr(command_value(feed->command, "view"), "functions");

    loading.request = request;
    feed->kept = has_views ? NULL : request->kept;

    const bool is_whole =
        feed_read(feed, request->views, is_usual ? request->arguments : NULL, take_table, &loading);

    feed->kept = NULL;
    return is_whole;
}

static void load_operand(struct feed *feed, struct loading loading)
{
    const struct request *request = requests;

    while (request->tool && !feed_is_for(feed, request->tool))
        request++;
    if (!ask(feed, loading, request) || command_has(feed->command, "view") ||
        command_has(feed->command, "snapshot") || settings.conditions)
        return;
    if (feed->origin.format == &format_cg_report)
        return; /* it has no stacks, and may list no lines */
    for (size_t i = 0; i < COUNT_OF(extras); i++)
        if (feed_is_for(feed, extras[i].tool) && !ask(feed, loading, &extras[i]))
            return;
}

void load_operands(struct store *store, const struct command *command)
{
    struct feed feed = {.command = command};

    for (size_t i = 0; i == 0 || i < command->operand_count; i++) {
        if (feed_open(&feed, command->operand_count ? command->operands[i] : "-")) {
            load_operand(&feed, (struct loading){store, .operand = i});
            feed_close(&feed);
        }
    }
    feed_finish(&feed);
}
