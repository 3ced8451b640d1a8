#include "text/shorten.h"

#include "base/memory.h"
#include "text/lex.h"

enum { RUST_HASH_DIGITS = 16, FEWEST_CRATE_HASH_DIGITS = 8 };

struct shortener {
    struct span rest;
    struct buffer *out;
    size_t start;       /* of this name in `out` */
    size_t last_word;   /* where the function's own name starts, if a return type came first */
    size_t open_angles; /* of those that are kept: <T as U> */
    bool is_after_template, has_operator, has_parameters;
};

static bool is_word_byte(char byte)
{
    return is_letter(byte) || is_digit(byte) || byte == '_' || byte == '$' || (byte & 0x80);
}

/* "operator" and its symbol, whose brackets are not to be counted. */
static bool lex_operator(struct span *cursor)
{
    static const char *const symbols[] = {"()",  "<=>", "<<=", "<<", "<=", "<",
                                          "->*", "->",  ">>=", ">>", ">=", ">"};
    struct span rest = *cursor;

    if (!lex_literal(&rest, "operator") || is_word_byte(lex_peek(rest)) ||
        span_starts(rest, "::") || lex_peek(rest) == '.')
        return false;
    for (size_t i = 0; i < COUNT_OF(symbols) && !lex_literal(&rest, symbols[i]); i++)
        continue;
    *cursor = rest;
    return true;
}

/* Takes a group in <> or (). Within parentheses, < and > may be comparisons. */
static bool lex_group(struct span *cursor)
{
    struct span rest = *cursor;
    size_t angles = 0, parentheses = 0;

    do {
        if (rest.size == 0)
            return false;
        if (lex_literal(&rest, "->") || (angles && rest.data[-1] == ':' && lex_operator(&rest)))
            continue;

        const char byte = lex_take(&rest, 1).data[0];

        if (byte == '(')
            parentheses++;
        else if (byte == ')' && parentheses)
            parentheses--;
        else if (byte == '<' && !parentheses)
            angles++;
        else if (byte == '>' && !parentheses)
            angles--;
    } while (angles || parentheses);
    *cursor = rest;
    return true;
}

/* "[abi:cxx11]", " [clone .cold]", or the hash of a Rust crate. */
static bool lex_tag(struct span *cursor)
{
    struct span rest = *cursor;

    if (lex_literal(&rest, "[abi:") || lex_literal(&rest, " [clone "))
        lex_until(&rest, ']');
    else if (!lex_char(&rest, '[') ||
             lex_run(&rest, "0123456789abcdef").size < FEWEST_CRATE_HASH_DIGITS ||
             !lex_char(&rest, ']'))
        return false;
    *cursor = rest;
    return true;
}

static bool lex_qualifier(struct span *cursor)
{
    static const char *const qualifiers[] = {" const", " volatile", " noexcept", " &&", " &"};

    for (size_t i = 0; i < COUNT_OF(qualifiers); i++)
        if (lex_literal(cursor, qualifiers[i]))
            return true;
    return false;
}

static struct span written(const struct shortener *name)
{
    return span_drop(buffer_span(name->out), name->start);
}

/* Whether a bracket here opens a name, as in "(below main)", "<T as U>::f" and "Class.<init>". */
static bool is_at_name(const struct shortener *name)
{
    const struct span text = written(name);

    return text.size == 0 || span_find_byte(SPAN(" :.#<"), text.data[text.size - 1]);
}

/* Copies what lies before `rest`, and goes on from there. */
static void keep_up_to(struct shortener *name, struct span rest)
{
    put_span(name->out, lex_take(&name->rest, name->rest.size - rest.size));
}

/* Only a template function is written with its return type. */
static void drop_parameters(struct shortener *name, struct span rest)
{
    struct buffer *out = name->out;

    if (name->is_after_template && !name->has_parameters && name->last_word < out->size) {
        memmove(out->data + name->start, out->data + name->last_word, out->size - name->last_word);
        out->size -= name->last_word - name->start;
    }
    name->has_parameters = true;
    while (lex_qualifier(&rest))
        continue;
    name->rest = rest;
}

static void take_group(struct shortener *name)
{
    const bool is_angled = name->rest.data[0] == '<';
    const bool is_turbofish = span_ends(written(name), "::") && !span_starts(name->rest, "<impl ");
    struct span rest = name->rest;

    if (is_angled && is_at_name(name) && !is_turbofish) {
        name->open_angles++;
        keep_up_to(name, span_drop(rest, 1));
    } else if (!lex_group(&rest)) {
        keep_up_to(name, SPAN(""));
    } else if (is_angled) {
        name->out->size -= is_turbofish ? strlen("::") : 0;
        name->rest = rest;
    } else if (is_at_name(name)) {
        keep_up_to(name, rest);
    } else {
        drop_parameters(name, rest);
    }
    name->is_after_template = is_angled;
}

/* What follows an operator's symbol is its own, whatever that symbol ends in. */
static void take_operator(struct shortener *name, struct span rest)
{
    keep_up_to(name, rest);
    name->has_operator = true;
    if (span_starts(rest, " <"))
        lex_char(&rest, ' ');
    name->is_after_template = lex_peek(rest) == '<' && lex_group(&rest);
    if (lex_peek(rest) == '(' && lex_group(&rest))
        drop_parameters(name, rest);
    else if (lex_peek(rest) == '(' || lex_peek(rest) == '<')
        keep_up_to(name, SPAN(""));
    else
        name->rest = rest;
}

/* Whether digits after `stem` number a lambda. `word` is the end of it, as in "lambda$run$". */
static bool leads_to_lambda_number(struct span stem, struct span word)
{
    static const char *const leads[] = {"{lambda#", "{closure#", "::$_",
                                        "'lambda",  "$Lambda$",  "SyntheticLambda"};

    for (size_t i = 0; i < COUNT_OF(leads); i++)
        if (span_ends(stem, leads[i]))
            return true;
    return span_starts(word, "lambda$") && span_ends(word, "$");
}

/* Compilers number lambdas in order, so that adding one renames all that follow it. */
static void take_word(struct shortener *name)
{
    struct span rest = name->rest;

    while (is_word_byte(lex_peek(rest)))
        lex_take(&rest, 1);

    struct span word = span_take(name->rest, name->rest.size - rest.size);
    const size_t start = name->out->size - name->start;

    keep_up_to(name, rest);
    while (word.size && is_digit(word.data[word.size - 1]))
        word.size--;
    if (leads_to_lambda_number(span_take(written(name), start + word.size), word))
        name->out->size = name->start + start + word.size;
}

static void take_text(struct shortener *name)
{
    struct span rest = name->rest;
    const char byte = rest.data[0];

    if (lex_operator(&rest))
        take_operator(name, rest);
    else if (is_word_byte(byte))
        take_word(name);
    else
        keep_up_to(name, span_drop(rest, 1));
    name->is_after_template = false;
    if (byte == '>' && name->open_angles)
        name->open_angles--;
    if (byte == ' ' && !name->open_angles && !name->has_operator)
        name->last_word = name->out->size;
}

static bool drop_suffix(struct span *name, const char *suffix)
{
    const bool has_it = name->size > strlen(suffix) && span_ends(*name, suffix);

    name->size -= has_it ? strlen(suffix) : 0;
    return has_it;
}

/* The last of ".isra.0.cold". */
static bool drop_clone_suffix(struct span *name)
{
    static const char *const numbered[] = {".isra.", ".part.",     ".constprop.", ".cold.",
                                           ".llvm.", ".lto_priv.", ".__uniq.",    ".clone."};
    struct span stem = *name;

    while (stem.size && is_digit(stem.data[stem.size - 1]))
        stem.size--;
    for (size_t i = 0; i < COUNT_OF(numbered) && stem.size < name->size; i++) {
        if (drop_suffix(&stem, numbered[i])) {
            *name = stem;
            return true;
        }
    }
    return drop_suffix(name, ".cold") || drop_suffix(name, ".localalias");
}

static struct span without_suffixes(struct span name)
{
    while (drop_clone_suffix(&name))
        continue;
    if (name.size > RUST_HASH_DIGITS) {
        struct span stem = span_take(name, name.size - RUST_HASH_DIGITS);
        struct span hash = span_drop(name, stem.size);

        if (lex_run(&hash, "0123456789abcdef").size == RUST_HASH_DIGITS &&
            drop_suffix(&stem, "::h"))
            return stem;
    }
    return name;
}

struct span without_package(struct span name)
{
    for (struct span rest = name;
         lex_run(&rest, LOWER_CASE DIGITS "_").size && lex_char(&rest, '.');)
        if (lex_peek(rest) >= 'A' && lex_peek(rest) <= 'Z')
            return rest;
    return name;
}

void put_short_name(struct buffer *out, struct span name)
{
    struct shortener shortener = {without_suffixes(name), out, out->size, .last_word = out->size};

    while (shortener.rest.size) {
        if (shortener.rest.data[0] == '<' || shortener.rest.data[0] == '(')
            take_group(&shortener);
        else if (!lex_tag(&shortener.rest))
            take_text(&shortener);
    }
    if (out->size == shortener.start)
        put_span(out, name);
}
