#include "text/pattern.h"

#include "base/diag.h"
#include "base/memory.h"
#include "base/utf8.h"
#include "text/lex.h"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>
#include <pthread.h>
#include <stdatomic.h>

enum { MOST_GROUPS = 32 };

/*
 * A name that is not UTF-8 is matched byte by byte. Under PCRE2_MATCH_INVALID_UTF nothing would
 * match its odd bytes, and up to version 10.42 the JIT lets \D, \S and \W match only ASCII.
 */
struct pattern {
    pcre2_code *for_text; /* NULL if the pattern itself is about bytes */
    pcre2_code *for_bytes;
    char *text;
    struct pattern *alternatives;
    atomic_uchar *outcomes; /* a bit for each result that it has given */
};

static pthread_key_t match_data_key;
static pthread_once_t match_data_once = PTHREAD_ONCE_INIT;

static void free_match_data(void *data)
{
    pcre2_match_data_free(data);
}

static void create_match_data_key(void)
{
    if (pthread_key_create(&match_data_key, free_match_data) != 0)
        memory_checked(NULL);
}

static pcre2_match_data *thread_match_data(void)
{
    pcre2_match_data *data = pthread_getspecific(match_data_key);

    if (!data) {
        data = memory_checked(pcre2_match_data_create(MOST_GROUPS, NULL));
        if (pthread_setspecific(match_data_key, data) != 0)
            memory_checked(NULL);
    }
    return data;
}

/* NULL, with the reason in `error`, if the pattern is bad. */
static pcre2_code *compile(const char *text, uint32_t options, int *error)
{
    PCRE2_SIZE offset;
    pcre2_code *code =
        pcre2_compile((PCRE2_SPTR)text, PCRE2_ZERO_TERMINATED, options, error, &offset, NULL);

    /* Where there is no JIT, pcre2_match interprets the pattern instead. */
    if (code || *error == PCRE2_ERROR_HEAP_FAILED)
        pcre2_jit_compile(memory_checked(code), PCRE2_JIT_COMPLETE);
    return code;
}

void pattern_free(struct pattern *pattern)
{
    if (!pattern)
        return;
    pcre2_code_free(pattern->for_text);
    pcre2_code_free(pattern->for_bytes);
    free(pattern->text);
    free(pattern->outcomes);
    free(pattern);
}

/* NULL as above. */
static struct pattern *new_pattern(const char *text, int *error)
{
    struct pattern *pattern = emalloc(sizeof *pattern);
    int ignored;

    *pattern = (struct pattern){
        .for_text = compile(text, PCRE2_UTF | PCRE2_UCP | PCRE2_NEVER_BACKSLASH_C, error),
        .for_bytes = compile(text, PCRE2_NEVER_UTF, &ignored),
        .text = span_duplicate(span_of(text)),
        .outcomes = ecalloc(1, sizeof(atomic_uchar)),
    };
    if (!pattern->for_text && !pattern->for_bytes) {
        pattern_free(pattern);
        return NULL;
    }
    /* One such as \x{100} has no form for bytes. */
    if (!pattern->for_bytes)
        pattern->for_bytes =
            compile(text, PCRE2_UTF | PCRE2_UCP | PCRE2_MATCH_INVALID_UTF, &ignored);
    pthread_once(&match_data_once, create_match_data_key);
    return pattern;
}

struct pattern *pattern_from_input(const char *text)
{
    return new_pattern(text, &(int){0});
}

struct pattern *pattern_compile(const char *text, const char *option, struct pattern *alternatives)
{
    int error;
    struct pattern *pattern = new_pattern(text, &error);

    if (!pattern) {
        PCRE2_UCHAR reason[256];

        pcre2_get_error_message(error, reason, sizeof reason);
        usage_error("--%s: bad pattern '%s': %s", option, text, (const char *)reason);
    }
    pattern->alternatives = alternatives;
    return pattern;
}

static const pcre2_code *code_for(const struct pattern *pattern, struct span text)
{
    return pattern->for_text && utf8_is_valid(text) ? pattern->for_text : pattern->for_bytes;
}

static _Noreturn void fail_on(const struct pattern *pattern, struct span text, int error)
{
    PCRE2_UCHAR reason[256];

    pcre2_get_error_message(error, reason, sizeof reason);
    fatal("pattern '%s' failed on '%.*s': %s", pattern->text, SPAN_QUOTE(text),
          (const char *)reason);
}

static bool matches_one(const struct pattern *pattern, struct span text)
{
    const PCRE2_SPTR subject = (PCRE2_SPTR)(text.size ? text.data : "");
    pcre2_match_data *data = thread_match_data();
    const pcre2_code *code = code_for(pattern, text);
    int result = pcre2_match(code, subject, text.size, 0, PCRE2_NO_UTF_CHECK, data, NULL);

    /* The JIT's stack is small and fixed; the interpreter's grows on the heap. */
    if (result == PCRE2_ERROR_JIT_STACKLIMIT)
        result = pcre2_match(code, subject, text.size, 0, PCRE2_NO_JIT, data, NULL);
    if (result < 0 && result != PCRE2_ERROR_NOMATCH)
        fail_on(pattern, text, result);
    return result >= 0;
}

bool pattern_matches(const struct pattern *pattern, struct span text)
{
    bool matches = false;

    for (const struct pattern *one = pattern; one && !matches; one = one->alternatives)
        matches = matches_one(one, text);
    if (pattern && !(*pattern->outcomes & 1U << matches))
        *pattern->outcomes |= (unsigned char)(1U << matches);
    return matches;
}

bool pattern_has_missed(const struct pattern *pattern)
{
    return pattern && *pattern->outcomes == 1U << false;
}

struct substitution {
    struct pattern *pattern;
    struct buffer replacement; /* in PCRE2's syntax */
    uint32_t options;
};

/* Takes all up to a slash that no backslash escapes, and that slash. */
static bool lex_part(struct span *cursor, struct span *part)
{
    for (size_t i = 0; i < cursor->size; i += cursor->data[i] == '\\' ? 2 : 1) {
        if (cursor->data[i] == '/') {
            *part = lex_take(cursor, i);
            return lex_char(cursor, '/');
        }
    }
    return false;
}

/* Returns whether the pattern has a group of that number or name. */
static bool put_group(struct substitution *substitution, struct span group)
{
    const pcre2_code *code = substitution->pattern->for_bytes;
    char *name = span_duplicate(group);
    uint32_t count = 0;
    int64_t number = -1;

    pcre2_pattern_info(code, PCRE2_INFO_CAPTURECOUNT, &count);
    if (!lex_count(&group, &number) || group.size)
        number = pcre2_substring_number_from_name(code, (PCRE2_SPTR)name);
    put_format(&substitution->replacement, "${%s}", name);
    free(name);
    return number >= 0 && number <= count;
}

/* From Python's syntax, which cg_annotate's users know. */
static bool translate_replacement(struct substitution *substitution, struct span text)
{
    struct buffer *out = &substitution->replacement;
    bool is_valid = true;

    while (text.size && is_valid) {
        if (lex_literal(&text, "\\g<"))
            is_valid = put_group(substitution, lex_until(&text, '>'));
        else if (text.size > 1 && text.data[0] == '\\' && is_digit(text.data[1]))
            is_valid = lex_char(&text, '\\') && put_group(substitution, lex_run(&text, DIGITS));
        else if (lex_literal(&text, "\\/") || lex_literal(&text, "\\\\"))
            put_char(out, text.data[-1]);
        else if (lex_char(&text, '$'))
            put_string(out, "$$");
        else
            put_span(out, lex_take(&text, 1));
    }
    buffer_string(out);
    return is_valid;
}

struct substitution *substitution_compile(const char *text, const char *option)
{
    struct span flags = span_of(text), old, new;

    if (!lex_literal(&flags, "s/") || !lex_part(&flags, &old) || !lex_part(&flags, &new) ||
        strspn(flags.data, "gi") != flags.size)
        usage_error("--%s: expected s/OLD/NEW/ and perhaps the flags g and i, not '%s'", option,
                    text);

    struct substitution *substitution = ecalloc(1, sizeof *substitution);
    struct buffer source = {0};

    put_string(&source, span_find_byte(flags, 'i') ? "(?i)" : "");
    put_span(&source, old);
    substitution->pattern = pattern_compile(buffer_string(&source), option, NULL);
    substitution->options = PCRE2_SUBSTITUTE_OVERFLOW_LENGTH | PCRE2_SUBSTITUTE_UNSET_EMPTY |
                            (span_find_byte(flags, 'g') ? PCRE2_SUBSTITUTE_GLOBAL : 0);
    buffer_free(&source);
    if (!translate_replacement(substitution, new))
        usage_error("--%s: '%s' refers to a group that its pattern lacks", option, text);
    return substitution;
}

void put_substituted(struct buffer *out, const struct substitution *substitution, struct span text)
{
    const PCRE2_SPTR subject = (PCRE2_SPTR)(text.size ? text.data : "");
    const pcre2_code *code = code_for(substitution->pattern, text);
    uint32_t options = substitution->options;
    PCRE2_SIZE size = text.size + 1;

    for (;;) {
        PCRE2_UCHAR *to = (PCRE2_UCHAR *)buffer_reserve(out, size);
        const PCRE2_SIZE room = size;
        const int result = pcre2_substitute(code, subject, text.size, 0, options, NULL, NULL,
                                            (PCRE2_SPTR)substitution->replacement.data,
                                            substitution->replacement.size, to, &size);

        if (result >= 0)
            break;
        if (result == PCRE2_ERROR_JIT_STACKLIMIT) {
            options |= PCRE2_NO_JIT;
            size = room;
        } else if (result != PCRE2_ERROR_NOMEMORY || size == PCRE2_UNSET || size <= room) {
            fail_on(substitution->pattern, text, result);
        }
    }
    out->size += size;
}

void substitution_free(struct substitution *substitution)
{
    if (!substitution)
        return;
    pattern_free(substitution->pattern);
    buffer_free(&substitution->replacement);
    free(substitution);
}
