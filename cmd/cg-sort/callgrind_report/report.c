/* The report's head, and the order of its sections. */
#include "cg-sort/callgrind_report/rows.h"

#include "io/files/source_file.h"
#include "text/lex.h"

static struct span threshold_number(struct span text)
{
    return lex_until(&text, '%');
}

/* --threshold is for the first event, unless --sort gives some event its own. */
static bool choose_order(struct callgrind_page *page)
{
    const char *sort = page->options->layout->sort;
    struct buffer names = {0};
    bool has_own = false;

    for (size_t i = 0; i < LIMIT_EVENTS; i++)
        page->thresholds[i] = SPAN("0");
    for (struct span rest = span_of(sort ? sort : ""), *threshold = page->thresholds;
         rest.size && threshold < page->thresholds + LIMIT_EVENTS; threshold++) {
        struct span item = lex_until(&rest, ',');

        put_span(&names, lex_until(&item, ':'));
        put_string(&names, rest.size ? "," : "");
        has_own |= item.size != 0;
        if (item.size)
            *threshold = threshold_number(item);
    }
    if (!has_own)
        page->thresholds[0] = threshold_number(span_of(page->options->threshold));
    page->lists_all = !has_own && strtod(page->options->threshold, NULL) == 100;

    const bool are_known = events_choose(&page->sorted, &page->sums->events,
                                         sort ? buffer_string(&names) : NULL, "sort");

    buffer_free(&names);
    return are_known;
}

static void put_target(struct buffer *out, const struct callgrind_sums *sums)
{
    const struct span *fields = sums->fields;

    put_string(out, "Profiled target:  ");
    put_span(out, sums->command.size ? buffer_span(&sums->command) : SPAN("(unknown)"));
    if (fields[HEAD_PID].size) {
        put_format(out, " (PID %s", fields[HEAD_PID].data);
        if (fields[HEAD_PART].size)
            put_format(out, ", part %s", fields[HEAD_PART].data);
        if (fields[HEAD_THREAD].size)
            put_format(out, ", thread %s", fields[HEAD_THREAD].data);
        put_char(out, ')');
    }
    put_char(out, '\n');
}

static void put_next_item(struct buffer *out, bool is_first)
{
    if (!is_first)
        put_format(out, "\n%*s", LABEL_WIDTH, "");
}

static void put_choices(struct callgrind_page *page)
{
    const struct report_options *layout = page->options->layout;
    const struct include_folder *folders = layout->command->settings->includes;
    struct buffer *out = &page->text;

    put_string(out, "Thresholds:      ");
    for (size_t i = 0; i < page->sorted.count; i++) {
        put_char(out, ' ');
        put_span(out, page->thresholds[i]);
    }
    put_string(out, "\nInclude dirs:     ");
    for (const struct include_folder *folder = folders; folder; folder = folder->next) {
        put_next_item(out, folder == folders);
        put_folder(out, folder->path);
    }
    put_string(out, "\nUser annotated:   ");
    for (size_t i = 0; i < page->named.count; i++) {
        put_next_item(out, i == 0);
        put_span(out, page->named.items[i]);
    }
    put_format(out, "\nAuto-annotation:  %s\n\n", layout->annotates ? "on" : "off");
}

static void put_head(struct callgrind_page *page)
{
    const struct callgrind_sums *sums = page->sums;
    struct buffer *out = &page->text;

    if (page->options->layout->command->operand_count == 0)
        put_format(out, "Reading data from '%s'...\n", sums->source.data);
    put_rule(out);
    put_format(out, "Profile data file '%s'", sums->source.data);
    if (sums->fields[HEAD_CREATOR].size)
        put_format(out, " (creator: %s)", sums->fields[HEAD_CREATOR].data);
    put_char(out, '\n');
    put_rule(out);
    put_span(out, buffer_span(&sums->descriptions));
    put_target(out, sums);
    put_event_lists(out, &sums->events, &page->shown, &page->sorted);
    put_choices(page);
}

/* The first of summary:, totals: and the functions' sum that is not all 0. */
static void put_totals(struct callgrind_page *page)
{
    struct callgrind_sums *sums = page->sums;
    const int64_t *declared =
        counts_are_zero(sums->summary, sums->events.count) ? sums->totals : sums->summary;
    const bool is_declared = !counts_are_zero(declared, sums->events.count);

    if (is_declared)
        callgrind_sums_add(sums, page->totals, declared);
    for (uint32_t id = 0; id < tally_size(&sums->costs) && !is_declared; id++)
        callgrind_sums_add(sums, page->totals, tally_counts(&sums->costs, id));
    put_total(page, page->totals, is_declared ? "PROGRAM TOTALS" : "PROGRAM TOTALS (calculated)");
}

void callgrind_report_write(struct callgrind_sums *sums, const struct callgrind_options *options)
{
    struct callgrind_page page = {sums, .options = options};

    if (!sums->source.size || sums->has_failed ||
        !events_choose(&page.shown, &sums->events, options->layout->show, "show") ||
        !choose_order(&page))
        return;
    for (size_t i = 1; i < options->layout->command->operand_count; i++)
        names_add(&page.named, span_of(options->layout->command->operands[i]));
    callgrind_sums_finish(sums, options->is_inclusive);
    put_head(&page);
    put_totals(&page);
    put_functions(&page);
    if (put_sources(&page) && !sums->has_failed)
        page_show(buffer_span(&page.text));
    names_free(&page.named);
    names_free(&page.files);
    buffer_free(&page.text);
    buffer_free(&page.scratch);
}
