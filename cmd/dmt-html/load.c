#include "load.h"

#include "cli/feed.h"

#define FINE_STACKS "--min-share=0.01"

/* One run of a reader. */
struct request {
    const char *tool, *views;
    const char *arguments[3];
    bool is_background;
    const char *note;
};

/* clang-format off */
/* What makes the best page of each kind of profile. The last is for tables. */
static const struct request requests[] = {
    {"dmt-cat", "meta,functions,calls,threads,filters,stacks", .arguments = {FINE_STACKS}},
    {"massif-cat", "meta,snapshots,functions,stacks", .arguments = {FINE_STACKS}},
    {"cg-sort", "meta,functions,calls", .arguments = {"--inclusive"}},
    {"gprof-flat", .views = "meta,functions,calls"},
    {"asm-hot", .views = "meta,functions,instructions,regions,loops,inlined,stacks"},
    {.views = "meta,functions"},
};

/* What needs other options, or may be missing without a warning being due. */
static const struct request extras[] = {
    {"massif-cat", "functions", {"--quiet", "--snapshot=all"}, .is_background = true},
    {"cg-sort", "files,stacks", .arguments = {"--quiet", FINE_STACKS}},
    {"cg-sort", "lines", {"--quiet", "--top=1000"}, .note = "The costliest, up to 1,000."},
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
    struct table *table = store_add_table(
        loading->store, header, feed->origin.tool ? span_of(feed->origin.path) : feed->in->source);

    table->operand = loading->operand;
    table->is_background = loading->request->is_background;
    table->note = loading->request->note;
    for (const struct cell *cells; (cells = feed_next_row(feed));)
        table_add_row(table, cells);
}

/* A reader's arguments are about its functions or stacks, and it may refuse them without those. */
static bool needs_arguments(const struct command *command)
{
    return !command_has(command, "view") || strstr(command_value(command, "view"), "functions");
}

static void load_extras(struct feed *feed, struct loading loading)
{
    bool is_whole = true;

    feed->kept = "strict";
    for (size_t i = 0; i < COUNT_OF(extras) && is_whole; i++) {
        loading.request = &extras[i];
        if (feed_is_for(feed, extras[i].tool))
            is_whole = feed_read(feed, extras[i].views, extras[i].arguments, take_table, &loading);
    }
    feed->kept = NULL;
}

static void load_operand(struct feed *feed, struct store *store, size_t operand)
{
    const struct command *command = feed->command;
    struct loading loading = {store, operand, requests};

    while (loading.request->tool && !feed_is_for(feed, loading.request->tool))
        loading.request++;

    const bool is_whole = feed_read(feed, loading.request->views,
                                    needs_arguments(command) ? loading.request->arguments : NULL,
                                    take_table, &loading);

    if (is_whole && !command_has(command, "view") && !command_has(command, "snapshot") &&
        !settings.conditions)
        load_extras(feed, loading);
}

void load_operands(struct store *store, const struct command *command)
{
    struct feed feed = {.command = command};

    for (size_t i = 0; i == 0 || i < command->operand_count; i++) {
        if (feed_open(&feed, command->operand_count ? command->operands[i] : "-")) {
            load_operand(&feed, store, i);
            feed_close(&feed);
        }
    }
    feed_finish(&feed);
}
