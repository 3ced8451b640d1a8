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
    const struct abridgement *abridgement; /* NULL for a short name */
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

/* What the standard libraries spell out, and people never do. */
static bool lex_boilerplate(struct span *cursor, struct buffer *out)
{
    static const char *const spellings[][2] = {
        {"basic_string<char, std::char_traits<char>, std::allocator<char> >", "string"},
        {"basic_string<char, std::char_traits<char>, std::allocator<char>>", "string"},
        {"basic_string<char, std::__1::char_traits<char>, std::__1::allocator<char> >", "string"},
        {"__cxx11::", ""},
        {"__1::", ""},
    };

    for (size_t i = 0; i < COUNT_OF(spellings) && cursor->data[-1] == ':'; i++) {
        if (lex_literal(cursor, spellings[i][0])) {
            put_string(out, spellings[i][1]);
            return true;
        }
    }
    return false;
}

/* Writes what an abridged name keeps of the group in <> or () that lies before `rest`. */
static void abridge_group(struct shortener *name, struct span rest)
{
    const struct abridgement *kept = name->abridgement;
    struct span group = span_take(name->rest, name->rest.size - rest.size);

    if (!kept || !kept->ellipsis)
        return;
    if (group.data[0] == '(' && !kept->has_parameters && !span_is(group, "()")) {
        put_format(name->out, "(%s)", kept->ellipsis);
        return;
    }
    for (int depth = 0; group.size;) {
        struct span after = group;

        if (group.data[0] == '<' && depth >= kept->template_depth && lex_group(&after)) {
            put_format(name->out, "<%s>", kept->ellipsis);
            group = after;
        } else if (group.data[0] == '<' && depth >= kept->template_depth) {
            put_span(name->out, lex_take(&group, group.size));
        } else if (group.data == name->rest.data || !lex_boilerplate(&group, name->out)) {
            depth += (group.data[0] == '<') - (group.data[0] == '>');
            if (!span_starts(group, " >"))
                put_char(name->out, group.data[0]);
            lex_take(&group, 1);
        }
    }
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
    abridge_group(name, rest);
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
        abridge_group(name, rest);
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
    name->rest = name->abridgement ? rest : name->rest;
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
    if (!name->abridgement &&
        leads_to_lambda_number(span_take(written(name), start + word.size), word))
        name->out->size = name->start + start + word.size;
}

static void take_text(struct shortener *name)
{
    struct span rest = name->rest;
    const char byte = rest.data[0];

    if (name->abridgement && written(name).size && lex_boilerplate(&rest, name->out))
        name->rest = rest;
    else if (lex_operator(&rest))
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

static void shorten(struct buffer *out, struct span name, const struct abridgement *abridgement)
{
    struct shortener shortener = {without_suffixes(name), out, out->size, .last_word = out->size,
                                  .abridgement = abridgement};

    while (shortener.rest.size) {
        if (shortener.rest.data[0] == '<' || shortener.rest.data[0] == '(')
            take_group(&shortener);
        else if (!lex_tag(&shortener.rest))
            take_text(&shortener);
    }
    if (out->size == shortener.start)
        put_span(out, name);
}

void put_short_name(struct buffer *out, struct span name)
{
    shorten(out, name, NULL);
}

void put_abridged_name(struct buffer *out, struct span name, struct abridgement abridgement)
{
    shorten(out, name, &abridgement);
}

/* Neither a lambda nor a constructor's "<init>" says anything without the scope that it is in. */
static bool needs_scope(struct span name)
{
    return span_starts(name, "{") || span_starts(name, "operator()") ||
           span_starts(name, "<init>") || span_starts(name, "<clinit>") ||
           span_starts(name, "'lambda") || span_starts(name, "$_");
}

static bool lex_scope_separator(struct span *cursor)
{
    return lex_literal(cursor, "::") || lex_char(cursor, '.') || lex_char(cursor, '/') ||
           lex_char(cursor, '\\') || lex_literal(cursor, "->");
}

struct span lex_scope(struct span *name)
{
    for (struct span rest = *name; rest.size && !lex_operator(&rest);) {
        if (rest.data[0] == '<' || rest.data[0] == '(') {
            if (!lex_group(&rest))
                break;
        } else if (!lex_scope_separator(&rest)) {
            lex_take(&rest, 1);
        } else if (rest.size && !is_digit(rest.data[0]) && !needs_scope(rest)) {
            return lex_take(name, name->size - rest.size);
        }
    }
    return SPAN("");
}

struct span own_name(struct span name)
{
    while (lex_scope(&name).size)
        continue;
    return name;
}

static bool is_telling_byte(char byte)
{
    return is_word_byte(byte) || span_find_byte(SPAN("#&*-"), byte);
}

struct span telling_word(struct span name, size_t offset, bool skips_scopes)
{
    while (offset && offset < name.size && is_word_byte(name.data[offset]) &&
           is_telling_byte(name.data[offset - 1]))
        offset--;
    for (struct span rest = span_drop(name, offset); rest.size;) {
        size_t size = 0;

        while (size < rest.size && is_telling_byte(rest.data[size]))
            size++;

        struct span word = lex_take(&rest, size ? size : 1);

        if (size && !(skips_scopes && (span_starts(rest, "::") || span_starts(rest, "/"))) &&
            !is_one_of(word, "std __cxx11 __1 __gnu_cxx __detail __ops clone void")) {
            lex_literal(&word, "basic_");
            return word;
        }
    }
    return SPAN("");
}
