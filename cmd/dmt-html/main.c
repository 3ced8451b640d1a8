/* dmt-html: any profile as one self-contained page. */
#include "dmt-html/compare.h"
#include "dmt-html/load.h"
#include "dmt-html/page.h"

#include "base/diag.h"
#include "io/output.h"

static const char *old_profile;
static struct page_settings page = {.top = UINT64_MAX};

/* clang-format off */
static const struct option_group page_options = {"Page", (const struct option_spec[]){
    {"title", 0, "TEXT", "the page's heading (default: the input's name)",
     set_string, .target = &page.title},
    {"top", 'n', "N", "the first N rows of each table (default: as many as fit in 5 MB)",
     set_count, .target = &page.top},
    {"cost", 0, "NAME", "the column to show, or to compare (default: the first)",
     .offer = OFFER_COSTS},
    {"source", 0, NULL, "put the source of each function's hot lines into the page",
     set_flag, .target = &page.has_source},
    {0},
}};

static const struct option_group diff_options = {"Comparison", (const struct option_spec[]){
    {"diff", 'd', "OLD", "show what changed from OLD to FILE, as prof-diff does",
     set_string, &old_profile, .offer = OFFER_FILES},
    {"by", 0, "A,B", "the labels that rows pair up by", .offer = OFFER_LABELS},
    {"normalize", 0, NULL, .help = "scale OLD to the total of FILE"},
    {0},
}};

static const struct tool dmt_html = {
    "dmt-html", "[FILE]...",
    "Turn a method trace, any other profile, or a table into one self-contained HTML page.",
    (const struct option_group *const[]){
        &page_options, &source_options, &diff_options, &filter_options, &stack_options,
        &symbol_options, &substitution_options, &reader_view_options, &reader_options,
        &tsv_options, &input_options, &general_options, NULL},
    .examples = (const struct example[]){
        {"a page to attach to a ticket", "dmt-html -o report.html app.trace"},
        {"the heap over time, and who holds it", "dmt-html -o heap.html massif.out"},
        {"what changed between two runs", "dmt-html -o diff.html -d old.trace new.trace"},
        {"with the source of the hot lines", "dmt-html --source -o app.html callgrind.out"},
        {"a gprof run", "gprof-flat -v functions,calls ./prog gmon.out | dmt-html -o prog.html"},
        {0},
    },
};
/* clang-format on */

/* A line of prose can pass for a header. */
static bool has_substance(const struct book *book)
{
    for (size_t i = 0; i < book->sheet_count; i++) {
        const struct header *header = &book->sheets[i]->header;

        for (size_t column = 0; column < header->count; column++)
            if (book->sheets[i]->rows.count || header->columns[column].meaning != MEANS_UNKNOWN)
                return true;
    }
    for (size_t i = 0; i < book->count; i++)
        if (book->chapters[i]->first->index.count)
            return true;
    return false;
}

static void load(struct book *book, const struct command *command)
{
    if (!page.has_source)
        command_forbid(command, "include", "needs --source");
    if (!old_profile) {
        command_forbid(command, "by normalize", "needs --diff");
        load_operands(book);
    } else if (command->operand_count > 1) {
        usage_error("--diff compares OLD with one other profile");
    } else {
        load_comparison(book, old_profile, command->operand_count ? command->operands[0] : "-");
    }
}

int main(int argc, char **argv)
{
    const struct command *command = command_start(&dmt_html, argc, argv);
    struct book book;

    book_open(&book, command);
    load(&book, command);
    book_finish(&book);
    if (has_substance(&book))
        put_page(output(), &book, &page);
    else if (diag_status() == STATUS_DONE)
        diag_error("the input holds no profile, and no table with rows");
    book_close(&book);
    return command_finish();
}
