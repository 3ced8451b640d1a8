#include "cli/complete.h"

#include "cli/parse.h"
#include "io/output.h"
#include "text/escape.h"
#include "text/lex.h"

void offer(struct completion *completion, struct span value, struct span description)
{
    const size_t count = completion->offered.count;
    struct buffer *out = output();

    if (value.size == 0 || value.size > LONGEST_OFFER ||
        !span_equal(span_take(value, completion->typed.size), completion->typed) ||
        names_add(&completion->offered, value) != count)
        return;
    put_escaped(out, completion->lead, ESCAPE_TERMINAL);
    put_escaped(out, value, ESCAPE_TERMINAL);
    put_char(out, '\t');
    put_escaped(out, description, ESCAPE_TERMINAL);
    put_char(out, '\n');
}

const char *completion_value(const struct completion *completion, const char *name)
{
    for (size_t i = completion->option_count; i-- > 0;)
        if (strcmp(completion->options[i].option->name, name) == 0)
            return completion->options[i].value;
    return NULL;
}

static void offer_paths(const struct completion *completion, const char *kind)
{
    put_format(output(), ":%s %zu\n", kind, completion->lead.size);
}

static void offer_options(struct completion *completion)
{
    struct buffer word = {0};

    for (const struct option_group *const *group = completion->tool->groups; *group; group++) {
        for (const struct option_spec *option = (*group)->options; !option_is_last(option);
             option++) {
            word.size = 0;
            if (option->name && !(option->letter && completion->typed.size == 2 &&
                                  completion->typed.data[1] == option->letter))
                put_format(&word, "--%s", option->name);
            else
                put_format(&word, "-%c", option->letter);
            if (option->help)
                offer(completion, buffer_span(&word), span_of(option->help));
        }
    }
    buffer_free(&word);
}

/* Moves the first `size` bytes of what was typed into the lead. */
static void keep(struct completion *completion, size_t size)
{
    completion->lead.size += lex_take(&completion->typed, size).size;
}

static void keep_through(struct completion *completion, const char *byte)
{
    if (byte)
        keep(completion, (size_t)(byte + 1 - completion->typed.data));
}

static void offer_values(struct completion *completion, const struct option_spec *option)
{
    if (strchr(option->argument, ',') || option->offer == OFFER_SNAPSHOTS ||
        option->offer == OFFER_VIEWS)
        keep_through(completion, span_find_last_byte(completion->typed, ','));
    if (option->offer == OFFER_FILES || option->offer == OFFER_FOLDERS)
        offer_paths(completion, option->offer == OFFER_FILES ? "files" : "folders");
    else if (option->offer == OFFER_VIEWS && completion->has_own_views)
        for (const struct view *view = completion->tool->views; view->help; view++)
            offer(completion, span_of(view->name), span_of(view->help));
    else if (option->offer != OFFER_NOTHING)
        offer_from_profile(completion, option->offer);
    /* A reader's own views beat a consumer's guess at them. */
    if (option->choices && !(option->offer == OFFER_VIEWS && completion->offered.count))
        for (struct span rest = span_of(option->choices); rest.size;)
            offer(completion, lex_word(&rest), SPAN(""));
}

/* By its letter, or with 0 by its name. */
static const struct option_spec *find_option(const struct tool *tool, char letter, struct span name)
{
    for (const struct option_group *const *group = tool->groups; *group; group++)
        for (const struct option_spec *option = (*group)->options; !option_is_last(option);
             option++)
            if (letter ? option->letter == letter : option->name && span_is(name, option->name))
                return option;
    return NULL;
}

/* The last option in `word`, or NULL. Leaves `word` at its value, if it holds one. */
static const struct option_spec *lex_option(const struct tool *tool, struct span *word,
                                            bool *has_value)
{
    const struct option_spec *option = NULL;

    if (lex_literal(word, "--")) {
        *has_value = span_find_byte(*word, '=') != NULL;
        option = find_option(tool, 0, lex_until(word, '='));
    } else if (lex_char(word, '-')) {
        while (word->size && !(option && option->argument))
            option = find_option(tool, lex_take(word, 1).data[0], SPAN(""));
        *has_value = word->size != 0;
    }
    *has_value &= option && option->argument;
    return option;
}

/* Gathers operands and options. Returns the option whose value is the word at `index`, or NULL. */
static const struct option_spec *read_words(struct completion *completion, const char *const *words,
                                            size_t count, size_t index, bool *is_operand)
{
    const struct option_spec *wanting = NULL;
    bool options_ended = false;

    for (size_t i = 0; i < count; i++) {
        struct span word = span_of(words[i]);
        bool has_value = false;

        if (options_ended || lex_peek(word) != '-') {
            *is_operand |= i == index;
            if (i != index)
                completion->operands[completion->operand_count++] = words[i];
            continue;
        }
        options_ended = i != index && span_is(word, "--");

        const struct option_spec *option = lex_option(completion->tool, &word, &has_value);

        if (!option)
            continue;
        if (!has_value && option_needs_value(option)) {
            if (i == index || i + 1 == count)
                continue;
            word = span_of(words[++i]);
            has_value = true;
        }
        if (i == index && has_value) {
            wanting = option;
            keep(completion, completion->typed.size - word.size);
        } else if (i != index && option->name) {
            completion->options[completion->option_count++] =
                (struct argument){option, .value = has_value ? word.data : NULL};
        }
    }
    return wanting;
}

void complete(const struct tool *tool, const char *const *words, size_t count)
{
    struct span place = span_of(count ? words[0] : "");
    int64_t index;

    if (!lex_count(&place, &index) || (size_t)index >= count - 1)
        return;

    const char *word = words[index + 1];
    struct completion completion = {tool,
                                    {word, 0},
                                    span_of(word),
                                    .operands = ecalloc(count, sizeof(char *)),
                                    .options = ecalloc(count, sizeof(struct argument))};
    bool is_operand = false;

    const struct option_spec *view = find_option(tool, 0, SPAN("view"));

    completion.has_own_views = tool->views && view && !view->choices;

    const struct option_spec *option =
        read_words(&completion, words + 1, count - 1, (size_t)index, &is_operand);

    if (option)
        offer_values(&completion, option);
    else if (is_operand)
        offer_paths(&completion, "files");
    else
        offer_options(&completion);
    names_free(&completion.offered);
    free(completion.operands);
    free(completion.options);
}
