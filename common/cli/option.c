#include "cli/option.h"

#include "base/diag.h"
#include "text/lex.h"
#include "text/pattern.h"

#include <stdlib.h>

void option_refuse(const struct option_spec *option, const char *value, const char *expected)
{
    if (option->name)
        usage_error("--%s: expected %s, not '%s'", option->name, expected, value);
    usage_error("-%c: expected %s, not '%s'", option->letter, expected, value);
}

void set_flag(const struct option_spec *option, const char *value)
{
    (void)value;
    *(bool *)option->target = true;
}

void clear_flag(const struct option_spec *option, const char *value)
{
    (void)value;
    *(bool *)option->target = false;
}

void set_string(const struct option_spec *option, const char *value)
{
    *(const char **)option->target = value;
}

void set_list(const struct option_spec *option, const char *value)
{
    const struct span list = span_of(value);

    if (list.size == 0 || span_starts(list, ",") || span_ends(list, ",") || span_find(list, ",,"))
        option_refuse(option, value, "names separated by commas");
    set_string(option, value);
}

void set_count(const struct option_spec *option, const char *value)
{
    struct span rest = span_of(value);
    int64_t count;

    if (!lex_count(&rest, &count) || rest.size)
        option_refuse(option, value, "a whole number");
    *(uint64_t *)option->target = (uint64_t)count;
}

void set_percent(const struct option_spec *option, const char *value)
{
    char *end;
    const double percent = strtod(value, &end);

    if (!(is_digit(value[0]) || value[0] == '.') || end == value || percent > 100 ||
        (*end && strcmp(end, "%") != 0))
        option_refuse(option, value, "a percentage from 0 to 100");
    *(double *)option->target = percent;
}

void set_choice(const struct option_spec *option, const char *value)
{
    struct buffer expected = {0};
    struct span choices = span_of(option->choices);

    for (int place = 0; choices.size; place++) {
        const struct span choice = lex_word(&choices);

        if (span_is(choice, value)) {
            *(int *)option->target = place;
            buffer_free(&expected);
            return;
        }
        if (place)
            put_string(&expected, choices.size ? ", " : " or ");
        put_span(&expected, choice);
    }
    option_refuse(option, value, buffer_string(&expected));
}

void set_pattern(const struct option_spec *option, const char *value)
{
    struct pattern **pattern = option->target;

    *pattern = pattern_compile(value, option->name, *pattern);
}
