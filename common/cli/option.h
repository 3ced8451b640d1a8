/* Options as data. Parsing, --help and completion all follow from these tables. */
#ifndef CLI_OPTION_H
#define CLI_OPTION_H

#include <stdbool.h>

/* What completion offers for an option's value, beside its choices. */
enum offer {
    OFFER_NOTHING,
    OFFER_FILES,
    OFFER_FOLDERS,
    OFFER_VIEWS,
    /* The rest come from the profile that is already on the command line. */
    OFFER_COLUMNS,
    OFFER_COSTS,
    OFFER_SELF_COSTS, /* those that add up to the profile's total */
    OFFER_LABELS,
    OFFER_CONDITIONS,
    OFFER_FUNCTIONS,
    OFFER_LOCATIONS, /* files and objects */
    OFFER_SNAPSHOTS,
    OFFER_THREADS,
    OFFER_MEMBERS,
};

struct option_spec {
    const char *name;     /* without dashes; NULL if there is only a letter */
    char letter;          /* or 0 */
    const char *argument; /* its name in --help; NULL for none, "[=WORD]" if it may be left out */
    const char *help;     /* NULL hides the option */
    /*
     * `value` is NULL without an argument, and lasts as long as the program. Without a setter, the
     * option is only found among the command's arguments.
     */
    void (*set)(const struct option_spec *option, const char *value);
    void *target;
    const char *choices; /* separated by spaces */
    enum offer offer;
};

struct option_group {
    const char *title;
    const struct option_spec *options; /* ends with {0} */
};

/* Setters, each with the type of its target. A bad value is a usage error. */
void set_flag(const struct option_spec *option, const char *value);    /* bool: true */
void clear_flag(const struct option_spec *option, const char *value);  /* bool: false */
void set_string(const struct option_spec *option, const char *value);  /* const char * */
void set_list(const struct option_spec *option, const char *value);    /* likewise; A,B */
void set_count(const struct option_spec *option, const char *value);   /* uint64_t */
void set_percent(const struct option_spec *option, const char *value); /* double: 0 to 100 */
void set_choice(const struct option_spec *option, const char *value);  /* int: place in choices */
void set_pattern(const struct option_spec *option, const char *value); /* struct pattern *; adds */

/* The usage error for a bad value; `expected` completes "expected ...". */
_Noreturn void option_refuse(const struct option_spec *option, const char *value,
                             const char *expected);

/* The long names in stack_options, and in the two groups for names. */
#define STACK_OPTIONS "hide focus min-share max-depth"
#define NAME_OPTIONS "demangle short-names mod-funcname mod-filename"

/* The groups that tools share. They set the command's settings. */
extern const struct option_group view_options;         /* -v */
extern const struct option_group table_options;        /* --format -H -n */
extern const struct option_group filter_options;       /* -m --exclude -w */
extern const struct option_group stack_options;        /* --hide --focus --min-share --max-depth */
extern const struct option_group frame_options;        /* just --hide and --focus */
extern const struct option_group own_options;          /* --own */
extern const struct option_group time_options;         /* --time */
extern const struct option_group sort_options;         /* --sort */
extern const struct option_group substitution_options; /* --mod-filename --mod-funcname */
extern const struct option_group symbol_options;       /* --demangle --short-names */
extern const struct option_group reader_options; /* a consumer's: those that it only hands on */
extern const struct option_group reader_view_options; /* -v, for one that has no views of its own */
extern const struct option_group cost_options;        /* --cost */
extern const struct option_group source_options;      /* -I */
extern const struct option_group tsv_options;         /* --columns */
extern const struct option_group input_options;       /* --member -j */
extern const struct option_group general_options;     /* -o --strict --quiet --color -h --version */
extern const struct option_group link_options; /* --help --version, for another program's name */

#endif
