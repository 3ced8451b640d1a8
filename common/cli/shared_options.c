#include "cli/option.h"

#include "base/memory.h"
#include "base/settings.h"
#include "cli/command.h"
#include "text/pattern.h"

static void set_format(const struct option_spec *option, const char *value)
{
    set_choice(option, value);
    settings.format += AS_TSV;
}

static void add_condition(const struct option_spec *option, const char *value)
{
    const char *equals = strchr(value, '=');

    if (!equals || equals == value)
        option_refuse(option, value, "COLUMN=PATTERN");

    struct condition *condition = emalloc(sizeof *condition);

    *condition =
        (struct condition){span_duplicate(span_between(value, equals)),
                           pattern_compile(equals + 1, option->name, NULL), settings.conditions};
    settings.conditions = condition;
}

static void set_jobs(const struct option_spec *option, const char *value)
{
    set_count(option, value);
    if (settings.jobs == 0)
        option_refuse(option, value, "1 or more");
}

/* Completion runs a tool this way to learn what a profile holds. */
static void set_head_only(const struct option_spec *option, const char *value)
{
    (void)option;
    (void)value;
    settings.head_only = true;
    settings.jobs = 1;
}

/* clang-format off */
const struct option_group view_options = {"Tables", (const struct option_spec[]){
    {"view", 'v', "A,B", "which tables to write", set_views, .offer = OFFER_VIEWS},
    {0},
}};

const struct option_group table_options = {"Tables", (const struct option_spec[]){
    {"format", 0, "F", "tsv (the default in a pipe), table (on a terminal), csv, jsonl or markdown",
     set_format, &settings.format, .choices = "tsv table csv jsonl markdown"},
    {"no-header", 'H', NULL, "write rows only", set_flag, .target = &settings.no_header},
    {"top", 'n', "N", "only the N costliest rows of all inputs", set_count, .target = &settings.top},
    {0},
}};

const struct option_group filter_options = {"Filters", (const struct option_spec[]){
    {"match", 'm', "RE", "keep rows in which a function matches",
     set_pattern, &settings.match, .offer = OFFER_FUNCTIONS},
    {"exclude", 0, "RE", "drop rows in which a function matches",
     set_pattern, &settings.exclude, .offer = OFFER_FUNCTIONS},
    {"where", 'w', "COL=RE", "keep rows whose column COL matches; may be repeated",
     add_condition, .offer = OFFER_CONDITIONS},
    {0},
}};

const struct option_group stack_options = {"Filters", (const struct option_spec[]){
    {"hide", 0, "RE", "charge matching frames to their callers",
     set_pattern, &settings.hide, .offer = OFFER_FUNCTIONS},
    {"min-share", 0, "P", "fold stacks with under P% of the total into (other)",
     set_percent, .target = &settings.min_share},
    {0},
}};

const struct option_group tsv_options = {"Input", (const struct option_spec[]){
    {"columns", 0, "A,B", "name the columns of a table that has no header",
     set_string, .target = &settings.columns},
    {0},
}};

const struct option_group input_options = {"Input", (const struct option_spec[]){
    {"member", 0, "RE", "read only these members of archives and folders",
     set_pattern, &settings.member, .offer = OFFER_MEMBERS},
    {"jobs", 'j', "N", "use at most N threads; the output is the same",
     set_jobs, .target = &settings.jobs},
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
