#include "cli/option.h"

#include "base/memory.h"
#include "cli/parse.h"
#include "format/registry.h"
#include "text/lex.h"
#include "text/pattern.h"

enum { MOST_READER_OPTIONS = 32 };

static struct settings settings;

static void set_substitution(const struct option_spec *option, const char *value)
{
    struct substitution **target = option->target;
    struct substitution *compiled = substitution_compile(value, option->name);

    substitution_free(*target);
    *target = compiled;
}

static void set_format(const struct option_spec *option, const char *value)
{
    set_choice(option, value);
    settings.tables.format += AS_TSV;
}

static void add_condition(const struct option_spec *option, const char *value)
{
    const char *equals = strchr(value, '=');

    if (!equals || equals == value)
        option_refuse(option, value, "COLUMN=PATTERN");

    struct condition *condition = emalloc(sizeof *condition);

    *condition = (struct condition){span_duplicate(span_between(value, equals)),
                                    pattern_compile(equals + 1, option->name, NULL),
                                    settings.filter.conditions};
    settings.filter.conditions = condition;
}

static void add_include(const struct option_spec *option, const char *value)
{
    struct include_folder **end = &settings.includes;

    if (!value[0])
        option_refuse(option, value, "a folder");
    while (*end)
        end = &(*end)->next;
    *end = emalloc(sizeof **end);
    **end = (struct include_folder){.path = value};
}

static void set_jobs(const struct option_spec *option, const char *value)
{
    set_count(option, value);
    if (settings.jobs == 0)
        option_refuse(option, value, "1 or more");
}

/* Takes an amount with its unit, if the cursor has one before a comma. 0 needs no unit. */
static bool lex_time(struct span *cursor, int64_t *nanoseconds)
{
    static const struct {
        const char *name;
        int exponent;
    } units[] = {{"ns", 0}, {"us", 3}, {"\302\265s", 3}, {"ms", 6}, {"s", 9}};
    struct decimal amount;

    if (!cursor->size || lex_peek(*cursor) == ',')
        return true;
    if (!lex_decimal(cursor, ".", &amount) || amount.units < 0)
        return false;
    for (size_t i = 0; i < COUNT_OF(units); i++) {
        if (lex_literal(cursor, units[i].name) && decimal_shift(&amount, units[i].exponent)) {
            for (*nanoseconds = amount.units; amount.scale > 0; amount.scale--)
                *nanoseconds /= 10;
            return true;
        }
    }
    *nanoseconds = 0;
    return amount.units == 0;
}

static void set_window(const struct option_spec *option, const char *value)
{
    struct time_window *window = &settings.window;
    struct span rest = span_of(value);

    *window = (struct time_window){0, INT64_MAX, true};
    if (!lex_time(&rest, &window->start) || !lex_char(&rest, ',') ||
        !lex_time(&rest, &window->end) || rest.size)
        option_refuse(option, value, "a start and an end in s, ms, us or ns, as 1.5s,2s or 200ms,");
    if (window->end <= window->start)
        option_refuse(option, value, "an end after the start");
}

/* Completion runs a tool this way to learn what a profile holds. */
static void set_head_only(const struct option_spec *option, const char *value)
{
    (void)option;
    (void)value;
    settings.input.head_only = true;
    settings.jobs = 1;
}

/* clang-format off */
#define OWN_OPTION {"own", 0, "RE", "charge costs to the innermost frame whose file or object matches", \
    set_pattern, &settings.stacks.own, .offer = OFFER_LOCATIONS}
#define FRAME_OPTIONS \
    {"hide", 0, "RE", "charge matching frames to their callers", \
     set_pattern, &settings.stacks.hide, .offer = OFFER_FUNCTIONS}, \
    {"focus", 0, "RE", "keep the stacks with a matching frame, from there inwards", \
     set_pattern, &settings.stacks.focus, .offer = OFFER_FUNCTIONS}
#define TIME_OPTION {"time", 0, "A,B", "only what lies between these times, as in 1.5s,2s or 200ms,", \
    .set = set_window}

static struct option_spec reader_specs[MOST_READER_OPTIONS + 1] = {
    OWN_OPTION,
    TIME_OPTION,
    {"thread", 0, "RE", "only the threads whose name matches",
     set_pattern, &settings.filter.threads, .offer = OFFER_THREADS},
};

const struct option_group reader_options = {"Reading a profile", reader_specs};

const struct option_group reader_view_options = {"Reading a profile", (const struct option_spec[]){
    {"view", 'v', "VIEW", "what to ask the profile's reader for",
     .choices = "functions stacks calls files lines threads instructions", .offer = OFFER_VIEWS},
    {0},
}};

const struct option_group cost_options = {"Reading a profile", (const struct option_spec[]){
    {"cost", 0, "NAME", "the cost to show (default: the first)", .offer = OFFER_SELF_COSTS},
    {0},
}};

const struct option_group source_options = {"Source", (const struct option_spec[]){
    {"include", 'I', "DIR", "look here too for sources that have moved; may be repeated",
     add_include, .offer = OFFER_FOLDERS},
    {0},
}};

const struct option_group view_options = {"Tables", (const struct option_spec[]){
    {"view", 'v', "A,B", "which tables to write", .offer = OFFER_VIEWS},
    {"everything", 0, NULL, NULL, set_flag, .target = &settings.wants_everything},
    {"piped-to-consumer", 0, NULL, NULL, set_flag, .target = &settings.tables.shortens_stacks},
    {0},
}};

const struct option_group table_options = {"Tables", (const struct option_spec[]){
    {"format", 0, "F", "tsv (the default in a pipe), table (on a terminal), csv, jsonl or markdown",
     set_format, &settings.tables.format, .choices = "tsv table csv jsonl markdown"},
    {"no-header", 'H', NULL, "write rows only", set_flag, .target = &settings.tables.no_header},
    {"top", 'n', "N", "only the N costliest rows of all inputs", set_count, .target = &settings.tables.top},
    {0},
}};

const struct option_group filter_options = {"Filters", (const struct option_spec[]){
    {"match", 'm', "RE", "keep rows in which a function matches",
     set_pattern, &settings.filter.match, .offer = OFFER_FUNCTIONS},
    {"exclude", 0, "RE", "drop rows in which a function matches",
     set_pattern, &settings.filter.exclude, .offer = OFFER_FUNCTIONS},
    {"where", 'w', "COL=RE", "keep rows whose column COL matches; may be repeated",
     add_condition, .offer = OFFER_CONDITIONS},
    {0},
}};

const struct option_group stack_options = {"Filters", (const struct option_spec[]){
    FRAME_OPTIONS,
    {"min-share", 0, "P", "fold stacks with under P% of the total into (other)",
     set_percent, .target = &settings.stacks.min_share},
    {"max-depth", 0, "N", "in stacks, fold what lies below N frames into (other)",
     set_count, .target = &settings.stacks.max_depth},
    {"locations", 0, NULL, NULL, set_flag, .target = &settings.stacks.has_locations},
    {"qualified", 0, NULL, NULL, set_flag, .target = &settings.stacks.has_qualifiers},
    {"fold-beyond", 0, "N", NULL, set_count, .target = &settings.stacks.fold_beyond},
    {0},
}};

const struct option_group frame_options = {"Filters", (const struct option_spec[]){FRAME_OPTIONS, {0}}};
const struct option_group own_options = {"Filters", (const struct option_spec[]){OWN_OPTION, {0}}};
const struct option_group time_options = {"Filters", (const struct option_spec[]){TIME_OPTION, {0}}};

const struct option_group sort_options = {"Tables", (const struct option_spec[]){
    {"sort", 0, "A,B", "sort by these costs, falling, or labels, rising",
     set_list, &settings.tables.sort, .offer = OFFER_COLUMNS},
    {0},
}};

const struct option_group substitution_options = {"Names", (const struct option_spec[]){
    {"mod-filename", 0, "s/OLD/NEW/", "rewrite the names of files and objects",
     set_substitution, .target = &settings.names.file},
    {"mod-funcname", 0, "s/OLD/NEW/", "rewrite the names of functions",
     set_substitution, .target = &settings.names.function},
    {0},
}};

const struct option_group symbol_options = {"Names", (const struct option_spec[]){
    {"demangle", 0, NULL, "demangle C++ and Rust symbols",
     set_flag, .target = &settings.names.demangles},
    {"short-names", 0, NULL, "drop template arguments, parameters, hashes and clone suffixes",
     set_flag, .target = &settings.names.shortens},
    {0},
}};

const struct option_group tsv_options = {"Input", (const struct option_spec[]){
    {"columns", 0, "A,B", "name the columns of a table that has no header",
     set_string, .target = &settings.input.columns},
    {0},
}};

const struct option_group input_options = {"Input", (const struct option_spec[]){
    {"member", 0, "RE", "read only these members of archives and folders",
     set_pattern, &settings.input.member, .offer = OFFER_MEMBERS},
    {"jobs", 'j', "N", "use at most N threads; the output is the same",
     set_jobs, .target = &settings.jobs},
    {"consumers-output", 0, "FILE", NULL, set_string, .target = &settings.input.output},
    {"head-only", 0, NULL, NULL, .set = set_head_only},
    {0},
}};

const struct option_group general_options = {"General", (const struct option_spec[]){
    {"output", 'o', "FILE", "replace FILE whole; .zst and .gz are compressed",
     set_string, &settings.output, .offer = OFFER_FILES},
    {"strict", 0, NULL, "make warnings errors", set_flag, .target = &settings.strict},
    {"quiet", 0, NULL, "give no warnings", set_flag, .target = &settings.quiet},
    {"color", 0, "WHEN", "auto, always or never",
     set_choice, &settings.color, .choices = "auto always never"},
    {"help", 'h', NULL, "show this help", .set = show_help},
    {"version", 0, NULL, "show the version", .set = show_version},
    {0},
}};

const struct option_group link_options = {"General", (const struct option_spec[]){
    {"help", 0, NULL, "show this help", .set = show_help},
    {"version", 0, NULL, "show the version", .set = show_version},
    {0},
}};
/* clang-format on */

/* Two readers may offer one option. */
static void add_reader_option(const struct option_spec *option)
{
    size_t i = 0;

    while (reader_specs[i].name && strcmp(reader_specs[i].name, option->name) != 0)
        i++;
    if (i < MOST_READER_OPTIONS && !reader_specs[i].name)
        reader_specs[i] = *option;
}

struct settings *shared_options_start(void)
{
    for (const struct reader_info *const *reader = all_readers(); *reader; reader++)
        for (const struct option_spec *option = (*reader)->options; option && option->name;
             option++)
            add_reader_option(option);
    settings = (struct settings){.window.end = INT64_MAX, .tables.top = UINT64_MAX};
    return &settings;
}
