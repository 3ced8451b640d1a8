#include "cli/command.h"

#include "base/diag.h"
#include "base/memory.h"
#include "cli/complete.h"
#include "cli/parse.h"
#include "io/output.h"
#include "io/progress.h"
#include "table/filter.h"
#include "table/write/table.h"
#include "text/lex.h"

#include <unistd.h>

static struct command current;

static _Noreturn void finish_early(void)
{
    settings.output = NULL;
    output_close();
    diag_exit(STATUS_DONE);
}

void show_help(const struct option_spec *option, const char *value)
{
    (void)option;
    (void)value;
    put_help(output(), current.tool);
    finish_early();
}

void show_version(const struct option_spec *option, const char *value)
{
    (void)option;
    (void)value;
    put_format(output(), "%s (profpipe) " PROFPIPE_VERSION "\n", current.tool->name);
    finish_early();
}

static const struct view *find_view(struct span name)
{
    struct buffer known = {0};

    for (const struct view *view = current.tool->views; view->name; view++)
        if (span_is(name, view->name))
            return view;
    for (const struct view *view = current.tool->views; view->name; view++)
        put_format(&known, "%s%s", known.size ? ", " : "", view->name);
    usage_error("no view '%.*s'; there are %s", SPAN_QUOTE(name), buffer_string(&known));
}

void set_views(const struct option_spec *option, const char *value)
{
    struct span names = span_of(value);

    (void)option;
    do {
        const struct view *view = find_view(lex_until(&names, ','));

        if (!view_is_chosen(view))
            settings.views[settings.view_count++] = view;
    } while (names.size);
}

/* Whether some chosen view has the column, or with NULL names functions, or filters for itself. */
static bool can_filter_by(const char *column)
{
    bool can = false;

    for (size_t i = 0; i < settings.view_count && !can; i++) {
        struct header header = {0};

        header_add_all(&header, settings.views[i]->columns);
        can = (settings.views[i]->flags & VIEW_FILTERED) ||
              (column ? header_has(&header, column) : header_has_functions(&header));
        header_free(&header);
    }
    return can;
}

/* A filter that tested nothing would pass every row off as a match. */
static void check_filters(void)
{
    const struct view *view = settings.views[0];

    if ((settings.match || settings.exclude) && !can_filter_by(NULL))
        usage_error("--%s needs function names, and the %s view has none; try -v functions",
                    settings.match ? "match" : "exclude", view->name);
    for (const struct condition *where = settings.conditions; where; where = where->next)
        if (!can_filter_by(where->column))
            usage_error("--where: no column '%s'; the %s view has %s", where->column, view->name,
                        view->columns);
}

static void choose_tables(void)
{
    if (settings.report)
        command_forbid(&current, "view format no-header", "cannot be combined with --report");
    if (settings.report || !current.tool->views)
        return;
    if (settings.view_count == 0)
        settings.views[settings.view_count++] = current.tool->views;
    if (settings.view_count > 1 && settings.format == AS_CSV)
        usage_error("CSV holds one table; ask for one view at a time");
    check_filters();
}

const struct command *command_start(const struct tool *tool, int argc, char **argv)
{
    settings.program = tool->name;
    current = (struct command){.tool = tool, .invoked_as = argc ? argv[0] : tool->name};
    if (argc > 1 && strcmp(argv[1], "--complete") == 0) {
        complete(tool, (const char *const *)argv + 2, (size_t)argc - 2);
        finish_early();
    }
    parse_arguments(&current, argc, argv);
    choose_tables();
    if (argc == 1 && span_starts(span_of(tool->operands), "[FILE") && isatty(STDIN_FILENO))
        diag_warning(NULL,
                     "reading standard input: paste a report and press Ctrl-D, or see --help");
    memory_keep_freed();
    output_open();
    progress_start();
    return &current;
}

int command_finish(void)
{
    tables_finish();
    output_close();
    free(current.operands);
    free(current.arguments);
    return (int)diag_status();
}

bool command_is_named(char *const *argv, const char *name)
{
    const char *slash = argv[0] ? strrchr(argv[0], '/') : NULL;

    return argv[0] && strcmp(slash ? slash + 1 : argv[0], name) == 0;
}

static const struct option_spec *find_given(const struct command *command, struct span name)
{
    for (size_t i = 0; i < command->argument_count; i++) {
        const struct option_spec *option = command->arguments[i].option;

        if (option && option->name && span_is(name, option->name))
            return option;
    }
    return NULL;
}

bool command_has(const struct command *command, const char *name)
{
    return find_given(command, span_of(name)) != NULL;
}

const char *command_value(const struct command *command, const char *name)
{
    for (size_t i = command->argument_count; i-- > 0;) {
        const struct option_spec *option = command->arguments[i].option;

        if (option && option->name && strcmp(option->name, name) == 0)
            return command->arguments[i].value;
    }
    return "";
}

void command_forbid(const struct command *command, const char *names, const char *complaint)
{
    for (struct span rest = span_of(names); rest.size;) {
        const struct option_spec *option = find_given(command, lex_word(&rest));

        if (option)
            usage_error("--%s %s", option->name, complaint);
    }
}
