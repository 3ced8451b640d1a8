/* dmt-html: any profile as one self-contained page. */
#include "dmt-html/load.h"
#include "dmt-html/page.h"

#include "base/diag.h"
#include "io/output.h"

static const char *old_profile, *title;
static uint64_t top = UINT64_MAX;

/* clang-format off */
static const struct option_group page_options = {"Page", (const struct option_spec[]){
    {"title", 0, "TEXT", "the page's heading (default: the input's name)",
     set_string, .target = &title},
    {"top", 'n', "N", "only the first N rows of each table, for a smaller page",
     set_count, .target = &top},
    {0},
}};

static const struct option_group diff_options = {"Comparison", (const struct option_spec[]){
    {"diff", 'd', "OLD", "show what changed from OLD to FILE, as prof-diff does",
     set_string, &old_profile, .offer = OFFER_FILES},
    {"cost", 0, "NAME", "the column to compare (default: the first)",
      .offer = OFFER_COSTS},
    {"by", 0, "A,B", "the labels that rows pair up by", .offer = OFFER_LABELS},
    {"normalize", 0, NULL, .help = "scale OLD to the total of FILE"},
    {0},
}};

static const struct tool dmt_html = {
    "dmt-html", "[FILE]...",
    "Turn a method trace, any other profile, or a table into one self-contained HTML page.",
    (const struct option_group *const[]){
        &page_options, &diff_options, &filter_options, &stack_options, &symbol_options,
        &substitution_options,
        &reader_view_options, &reader_options,
        &tsv_options, &input_options, &general_options, NULL},
    .examples = (const struct example[]){
        {"a page to attach to a ticket", "dmt-html -o report.html app.trace"},
        {"the heap over time, and who holds it", "dmt-html -o heap.html massif.out"},
        {"what changed between two runs", "dmt-html -o diff.html -d old.trace new.trace"},
        {"a gprof run", "gprof-flat -v functions,calls ./prog gmon.out | dmt-html -o prog.html"},
        {0},
    },
};
/* clang-format on */

/* A line of prose can pass for a header. */
static bool has_substance(const struct store *store)
{
    for (size_t i = 0; i < store->count; i++) {
        const struct header *header = &store->tables[i]->header;

        for (size_t column = 0; column < header->count; column++)
            if (store->tables[i]->row_count || header->columns[column].meaning != MEANS_UNKNOWN)
                return true;
    }
    return false;
}

static void load(struct store *store, const struct command *command)
{
    if (!old_profile) {
        command_forbid(command, "cost by normalize", "needs --diff");
        load_operands(store, command);
    } else if (command->operand_count > 1) {
        usage_error("--diff compares OLD with one other profile");
    } else {
        load_diff(store, command, old_profile);
    }
}

int main(int argc, char **argv)
{
    const struct command *command = command_start(&dmt_html, argc, argv);
    struct chapters chapters = {0};
    struct store store;

    store_open(&store, command->settings, top);
    load(&store, command);
    chapters_gather(&chapters, &store);
    if (has_substance(&store))
        put_page(output(), &chapters, title);
    else if (diag_status() == STATUS_DONE)
        diag_error("the input holds no profile, and no table with rows");
    chapters_free(&chapters);
    store_close(&store);
    return command_finish();
}
