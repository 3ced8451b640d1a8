#include "table/write/label.h"

#include "table/write/screen.h"
#include "text/lex.h"
#include "text/shorten.h"

enum { MOST_HINT_WORDS = 3, NARROWEST_HINT = sizeof " [double]" - 1 };

struct fitted_label {
    struct screen_label label;
    struct span identity; /* what its hint is taken from */
    struct buffer hint, shown;
    uint32_t look; /* the same for all that are shown alike */
};

/* Whether what was written after `start` fits. If not, it is taken back. */
static bool fits(struct buffer *out, size_t start, size_t width)
{
    const bool does_fit = screen_width(span_drop(buffer_span(out), start)) <= width;

    out->size = does_fit ? out->size : start;
    return does_fit;
}

/* Gives up outer scopes one by one. The function's own name is cut last of all. */
static void put_inner_scopes(struct buffer *out, struct span name, size_t width)
{
    const size_t mark = screen_width(span_of(ellipsis()));
    size_t left = screen_width(name);
    struct span rest = name;

    for (struct span scope; left + mark > width && (scope = lex_scope(&rest)).size;)
        left -= screen_width(scope);
    if (rest.size < name.size && left + mark <= width)
        put_string(out, ellipsis());
    put_cut(out, rest, width, CUT_MIDDLE);
}

static void put_function(struct buffer *out, struct span name, size_t width)
{
    const char *mark = ellipsis();
    const struct abridgement steps[] = {
        {mark, 2, true}, {mark, 1, true}, {mark, 0, true}, {mark, 1, false}, {mark, 0, false}};
    const size_t start = out->size;
    struct buffer bare = {0};

    for (size_t i = 0; i < COUNT_OF(steps); i++) {
        put_abridged_name(out, name, steps[i]);
        if (fits(out, start, width))
            return;
    }
    put_abridged_name(&bare, name, (struct abridgement){0});
    if (screen_width(buffer_span(&bare)) <= width)
        put_span(out, buffer_span(&bare));
    else
        put_inner_scopes(out, buffer_span(&bare), width);
    buffer_free(&bare);
}

static struct span last_frame(struct span stack)
{
    const char *separator = span_find_last_byte(stack, ';');

    return separator ? span_between(separator + 1, span_end(stack)) : stack;
}

/* As many of the innermost frames as fit: the last with its scopes, its callers without. */
static void put_stack(struct buffer *out, struct span stack, size_t width)
{
    const size_t mark = screen_width(span_of(ellipsis())) + strlen(";");
    struct buffer frames = {0}, longer = {0}, name = {0};
    struct span frame = last_frame(stack);

    put_abridged_name(&name, frame, (struct abridgement){0});
    put_function(&frames, buffer_span(&name),
                 frame.size < stack.size && width > mark ? width - mark : width);
    for (stack.size -= frame.size; stack.size; stack.size -= frame.size + 1) {
        frame = last_frame(span_take(stack, stack.size - 1));
        name.size = 0;
        put_abridged_name(&name, frame, (struct abridgement){0});
        buffer_set(&longer, own_name(buffer_span(&name)));
        put_char(&longer, ';');
        put_span(&longer, buffer_span(&frames));
        if (screen_width(buffer_span(&longer)) + (frame.size + 1 < stack.size ? mark : 0) > width)
            break;
        buffer_set(&frames, buffer_span(&longer));
    }
    if (stack.size && width > mark)
        put_format(out, "%s;", ellipsis());
    put_span(out, buffer_span(&frames));
    buffer_free(&frames);
    buffer_free(&longer);
    buffer_free(&name);
}

/* Gives up whole folders, as long as there are any. */
static void put_path(struct buffer *out, struct span path, size_t width)
{
    size_t left = screen_width(path) + screen_width(span_of(ellipsis())) + strlen("/");
    struct span rest = path;

    while (left > width && span_find_byte(rest, '/'))
        left -= screen_width(lex_until(&rest, '/')) + 1;
    if (left <= width)
        put_format(out, "%s/", ellipsis());
    put_cut(out, rest, width, CUT_START);
}

static void put_shortened(struct buffer *out, struct screen_label label)
{
    if (screen_width(label.text) <= label.width)
        put_span(out, label.text);
    else if (label.kind == LABEL_FUNCTION)
        put_function(out, label.text, label.width);
    else if (label.kind == LABEL_STACK)
        put_stack(out, label.text, label.width);
    else if (label.kind == LABEL_PATH)
        put_path(out, label.text, label.width);
    else
        put_cut(out, label.text, label.width, label.kind == LABEL_CODE ? CUT_END : CUT_MIDDLE);
}

/* What the function's own name leaves for a hint, within limits. */
static size_t hint_room(struct screen_label label)
{
    struct buffer name = {0};

    put_abridged_name(&name, last_frame(label.text), (struct abridgement){0});

    const size_t own = screen_width(own_name(buffer_span(&name)));
    const size_t room = own + NARROWEST_HINT < label.width ? label.width - own : NARROWEST_HINT;

    buffer_free(&name);
    return room < label.width / 2 ? room : label.width / 2;
}

static void fit(struct fitted_label *item)
{
    const size_t brackets = strlen(" []"), room = item->hint.size ? hint_room(item->label) : 0;
    struct screen_label label = item->label;
    struct buffer hint = {0};

    if (room > brackets) {
        put_string(&hint, " [");
        label.width -= put_cut(&hint, buffer_span(&item->hint), room - brackets, CUT_END);
        label.width -= brackets;
        put_char(&hint, ']');
    }
    item->shown.size = 0;
    put_shortened(&item->shown, label);
    put_span(&item->shown, buffer_span(&hint));
    buffer_free(&hint);
}

static struct span key_of(struct labels *labels, struct screen_label label)
{
    labels->key.size = 0;
    put_bytes(&labels->key, &label.width, sizeof label.width);
    put_span(&labels->key, label.text);
    put_char(&labels->key, ' ');
    put_span(&labels->key, label.detail);
    return buffer_span(&labels->key);
}

/* The scopes of a function's short name, from the inside out. */
static void put_reversed_scopes(struct buffer *out, struct span function)
{
    struct buffer name = {0};

    put_abridged_name(&name, function, (struct abridgement){0});
    put_repeated(out, ';', name.size + 1);

    char *place = out->data + out->size;

    for (struct span rest = buffer_span(&name), scope; rest.size;) {
        const bool is_own = !(scope = lex_scope(&rest)).size;

        scope = is_own ? lex_take(&rest, rest.size) : scope;
        place -= scope.size + is_own;
        memcpy(place, scope.data, is_own ? scope.size : scope.size - 1 - span_ends(scope, "::"));
    }
    buffer_free(&name);
}

/* The inner frame or scope says more than the outer, so a hint is looked for there first. */
static struct span identity_of(struct labels *labels, struct screen_label label)
{
    struct buffer *out = &labels->key;

    out->size = 0;
    for (struct span rest = label.text, frame;
         rest.size && (label.kind == LABEL_STACK || label.kind == LABEL_FUNCTION);
         rest.size -= frame.size + (frame.size < rest.size))
        put_reversed_scopes(out, frame = label.kind == LABEL_STACK ? last_frame(rest) : rest);
    put_span(out, label.text);
    put_char(out, ' ');
    put_span(out, label.detail);
    return arena_copy(&labels->keys.arena, buffer_span(out));
}

void labels_add(struct labels *labels, struct screen_label label)
{
    const size_t count = labels->keys.count;

    if (label.kind == LABEL_CODE || names_add(&labels->keys, key_of(labels, label)) < count)
        return;

    const struct span key = span_drop(labels->keys.items[count], sizeof label.width);

    RESERVE(labels->items, labels->capacity, count + 1);
    labels->items[count] =
        (struct fitted_label){{label.kind, label.width, .text = span_take(key, label.text.size)},
                              .identity = identity_of(labels, label)};
    fit(&labels->items[count]);
}

/* Those that are shown alike. */
struct look {
    struct span first; /* identity */
    size_t common;     /* the bytes that all start with */
    bool is_ambiguous;
    bool differs_within_scopes; /* so that the scopes need not be named */
};

/* The caller frees them. */
static struct look *find_looks(struct labels *labels)
{
    struct look *looks = ecalloc(labels->keys.count, sizeof *looks);
    struct names shown = {0};

    for (size_t i = 0; i < labels->keys.count; i++) {
        struct fitted_label *item = &labels->items[i];
        struct look *look = &looks[item->look = names_add(&shown, buffer_span(&item->shown))];

        if (!look->first.size)
            *look = (struct look){item->identity, .common = item->identity.size};
        look->common = span_shared_size(span_take(look->first, look->common), item->identity);
        look->is_ambiguous |= !span_equal(look->first, item->identity);
    }
    for (size_t i = 0; i < labels->keys.count; i++) {
        struct look *look = &looks[labels->items[i].look];
        const struct span word = telling_word(labels->items[i].identity, look->common, true);

        look->differs_within_scopes |=
            !span_equal(word, telling_word(look->first, look->common, true));
    }
    names_free(&shown);
    return looks;
}

/* The latest word is the one that matters, so the earlier ones go if room is short. */
static void add_to_hint(struct fitted_label *item, struct span word)
{
    if (item->hint.size + strlen("  []") + word.size > hint_room(item->label))
        item->hint.size = 0;
    put_string(&item->hint, item->hint.size ? " " : "");
    put_span(&item->hint, word);
}

/* Where words do not help, the last round numbers them. */
void labels_tell_apart(struct labels *labels)
{
    struct names numbered = {0};

    for (int round = 0; round <= MOST_HINT_WORDS; round++) {
        struct look *looks = find_looks(labels);

        for (size_t i = 0; i < labels->keys.count; i++) {
            struct fitted_label *item = &labels->items[i];
            const struct look *look = &looks[item->look];
            const struct span word =
                telling_word(item->identity, look->common, look->differs_within_scopes);

            if (!look->is_ambiguous)
                continue;
            if (round == MOST_HINT_WORDS) {
                item->hint.size = 0;
                put_format(&item->hint, "=%u", names_add(&numbered, item->identity) + 1);
            } else if (word.size) {
                add_to_hint(item, word);
            }
            fit(item);
        }
        free(looks);
    }
    names_free(&numbered);
}

void labels_put(struct buffer *out, struct labels *labels, struct screen_label label)
{
    const uint32_t id = names_find(&labels->keys, key_of(labels, label));

    if (id == NO_ID)
        put_shortened(out, label);
    else
        put_span(out, buffer_span(&labels->items[id].shown));
}

void labels_free(struct labels *labels)
{
    for (size_t i = 0; i < labels->keys.count; i++) {
        buffer_free(&labels->items[i].hint);
        buffer_free(&labels->items[i].shown);
    }
    free(labels->items);
    names_free(&labels->keys);
    buffer_free(&labels->key);
}
