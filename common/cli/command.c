#include "cli/command.h"

#include "base/diag.h"
#include "base/jobs.h"
#include "base/memory.h"
#include "cli/complete.h"
#include "cli/parse.h"
#include "format/registry.h"
#include "io/files/atomic_file.h"
#include "io/output.h"
#include "io/progress.h"
#include "table/filter.h"
#include "table/write/table.h"
#include "text/lex.h"
#include "text/pattern.h"

#include <unistd.h>

static struct command current;

static _Noreturn void finish_early(void)
{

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
        if (view->help)
            put_format(&known, "%s%s", known.size ? ", " : "", view->name);
    usage_error("no view '%.*s'; there are %s", SPAN_QUOTE(name), buffer_string(&known));
}

static void add_view(struct table_settings *tables, const struct view *view)
{
    size_t i = 0;

    while (i < tables->view_count && tables->views[i] != view)
        i++;
    tables->views[i] = view;
    tables->view_count += i == tables->view_count;
}

static bool has_column(const struct view *view, const char *column)
{
    struct header header = {0};

    header_add_all(&header, view->columns);

    const bool has_it =
        column ? header_column(&header, column) != NO_COLUMN : header_has_functions(&header);

    header_free(&header);
    return has_it;
}

/* Whether some chosen view has the column, or with NULL names functions, or filters for itself. */
static bool can_filter_by(const struct table_settings *tables, const char *column)
{
    bool can = false;

    for (size_t i = 0; i < tables->view_count && !can; i++)
        can = (tables->views[i]->flags & VIEW_FILTERED) || has_column(tables->views[i], column);
    return can;
}

/* A filter that tested nothing would pass every row off as a match. */
static void check_filters(const struct table_settings *tables, const struct filter_settings *filter)
{
    const struct view *view = tables->views[0];

    if (filter_on_names(filter) && !can_filter_by(tables, NULL))
        usage_error("--%s needs function names, and the %s view has none; try -v functions",
                    filter_on_names(filter), view->name);
    for (const struct condition *where = filter->conditions; where; where = where->next)
        if (!can_filter_by(tables, where->column))
            usage_error("--where: no column '%s'; the %s view has %s", where->column, view->name,
                        view->columns);
}

static bool can_focus(const struct view *view)
{
    return view->flags & (VIEW_FOCUSES | VIEW_FILTERED) || strcmp(view->name, "meta") == 0;
}

/* --focus changes the total, so it must apply to every view. For the others, one will do. */
static void check_stack_options(const struct table_settings *tables)
{
    unsigned flags = 0;

    for (size_t i = 0; i < tables->view_count; i++) {
        flags |= tables->views[i]->flags;
        if (!can_focus(tables->views[i]))
            command_reject(&current, "focus", "a view that is made of stacks, as -v stacks is");
    }
    if (!(flags & (VIEW_HIDES | VIEW_FILTERED))) {
        command_reject(&current, "own", "a view that is made of stacks, as -v functions is");
        command_reject(&current, "hide", "a view that is made of stacks, as -v stacks is");
    }
    if (!can_filter_by(tables, "stack")) {
        command_reject(&current, "max-depth", "-v stacks");
        command_reject(&current, "min-share", "-v stacks");
    }
}

static void add_views(struct settings *settings, struct span names, bool are_optional)
{
    do {
        const struct view *view = find_view(lex_until(&names, ','));

        if (!are_optional || !settings->stacks.focus || can_focus(view))
            add_view(&settings->tables, view);
    } while (names.size);
}

static void choose_tables(struct settings *settings)
{
    struct table_settings *tables = &settings->tables;
    const struct reader_info *reader = reader_named(current.tool->name);

    if (settings->wants_everything && reader && !command_has(&current, "view"))
        add_views(settings, span_of(reader->all_views), true);
    for (size_t i = 0; i < current.argument_count; i++)
        if (current.arguments[i].option == view_options.options)
            add_views(settings, span_of(current.arguments[i].value), false);
    tables->are_optional = settings->wants_everything;
    if (tables->view_count == 0)
        tables->views[tables->view_count++] = current.tool->views;
    if (tables->view_count > 1 && tables->format == AS_CSV)
        usage_error("CSV holds one table; ask for one view at a time");
    check_filters(tables, &settings->filter);
    check_stack_options(tables);
}

const struct command *command_start(const struct tool *tool, int argc, char **argv)
{
    struct settings *settings = shared_options_start();

    diag_open(tool->name);
    current = (struct command){tool, settings, .invoked_as = argc ? argv[0] : tool->name};
    if (argc > 1 && strcmp(argv[1], "--complete") == 0) {
        complete(tool, (const char *const *)argv + 2, (size_t)argc - 2);
        finish_early();
    }
    parse_arguments(&current, argc, argv);
    diag_set_policy(settings->strict  ? WARNINGS_FAIL
                    : settings->quiet ? WARNINGS_DROPPED
                                      : WARNINGS_SHOWN);
    if (command_has(&current, "report"))
        command_forbid(&current, "view format no-header", "cannot be combined with --report");
    else if (tool->views)
        choose_tables(settings);
    if (argc == 1 && span_starts(span_of(tool->operands), "[FILE") && isatty(STDIN_FILENO))
        diag_warning(NULL,
                     "reading standard input: paste a report and press Ctrl-D, or see --help");
    if (settings->output)
        settings->input.output = settings->output;
    memory_keep_freed();
    jobs_set_limit(settings->jobs);
    output_open(settings->output, (enum color_choice)settings->color);
    tables_open((struct table_setup){&settings->tables, &settings->filter, &settings->names});
    if (!settings->quiet)
        progress_start();
    return &current;
}

static void remark_on_patterns(const struct settings *settings)
{
    const struct {
        const char *name;
        const struct pattern *pattern;
        const char *advice;
    } options[] = {
        {"match", settings->filter.match, ""},
        {"focus", settings->stacks.focus, ""},
        {"own", settings->stacks.own,
         "; Massif and DHAT record a file's folder only under valgrind --fullpath-after=$PWD/"},
        {"hide", settings->stacks.hide, ""},
    };

    for (size_t i = 0; i < COUNT_OF(options) && !settings->input.head_only; i++)
        if (pattern_has_missed(options[i].pattern))
            diag_remark("--%s '%s' matches nothing in %s%s", options[i].name,
                        command_value(&current, options[i].name),
                        current.operand_count == 1 ? current.operands[0] : "the input",
                        options[i].advice);
}

int command_finish(void)
{
    tables_finish();
    remark_on_patterns(current.settings);
    if (current.settings->strict && diag_status() == STATUS_FAILED)
        atomic_file_discard();
    output_close();
    free(current.operands);
    free(current.arguments);
    return (int)diag_status();
}

bool command_is_named(char *const *argv, const char *name)
{
    return argv[0] && span_is(base_name(span_of(argv[0])), name);
}

static bool is_option(const struct argument *argument, struct span name)
{
    return argument->option && argument->option->name && span_is(name, argument->option->name);
}

/* The last one that is this option, or NULL. */
static const struct argument *find_given(const struct command *command, struct span name)
{
    for (size_t i = command->argument_count; i-- > 0;)
        if (is_option(&command->arguments[i], name))
            return &command->arguments[i];
    return NULL;
}

bool command_has(const struct command *command, const char *name)
{
    return find_given(command, span_of(name)) != NULL;
}

const char *command_value_or_null(const struct command *command, const char *name)
{
    const struct argument *given = find_given(command, span_of(name));

    return given ? given->value : NULL;
}

const char *command_value(const struct command *command, const char *name)
{
    return command_has(command, name) ? command_value_or_null(command, name) : "";
}

bool command_lists(const struct command *command, const char *name, const char *word)
{
    for (size_t i = 0; i < command->argument_count; i++)
        if (is_option(&command->arguments[i], span_of(name)) &&
            list_has(command->arguments[i].value, word))
            return true;
    return false;
}

void command_reject(const struct command *command, const char *name, const char *need)
{
    if (!command_has(command, name))
        return;
    if (!command->tool->tolerated || !is_one_of(span_of(name), command->tool->tolerated))
        usage_error("--%s needs %s", name, need);
    diag_remark("--%s changes nothing here: it needs %s", name, need);
}

void command_forbid(const struct command *command, const char *names, const char *complaint)
{
    for (struct span rest = span_of(names); rest.size;) {
        const struct argument *given = find_given(command, lex_word(&rest));
        if (given)
            usage_error("--%s %s", given->option->name, complaint);
    }
}
