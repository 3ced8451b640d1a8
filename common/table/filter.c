#include "table/filter.h"

#include "base/memory.h"
#include "collections/names.h"
#include "text/lex.h"
#include "text/pattern.h"

static bool names_functions(const struct column *column)
{
    return column->meaning == MEANS_FUNCTION || column->meaning == MEANS_STACK;
}

bool header_has_functions(const struct header *header)
{
    for (size_t i = 0; i < header->count; i++)
        if (names_functions(&header->columns[i]))
            return true;
    return false;
}

const char *filter_on_names(const struct filter_settings *settings)
{
    return settings->match ? "match" : settings->exclude ? "exclude" : NULL;
}

void filter_open(struct filter *filter, const struct filter_settings *settings,
                 const struct header *header)
{
    size_t count = 0, capacity = 0;

    *filter = (struct filter){settings, .header = header};
    filter->thread_column = settings->threads ? header_column(header, "thread") : NO_COLUMN;
    for (const struct condition *where = settings->conditions; where; where = where->next) {
        RESERVE(filter->condition_columns, capacity, count + 1);
        filter->condition_columns[count++] = header_column(header, where->column);
    }
    filter->tests_names = filter_on_names(settings) && header_has_functions(header);
    filter->is_active = filter->tests_names || count || filter->thread_column != NO_COLUMN;
}

static bool any_name_matches(struct filter *filter, const struct cell *cells,
                             const struct pattern *pattern)
{
    for (size_t i = 0; i < filter->header->count; i++) {
        if (cells[i].kind == CELL_STACK) {
            for (struct span frames = cells[i].text; frames.size;)
                if (pattern_matches(pattern, lex_until(&frames, FRAME_SEPARATOR)))
                    return true;
        } else if (names_functions(&filter->header->columns[i]) &&
                   pattern_matches(pattern, cell_plain_text(&cells[i], &filter->scratch))) {
            return true;
        }
    }
    return false;
}

static bool passes(struct filter *filter, const struct cell *cells, int column,
                   const struct pattern *pattern)
{
    return column == NO_COLUMN ||
           pattern_matches(pattern, cell_plain_text(&cells[column], &filter->scratch));
}

bool filter_keeps(struct filter *filter, const struct cell *cells)
{
    const struct filter_settings *settings = filter->settings;
    const int *column = filter->condition_columns;

    for (const struct condition *where = settings->conditions; where; where = where->next)
        if (!passes(filter, cells, *column++, where->pattern))
            return false;
    if (!passes(filter, cells, filter->thread_column, settings->threads))
        return false;
    if (!filter->tests_names)
        return true;
    return (!settings->match || any_name_matches(filter, cells, settings->match)) &&
           !(settings->exclude && any_name_matches(filter, cells, settings->exclude));
}

void filter_close(struct filter *filter)
{
    free(filter->condition_columns);
    buffer_free(&filter->scratch);
}

bool filter_keeps_function(const struct filter_settings *settings, struct span name)
{
    return (!settings->match || pattern_matches(settings->match, name)) &&
           !pattern_matches(settings->exclude, name);
}
