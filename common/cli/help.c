#include "cli/command.h"

#include "cli/parse.h"
#include "text/lex.h"

enum { HELP_WIDTH = 80, OPTION_INDENT = 26, VIEW_INDENT = 16 };

/* Writes `lead`, then the words of `text` in a block that starts at column `indent`. */
static void put_entry(struct buffer *out, struct span lead, const char *text, size_t indent)
{
    size_t column = indent;

    put_left_aligned(out, lead, indent);
    if (lead.size && lead.size + 2 > indent) {
        put_char(out, '\n');
        put_repeated(out, ' ', indent);
    }
    for (struct span rest = span_of(text), word; (word = lex_word(&rest)).size;) {
        if (column > indent && column + 1 + word.size >= HELP_WIDTH) {
            put_char(out, '\n');
            put_repeated(out, ' ', column = indent);
        } else if (column > indent) {
            put_char(out, ' ');
            column++;
        }
        put_span(out, word);
        column += word.size;
    }
    put_char(out, '\n');
}

static void put_option(struct buffer *out, const struct option_spec *option)
{
    struct buffer lead = {0};

    if (option->letter)
        put_format(&lead, "  -%c%s", option->letter, option->name ? ", " : "");
    else
        put_string(&lead, "      ");
    if (option->name)
        put_format(&lead, "--%s", option->name);
    if (option->argument)
        put_format(&lead, "%s%s", option_needs_value(option) ? " " : "", option->argument);
    put_entry(out, buffer_span(&lead), option->help, OPTION_INDENT);
    buffer_free(&lead);
}

static void put_options(struct buffer *out, const struct option_group *const *groups)
{
    for (const struct option_group *const *group = groups; *group; group++) {
        if (group == groups || strcmp(group[-1]->title, group[0]->title) != 0)
            put_format(out, "\n%s:\n", (*group)->title);
        for (const struct option_spec *option = (*group)->options; !option_is_last(option);
             option++)
            if (option->help)
                put_option(out, option);
    }
}

static void put_views(struct buffer *out, const struct view *views)
{
    struct buffer lead = {0};

    put_string(out, views[1].name ? "\nViews and their columns (the first is the default):\n"
                                  : "\nThe table and its columns:\n");
    for (const struct view *view = views; view->help; view++) {
        lead.size = 0;
        put_format(&lead, "  %s", view->name);
        put_entry(out, buffer_span(&lead), view->help, VIEW_INDENT);
        put_entry(out, SPAN(""), view->columns, VIEW_INDENT + 2);
    }
    buffer_free(&lead);
}

void put_help(struct buffer *out, const struct tool *tool)
{
    put_format(out, "Usage: %s [OPTION]... %s\n", tool->name, tool->operands);
    put_entry(out, SPAN(""), tool->summary, 0);
    if (tool->views)
        put_views(out, tool->views);
    put_options(out, tool->groups);
    if (tool->examples)
        put_string(out, "\nExamples:\n");
    for (const struct example *example = tool->examples; example && example->command; example++)
        put_format(out, "  # %s\n  %s\n", example->purpose, example->command);
    put_format(out, "\nThe manual: man %s\n", tool->examples ? tool->name : "profpipe");
}
