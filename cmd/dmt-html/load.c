#include "load.h"

#include "cli/feed.h"

/* What makes the best page of each kind of profile. */
static const struct request {
    const char *tool, *views;
    const char *arguments[3];
} requests[] = {
    {"dmt-cat", "meta,functions,calls,threads,filters,stacks", {"--min-share=0.01"}},
    {"massif-cat", "meta,snapshots,functions,stacks", {"--min-share=0.01"}},
    {"cg-sort", "meta,functions,calls", {"--inclusive"}},
    {"gprof-flat", "meta,functions,calls", {0}},
    {"asm-hot", "meta,functions,instructions,regions,loops,inlined,stacks", {0}},
    {NULL, "meta,functions", {0}},
};

struct loading {
    struct store *store;
    size_t operand;
    bool is_background;
};

static void take_table(struct feed *feed, const struct header *header, void *context)
{
    const struct loading *loading = context;
    struct table *table = store_add_table(
        loading->store, header, feed->origin.tool ? span_of(feed->origin.path) : feed->in->source);

    table->operand = loading->operand;
    table->is_background = loading->is_background;
    for (const struct cell *cells; (cells = feed_next_row(feed));)
        table_add_row(table, cells);
}

static void load_operand(struct feed *feed, struct loading loading)
{
    static const char *const every_snapshot[] = {"--snapshot=all", "--quiet", NULL};
    const bool has_views = command_has(feed->command, "view");
    const struct request *request = requests;

    while (request->tool && !feed_is_for(feed, request->tool))
        request++;
    if (!feed_read(feed, request->views, request->arguments, take_table, &loading))
        return;
    /* The tables are of one snapshot, which massif-cat chooses; the chart needs them all. */
    loading.is_background = true;
    if (feed_is_for(feed, "massif-cat") && !has_views && !command_has(feed->command, "snapshot"))
        feed_read(feed, "functions", every_snapshot, take_table, &loading);
}

void load_operands(struct store *store, const struct command *command)
{
    struct feed feed = {.command = command};

    for (size_t i = 0; i == 0 || i < command->operand_count; i++) {
        if (feed_open(&feed, command->operand_count ? command->operands[i] : "-")) {
            load_operand(&feed, (struct loading){store, i, false});
            feed_close(&feed);
        }
    }
    feed_finish(&feed);
}
