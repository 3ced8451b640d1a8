#include "aliases.h"

#include "text/lex.h"

struct alias {
    struct context meaning;
    uint32_t spelling; /* before renaming, of a function without a context; else NO_NAME */
};

/* Only digits make an id: "(below main)" is a name. */
static bool lex_id(struct span *cursor, struct pair *id)
{
    struct span rest = *cursor;
    int64_t number;

    if (!lex_char(&rest, '(') || !lex_count(&rest, &number) || !lex_char(&rest, ')'))
        return false;
    *id = (struct pair){(uint32_t)(number >> 32), (uint32_t)number};
    *cursor = rest;
    return true;
}

/* --compress-mangled writes a context as the ids of its functions: "(4)'2'(3)". */
static struct span expand(struct aliases *aliases, const struct profile *profile, struct span text)
{
    const struct alias_table *functions = &aliases->tables[NAME_OF_FUNCTION];

    aliases->expanded.size = 0;
    while (text.size) {
        struct span frame = lex_until(&text, '\''), rest = frame;
        struct pair id;

        if (lex_id(&rest, &id) && rest.size == 0) {
            const uint32_t known = pairs_find(&functions->ids, id.first, id.second);

            if (known != NO_ID && functions->meanings[known].spelling != NO_NAME)
                frame = profile_text(profile, functions->meanings[known].spelling);
        }
        put_span(&aliases->expanded, frame);
        put_string(&aliases->expanded, text.size ? "'" : "");
        if (aliases->expanded.size > LIMIT_LINE_BYTES) {
            input_error(profile->in, BEYOND_LINE_LIMIT);
            return SPAN(UNKNOWN_NAME);
        }
    }
    return buffer_span(&aliases->expanded);
}

static struct alias interpret(struct aliases *aliases, struct profile *profile, enum name_kind kind,
                              enum context_syntax syntax, struct span text)
{
    if (kind != NAME_OF_FUNCTION)
        return (struct alias){{profile_file(profile, text), NO_NAME}, NO_NAME};
    if (syntax == CONTEXTS_ALL && text.size > 1 && text.data[0] == '(' && is_digit(text.data[1]))
        return (struct alias){context_parse(profile, expand(aliases, profile, text), syntax),
                              NO_NAME};

    const struct context meaning = context_parse(profile, text, syntax);

    if (syntax != CONTEXTS_ALL || span_find_byte(text, '\''))
        return (struct alias){meaning, meaning.name};
    return (struct alias){meaning,
                          rename_is_active() ? names_add(&profile->names, text) : meaning.name};
}

bool aliases_resolve(struct aliases *aliases, struct profile *profile, enum name_kind kind,
                     enum context_syntax syntax, struct span text, struct context *meaning)
{
    struct alias_table *table = &aliases->tables[kind];
    struct span name = text;
    struct pair id;
    const bool has_id = lex_id(&name, &id);
    /* Old versions of Callgrind define an object without a name by its bare id. */
    const bool defines =
        has_id && (lex_blanks(&name) || (kind == NAME_OF_OBJECT && name.size == 0));
    const uint32_t known = has_id ? pairs_find(&table->ids, id.first, id.second) : NO_ID;

    if (known != NO_ID && name.size == 0) {
        *meaning = table->meanings[known].meaning;
        return true;
    }

    const struct alias alias = interpret(aliases, profile, kind, syntax, defines ? name : text);

    if (defines) {
        const uint32_t place =
            known != NO_ID ? known : pairs_append(&table->ids, id.first, id.second);

        RESERVE(table->meanings, table->capacity, (size_t)place + 1);
        table->meanings[place] = alias;
    }
    *meaning = alias.meaning;
    return defines || !has_id || name.size;
}

void aliases_free(struct aliases *aliases)
{
    for (size_t i = 0; i < NAME_KINDS; i++) {
        pairs_free(&aliases->tables[i].ids);
        free(aliases->tables[i].meanings);
    }
    buffer_free(&aliases->expanded);
}
