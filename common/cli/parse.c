#include "cli/parse.h"

#include "base/diag.h"
#include "base/memory.h"

#include <getopt.h>

/* getopt_long returns a letter, 1 for an operand, or this plus the option's place. */
enum { OPERAND_CODE = 1, FIRST_LONG_CODE = 256, MOST_OPTIONS = 128 };

struct syntax {
    struct argument known[MOST_OPTIONS];
    size_t count;
    struct option long_options[MOST_OPTIONS + 1];
    size_t long_count;
    char letters[3 * MOST_OPTIONS + 3];
};

static void declare(struct syntax *syntax, const struct option_group *group,
                    const struct option_spec *option)
{
    char *letter = syntax->letters + strlen(syntax->letters);
    int has_value = option->argument ? optional_argument : no_argument;

    if (option_needs_value(option))
        has_value = required_argument;
    if (option->name)
        syntax->long_options[syntax->long_count++] =
            (struct option){option->name, has_value, NULL, FIRST_LONG_CODE + (int)syntax->count};
    letter[0] = option->letter;
    if (option->letter && has_value != no_argument)
        letter[1] = ':';
    if (option->letter && has_value == optional_argument)
        letter[2] = ':';
    syntax->known[syntax->count++] = (struct argument){.option = option, .group = group};
}

/* NULL if the code is no option's. */
static const struct argument *find_code(const struct syntax *syntax, int code)
{
    for (size_t i = 0; i < syntax->count; i++)
        if (code == FIRST_LONG_CODE + (int)i || (code && code == syntax->known[i].option->letter))
            return &syntax->known[i];
    return NULL;
}

static _Noreturn void refuse(const struct syntax *syntax, int code, const char *word)
{
    const struct argument *known = find_code(syntax, optopt);

    if (code == ':')
        usage_error("%s needs a value (%s)", word, known->option->argument);
    if (known)
        usage_error("--%s takes no value", known->option->name);
    if (optopt)
        usage_error("unknown option -%c; see %s --help", optopt, diag_program());
    usage_error("unknown or ambiguous option %s; see %s --help", word, diag_program());
}

static void add_argument(struct command *command, struct argument argument, const char *value,
                         char **words, int word_count)
{
    argument.value = value;
    argument.words = (const char *const *)words;
    argument.word_count = (size_t)word_count;
    command->arguments[command->argument_count++] = argument;
    if (argument.option && argument.option->set)
        argument.option->set(argument.option, value);
    else if (!argument.option)
        command->operands[command->operand_count++] = value;
}

void parse_arguments(struct command *command, int argc, char **argv)
{
    /* "-" keeps operands in order, whatever the environment; ":" leaves the messages to us. */
    struct syntax syntax = {.letters = "-:"};
    size_t most_arguments = 0;

    for (const struct option_group *const *group = command->tool->groups; *group; group++)
        for (const struct option_spec *option = (*group)->options; !option_is_last(option);
             option++)
            declare(&syntax, *group, option);
    for (int i = 1; i < argc; i++)
        most_arguments += argv[i][0] == '-' ? strlen(argv[i]) : 1;
    command->arguments = ecalloc(most_arguments, sizeof *command->arguments);
    command->operands = ecalloc((size_t)argc + 1, sizeof *command->operands);

    command->operands[0] = "-";
    optind = 0;
    for (int first = 1, code;
         argc && (code = getopt_long(argc, argv, syntax.letters, syntax.long_options, NULL)) != -1;
         first = optind) {
        const struct argument *known = find_code(&syntax, code);

        if (!known && code != OPERAND_CODE)
            refuse(&syntax, code, argv[optind - 1]);
        add_argument(command, known ? *known : (struct argument){0}, optarg, argv + first,
                     optind - first);
    }
    for (int i = optind; i < argc; i++)
        add_argument(command, (struct argument){0}, argv[i], argv + i, 1);
}
