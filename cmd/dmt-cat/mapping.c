#include "dmt-cat/mapping.h"

#include "text/lex.h"
#include "unpack/decode.h"

/* Stands for a method's original where one key has several. */
#define AMBIGUOUS (NO_ID - 1)

/* Names are kept as their ids among the mapping's words. */
struct mapped_class {
    uint32_t name, file; /* the original ones; the file may be NO_ID */
};

struct name_mapping {
    struct names words;
    struct pairs short_classes; /* a short name, and 0 */
    struct mapped_class *classes;
    size_t class_capacity;
    struct pairs short_methods; /* a class, and a short name */
    struct pairs keys;          /* one of those, and its signature or NO_ID for any */
    uint32_t *originals;        /* by key; a name with dots has moved from another class */
    size_t original_capacity;
};

/* "1:3:void name(int):10:12 -> a", until the next line shows whether it was inlined there. */
struct mapped_member {
    int64_t first_line, last_line; /* in the shortened code; UNKNOWN if not given */
    uint32_t short_method, original, signature;
    uint32_t short_signature; /* NO_ID unless R8 changed the parameters */
};

struct mapping_reader {
    struct name_mapping *mapping;
    uint32_t class; /* NO_ID before the first */
    struct mapped_member member;
    bool has_member;
    struct buffer scratch;
};

static void put_replacing(struct buffer *out, struct span text, char from, char to)
{
    for (size_t i = 0; i < text.size; i++)
        put_char(out, (char)(text.data[i] == from ? to : text.data[i]));
}

/* From Java's spelling of a type to the virtual machine's. */
static void put_descriptor(struct buffer *out, struct span type)
{
    static const char *const primitives[] = {"Vvoid", "Zboolean", "Bbyte",  "Cchar",  "Sshort",
                                             "Iint",  "Jlong",    "Ffloat", "Ddouble"};

    for (; span_ends(type, "[]"); type.size -= 2)
        put_char(out, '[');
    for (size_t i = 0; i < COUNT_OF(primitives); i++) {
        if (span_is(type, primitives[i] + 1)) {
            put_char(out, primitives[i][0]);
            return;
        }
    }
    put_char(out, 'L');
    put_replacing(out, type, '.', '/');
    put_char(out, ';');
}

static void add_key(struct name_mapping *mapping, const struct mapped_member *member,
                    uint32_t signature)
{
    const size_t count = mapping->keys.count;
    const uint32_t key = pairs_add(&mapping->keys, member->short_method, signature);

    RESERVE(mapping->originals, mapping->original_capacity, mapping->keys.count);
    mapping->originals[key] =
        key == count || mapping->originals[key] == member->original ? member->original : AMBIGUOUS;
}

static void keep_member(struct mapping_reader *reader)
{
    const struct mapped_member *member = &reader->member;

    if (reader->has_member) {
        add_key(reader->mapping, member,
                member->short_signature != NO_ID ? member->short_signature : member->signature);
        add_key(reader->mapping, member, NO_ID);
    }
    reader->has_member = false;
}

static uint32_t add_signature(struct mapping_reader *reader, struct span parameters,
                              struct span result)
{
    buffer_set(&reader->scratch, SPAN("("));
    while (parameters.size)
        put_descriptor(&reader->scratch, span_trim(lex_until(&parameters, ',')));
    put_char(&reader->scratch, ')');
    put_descriptor(&reader->scratch, result);
    return names_add(&reader->mapping->words, buffer_span(&reader->scratch));
}

static bool take_method(struct mapping_reader *reader, struct span text, struct span short_name)
{
    struct name_mapping *mapping = reader->mapping;
    struct mapped_member member = {UNKNOWN, UNKNOWN, .short_signature = NO_ID};

    if (lex_count(&text, &member.first_line) &&
        !(lex_char(&text, ':') && lex_count(&text, &member.last_line) && lex_char(&text, ':')))
        return false;

    const struct span result = lex_word(&text), name = span_trim(lex_until(&text, '('));

    if (name.size == 0 || !span_find_byte(text, ')'))
        return false;
    member.original = names_add(&mapping->words, name);
    member.signature = add_signature(reader, lex_until(&text, ')'), result);
    member.short_method =
        pairs_add(&mapping->short_methods, reader->class, names_add(&mapping->words, short_name));
    /* Lines with one range are an inlined stack, and only the last is the method that runs. */
    if (member.first_line == UNKNOWN || member.first_line != reader->member.first_line ||
        member.last_line != reader->member.last_line ||
        member.short_method != reader->member.short_method || text.size == 0)
        keep_member(reader);
    reader->member = member;
    reader->has_member = true;
    return true;
}

static void take_class(struct mapping_reader *reader, struct span name, struct span short_name)
{
    struct name_mapping *mapping = reader->mapping;

    keep_member(reader);
    reader->class = pairs_add(&mapping->short_classes, names_add(&mapping->words, short_name), 0);
    RESERVE(mapping->classes, mapping->class_capacity, mapping->short_classes.count);
    mapping->classes[reader->class] =
        (struct mapped_class){names_add(&mapping->words, name), NO_ID};
}

/* The string that follows `key` in a line of JSON, as a word; NO_ID if there is none. */
static uint32_t json_word(struct name_mapping *mapping, struct span line, const char *key)
{
    const char *found = span_find(line, key);

    if (!found)
        return NO_ID;
    line = span_between(found + strlen(key), span_end(line));
    lex_run(&line, ": ");
    return lex_char(&line, '"') ? names_add(&mapping->words, lex_until(&line, '"')) : NO_ID;
}

/* R8's comments say more about the line before them. */
static void take_comment(struct mapping_reader *reader, struct span line)
{
    struct name_mapping *mapping = reader->mapping;

    if (reader->class != NO_ID && span_find(line, "\"sourceFile\""))
        mapping->classes[reader->class].file = json_word(mapping, line, "\"fileName\"");
    else if (span_find(line, "residualsignature\""))
        reader->member.short_signature = json_word(mapping, line, "\"signature\"");
}

static bool take_line(struct mapping_reader *reader, struct span line)
{
    if (line.size == 0 || lex_char(&line, '#')) {
        take_comment(reader, line);
        return true;
    }

    const char *arrow = span_find(line, "->");

    if (!arrow)
        return false;

    const struct span left = span_trim(span_between(line.data, arrow));
    const struct span right = span_trim(span_between(arrow + 2, span_end(line)));

    if (left.size == 0 || right.size == 0)
        return false;
    if (span_ends(right, ":"))
        take_class(reader, left, span_trim(span_take(right, right.size - 1)));
    else if (reader->class == NO_ID)
        return false;
    else if (span_find_byte(left, '('))
        return take_method(reader, left, right);
    else
        keep_member(reader); /* a field */
    return true;
}

struct name_mapping *mapping_read(const char *path)
{
    struct input *in = open_decoded(path);

    if (!in)
        return NULL;

    struct mapping_reader reader = {.mapping = ecalloc(1, sizeof(struct name_mapping)),
                                    .class = NO_ID};

    for (struct span line; !in->has_errors && input_line(in, &line);)
        if (!take_line(&reader, span_trim(line)))
            input_error(in, "expected a line of an R8 or ProGuard mapping, as NAME -> SHORT");
    keep_member(&reader);
    if (reader.class == NO_ID && !in->has_errors)
        input_error_at(in, 0, "the mapping holds no class");
    if (in->has_errors || input_is_broken(in)) {
        mapping_free(reader.mapping);
        reader.mapping = NULL;
    }
    input_close(in);
    buffer_free(&reader.scratch);
    return reader.mapping;
}

void mapping_free(struct name_mapping *mapping)
{
    if (!mapping)
        return;
    names_free(&mapping->words);
    pairs_free(&mapping->short_classes);
    free(mapping->classes);
    pairs_free(&mapping->short_methods);
    pairs_free(&mapping->keys);
    free(mapping->originals);
    free(mapping);
}

/* NO_ID if it is not listed. Works past the end of `scratch`, whose contents stay. */
static uint32_t find_class(const struct name_mapping *mapping, struct span name,
                           struct buffer *scratch)
{
    const size_t start = scratch->size;

    put_replacing(scratch, name, '/', '.');

    const uint32_t word = names_find(&mapping->words, span_drop(buffer_span(scratch), start));

    scratch->size = start;
    return pairs_find(&mapping->short_classes, word, 0);
}

static void put_restored_signature(struct buffer *out, const struct name_mapping *mapping,
                                   struct span signature)
{
    while (signature.size) {
        const char letter = *lex_take(&signature, 1).data;
        const char *end = letter == 'L' ? span_find_byte(signature, ';') : NULL;

        put_char(out, letter);
        if (end) {
            const struct span name = lex_take(&signature, (size_t)(end - signature.data));
            const uint32_t class = find_class(mapping, name, out);

            if (class == NO_ID)
                put_span(out, name);
            else
                put_replacing(out, mapping->words.items[mapping->classes[class].name], '.', '/');
        } else if (letter == 'L') {
            put_span(out, lex_take(&signature, signature.size));
        }
    }
}

/* By the signature as R8 left it, as it was written, or by the short name alone. */
static uint32_t find_original(const struct name_mapping *mapping, uint32_t class,
                              const struct method_name *name, struct span restored_signature)
{
    const struct span signatures[] = {name->signature, restored_signature};
    const uint32_t method =
        pairs_find(&mapping->short_methods, class, names_find(&mapping->words, name->method));
    uint32_t key = NO_ID;

    for (size_t i = 0; i < COUNT_OF(signatures) && key == NO_ID; i++) {
        const uint32_t signature = names_find(&mapping->words, signatures[i]);

        if (signature != NO_ID)
            key = pairs_find(&mapping->keys, method, signature);
    }
    if (key == NO_ID)
        key = pairs_find(&mapping->keys, method, NO_ID);
    return key == NO_ID ? NO_ID : mapping->originals[key];
}

static void take_original(struct method_name *name, struct span original)
{
    const char *dot = span_find_last_byte(original, '.');

    name->method = dot ? span_between(dot + 1, span_end(original)) : original;
    if (dot && !span_equal(name->class, span_between(original.data, dot))) {
        name->class = span_between(original.data, dot);
        name->file = SPAN("");
    }
}

bool mapping_restore(const struct name_mapping *mapping, struct method_name *name,
                     struct buffer *scratch)
{
    const struct span *words = mapping->words.items;

    scratch->size = 0;

    const uint32_t class = find_class(mapping, name->class, scratch);

    put_restored_signature(scratch, mapping, name->signature);

    const uint32_t original = find_original(mapping, class, name, buffer_span(scratch));

    name->signature = buffer_span(scratch);
    if (class != NO_ID) {
        name->class = words[mapping->classes[class].name];
        if (mapping->classes[class].file != NO_ID)
            name->file = words[mapping->classes[class].file];
    }
    if (original < AMBIGUOUS)
        take_original(name, words[original]);
    return original != AMBIGUOUS;
}
