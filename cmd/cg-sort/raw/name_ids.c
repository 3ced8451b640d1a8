#include "cg-sort/raw/name_ids.h"

#include "cg-sort/raw/header.h"

enum { SMALL_IDS = 1 << 19 };

struct alias {
    struct context meaning; /* its name is NO_ID until it is defined */
    uint32_t spelling;      /* before renaming, if it is a function without a context */
};

/* Only a number makes an id: "(below main)" is a name. */
static inline bool lex_id(struct span *cursor, int64_t *id)
{
    struct span rest = *cursor;

    if (!lex_char(&rest, '(') || !lex_raw_number(&rest, id) || !lex_char(&rest, ')'))
        return false;
    *cursor = rest;
    return true;
}

/* NULL if the id is not defined. */
static const struct alias *find(const struct alias_table *table, int64_t id)
{
    if (id < SMALL_IDS)
        return (size_t)id < table->small_capacity && table->small[id].meaning.name != NO_ID
                   ? &table->small[id]
                   : NULL;

    const uint32_t place = pairs_find(&table->large_ids, (uint32_t)(id >> 32), (uint32_t)id);

    return place != NO_ID ? &table->large[place] : NULL;
}

static void define(struct alias_table *table, int64_t id, struct alias alias)
{
    if (id < SMALL_IDS) {
        const size_t old = table->small_capacity;

        RESERVE(table->small, table->small_capacity, (size_t)id + 1);
        for (size_t i = old; i < table->small_capacity; i++)
            table->small[i].meaning.name = NO_ID;
        table->small[id] = alias;
    } else {
        const size_t place = pairs_add(&table->large_ids, (uint32_t)(id >> 32), (uint32_t)id);

        RESERVE(table->large, table->large_capacity, place + 1);
        table->large[place] = alias;
    }
}

/* --compress-mangled writes a context as the ids of its functions: "(4)'2'(3)". */
static struct span expand(struct name_ids *ids, const struct cg_profile *profile, struct span text)
{
    const struct alias_table *functions = &ids->tables[NAME_OF_FUNCTION];

    ids->expanded.size = 0;
    while (text.size) {
        struct span frame = lex_until(&text, '\''), rest = frame;
        int64_t id;
        const struct alias *known =
            lex_id(&rest, &id) && rest.size == 0 ? find(functions, id) : NULL;

        if (known)
            frame = cg_text(profile, known->spelling);
        put_span(&ids->expanded, frame);
        put_string(&ids->expanded, text.size ? "'" : "");
        if (ids->expanded.size > LIMIT_LINE_BYTES) {
            input_error(profile->in, BEYOND_LINE_LIMIT);
            return SPAN(UNKNOWN_NAME);
        }
    }
    return buffer_span(&ids->expanded);
}

static struct alias interpret(struct name_ids *ids, struct cg_profile *profile, enum name_kind kind,
                              enum context_syntax syntax, struct span text)
{
    if (kind != NAME_OF_FUNCTION)
        return (struct alias){{cg_file(profile, text), NO_NAME}, NO_NAME};
    if (syntax == CONTEXTS_ALL && text.size > 1 && text.data[0] == '(' && is_digit(text.data[1]))
        return (struct alias){context_parse(profile, expand(ids, profile, text), syntax), NO_NAME};

    const struct context meaning = context_parse(profile, text, syntax);

    const bool is_renamed = syntax == CONTEXTS_ALL && renamer_is_active(&profile->renamer) &&
                            !span_find_byte(text, '\'');

    return (struct alias){meaning, is_renamed ? names_add(&profile->names, text) : meaning.name};
}

bool name_ids_resolve(struct name_ids *ids, struct cg_profile *profile, enum name_kind kind,
                      enum context_syntax syntax, struct span text, struct context *meaning)
{
    struct alias_table *table = &ids->tables[kind];
    struct span name = text;
    int64_t id = 0;

    lex_blanks(&name);

    const bool has_id = lex_id(&name, &id) && lex_peek(name) != '\'';
    const bool has_gap = has_id && lex_blanks(&name);
    /* Old versions of Callgrind define an object without a name by its bare id. */
    const bool defines = has_id && (has_gap || name.size || kind == NAME_OF_OBJECT);
    const bool is_bare_id = has_id && name.size == 0;
    const struct alias *known = is_bare_id ? find(table, id) : NULL;

    if (known) {
        *meaning = known->meaning;
        return true;
    }
    if (!defines)
        name = text;

    /* Only cg_annotate's report has to keep the blanks that an editor left around a name. */
    const struct alias alias = interpret(ids, profile, kind, syntax,
                                         profile->request->is_for_report ? name : span_trim(name));

    if (defines)
        define(table, id, alias);
    *meaning = alias.meaning;
    return defines || !is_bare_id;
}

void name_ids_free(struct name_ids *ids)
{
    for (size_t i = 0; i < NAME_KINDS; i++) {
        free(ids->tables[i].small);
        free(ids->tables[i].large);
        pairs_free(&ids->tables[i].large_ids);
    }
    buffer_free(&ids->expanded);
}
