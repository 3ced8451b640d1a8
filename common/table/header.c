#include "table/header.h"

#include "base/memory.h"
#include "text/lex.h"
#include "text/measure.h"

static const char *const known_names[] = {
    [MEANS_NUMBER] = "bytes calls recursive_calls delta old new wait_us exec_us during_us",
    [MEANS_TEXT] = ("file object source kind time_unit caller_file callee_file instruction inlined "
                    "compiler benchmark signature class method caller_signature callee_signature "
                    "filter action key value thread caller_object callee_object"),
    [MEANS_FUNCTION] = "function caller callee",
    [MEANS_STACK] = "stack",
    [MEANS_ADDRESS] = "address start_address end_address landing_address jump_address",
    [MEANS_ORDINAL] = "line snapshot time time_us depth tid part region cycle index length",
};

enum column_meaning column_meaning(struct span name)
{
    for (size_t meaning = MEANS_NUMBER; meaning < COUNT_OF(known_names); meaning++)
        if (is_one_of(name, known_names[meaning]))
            return (enum column_meaning)meaning;
    if (span_starts(name, "self_") || span_starts(name, "incl_") || span_ends(name, "_bytes") ||
        span_ends(name, "_pct") || span_ends(name, "_per_call"))
        return MEANS_NUMBER;
    return MEANS_UNKNOWN;
}

static enum column_role column_role(struct span name, enum column_meaning meaning)
{
    if (means_label(meaning))
        return ROLE_LABEL;
    if (span_ends(name, "_per_call") || span_is(name, "change_pct"))
        return ROLE_RATIO;
    return span_starts(name, "incl_") ? ROLE_INCLUSIVE : ROLE_COST;
}

/* Names that are ours only after a certain column. In a user's own table they mean nothing. */
static const struct {
    const char *names, *after;
    enum column_role role;
    enum column_meaning meaning;
} dependent_names[] = {
    {"spread_pct p_value rising_pct", "change_pct", ROLE_RATIO, MEANS_NUMBER},
    {"start_us", "incl_us self_us", ROLE_LABEL, MEANS_ORDINAL},
    {"basis", "function", ROLE_LABEL, MEANS_TEXT},
    {"role", "calls", ROLE_LABEL, MEANS_TEXT},
    {"focus", "role function", ROLE_LABEL, MEANS_FUNCTION},
    {"text", "line", ROLE_LABEL, MEANS_TEXT},
};

static struct column describe_column(const struct header *earlier, char *name)
{
    const enum column_meaning meaning = column_meaning(span_of(name));

    for (size_t i = 0; i < COUNT_OF(dependent_names); i++)
        if (is_one_of(span_of(name), dependent_names[i].names) &&
            header_has(earlier, dependent_names[i].after))
            return (struct column){name, dependent_names[i].role, dependent_names[i].meaning};
    return (struct column){name, column_role(span_of(name), meaning), meaning};
}

void put_column_name(struct buffer *out, struct span name)
{
    char last = '\0';
    bool after_gap = false;

    for (size_t i = 0; i < name.size; i++) {
        const char byte = name.data[i];
        const bool is_kept = is_letter(byte) || is_digit(byte) || byte == '_';

        if (is_kept && after_gap && last && last != '_' && byte != '_')
            put_char(out, '_');
        if (is_kept)
            put_char(out, last = byte);
        after_gap = !is_kept;
    }
    if (!last)
        put_char(out, '_');
}

void header_add(struct header *header, struct span name)
{
    struct buffer spelling = {0};

    put_column_name(&spelling, name);
    buffer_string(&spelling);

    const struct column column = describe_column(header, spelling.data);

    RESERVE(header->columns, header->capacity, header->count + 1);
    header->columns[header->count++] = column;
}

void header_add_all(struct header *header, const char *names)
{
    for (struct span rest = span_of(names); rest.size;) {
        const struct span name = lex_word(&rest);

        if (!span_ends(name, "EVENTS") && !span_ends(name, "COST") && !span_is(name, "SHARES"))
            header_add(header, name);
    }
}

void header_add_label(struct header *header, struct span name)
{
    header_add(header, name);
    header->columns[header->count - 1].role = ROLE_LABEL;
}

void header_add_labels(struct header *header, const struct header *other, size_t first)
{
    for (size_t i = first; i < other->count; i++)
        header_add_label(header, span_of(other->columns[i].name));
}

struct header header_for_cost(const char *names, const char *cost)
{
    struct header header = {0};
    struct buffer name = {0};

    for (struct span rest = span_of(names); rest.size;) {
        buffer_set(&name, lex_word(&rest));
        if (span_ends(buffer_span(&name), "COST")) {
            name.size -= strlen("COST");
            put_string(&name, cost);
        }
        header_add(&header, buffer_span(&name));
    }
    buffer_free(&name);
    return header;
}

void header_add_event(struct header *header, const char *prefix, struct span event,
                      const char *suffix)
{
    struct buffer name = {0};

    put_string(&name, prefix);
    put_column_name(&name, event);
    put_string(&name, suffix);
    while (means_label(column_meaning(buffer_span(&name))) ||
           header_find(header, buffer_span(&name)) != NO_COLUMN)
        put_char(&name, '_');
    header_add(header, buffer_span(&name));
    buffer_free(&name);
}

int header_find(const struct header *header, struct span name)
{
    struct buffer spelling = {0};
    size_t i = 0;

    put_column_name(&spelling, name);
    while (i < header->count && !span_is(buffer_span(&spelling), header->columns[i].name))
        i++;
    buffer_free(&spelling);
    return i < header->count ? (int)i : NO_COLUMN;
}

bool header_has(const struct header *header, const char *names)
{
    for (struct span rest = span_of(names); rest.size; lex_run(&rest, " ,"))
        if (header_find(header, lex_take(&rest, strcspn(rest.data, " ,"))) == NO_COLUMN)
            return false;
    return true;
}

int header_cost(const struct header *header, const char *name)
{
    const int exact = header_column(header, name);

    for (int i = 0; i < (int)header->count && exact == NO_COLUMN; i++)
        if (header->columns[i].role == ROLE_COST &&
            list_has(cost_name(name), cost_name(header->columns[i].name)))
            return i;
    return exact;
}

int header_inclusive(const struct header *header, const char *cost)
{
    for (size_t i = 0; i < header->count; i++)
        if (header->columns[i].role == ROLE_INCLUSIVE &&
            (!cost || list_has(cost_name(cost), header->columns[i].name + strlen("incl_"))))
            return (int)i;
    return NO_COLUMN;
}

int header_main_cost(const struct header *header)
{
    for (size_t i = 0; i < header->count; i++)
        if (header->columns[i].role != ROLE_LABEL)
            return (int)i;
    return 0;
}

bool header_equal(const struct header *a, const struct header *b)
{
    size_t i = 0;

    while (i < a->count && i < b->count && strcmp(a->columns[i].name, b->columns[i].name) == 0)
        i++;
    return i == a->count && i == b->count;
}

struct header header_copy(const struct header *header)
{
    struct header copy = {ecalloc(header->count, sizeof *copy.columns), header->count,
                          header->count};

    for (size_t i = 0; i < header->count; i++) {
        copy.columns[i] = header->columns[i];
        copy.columns[i].name = span_duplicate(span_of(header->columns[i].name));
    }
    return copy;
}

void header_free(struct header *header)
{
    for (size_t i = 0; i < header->count; i++)
        free(header->columns[i].name);
    free(header->columns);
    *header = (struct header){0};
}

bool list_has(const char *list, const char *name)
{
    struct buffer spelling = {0};
    bool has_it = false;

    for (struct span rest = span_of(list ? list : ""); rest.size && !has_it; spelling.size = 0) {
        put_column_name(&spelling, lex_until(&rest, ','));
        has_it = span_is(buffer_span(&spelling), name);
    }
    buffer_free(&spelling);
    return has_it;
}

void put_columns(struct buffer *out, const struct header *header, const char *separator,
                 bool (*is_wanted)(const struct column *column))
{
    for (size_t i = 0; i < header->count; i++)
        if (is_wanted(&header->columns[i]))
            put_format(out, "%s%s", out->size ? separator : "", header->columns[i].name);
}

void put_header(struct buffer *out, const struct header *header, const char *separator)
{
    for (size_t i = 0; i < header->count; i++) {
        put_string(out, i ? separator : "");
        put_string(out, header->columns[i].name);
    }
}
