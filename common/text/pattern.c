#include "text/pattern.h"

#include "base/diag.h"
#include "base/memory.h"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>
#include <pthread.h>

enum { MOST_GROUPS = 32 };

struct pattern {
    pcre2_code *code;
    char *text;
    struct pattern *alternatives;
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

struct pattern *pattern_compile(const char *text, const char *option, struct pattern *alternatives)
{
    int error;
    PCRE2_SIZE offset;
    pcre2_code *code = pcre2_compile((PCRE2_SPTR)text, PCRE2_ZERO_TERMINATED,
                                     PCRE2_UTF | PCRE2_MATCH_INVALID_UTF, &error, &offset, NULL);

    /* A pattern that is not UTF-8 itself is about bytes. */
    if (!code && error >= PCRE2_ERROR_UTF8_ERR21 && error <= PCRE2_ERROR_UTF8_ERR1)
        code = pcre2_compile((PCRE2_SPTR)text, PCRE2_ZERO_TERMINATED, 0, &error, &offset, NULL);
    if (!code && error != PCRE2_ERROR_HEAP_FAILED) {
        PCRE2_UCHAR reason[256];

        pcre2_get_error_message(error, reason, sizeof reason);
        usage_error("--%s: bad pattern '%s': %s", option, text, (const char *)reason);
    }
    /* Where there is no JIT, pcre2_match interprets the pattern instead. */
    pcre2_jit_compile(memory_checked(code), PCRE2_JIT_COMPLETE);
    pthread_once(&match_data_once, create_match_data_key);

    struct pattern *pattern = emalloc(sizeof *pattern);

    *pattern = (struct pattern){code, span_duplicate(span_of(text)), alternatives};
    return pattern;
}

static bool matches_one(const struct pattern *pattern, struct span text)
{
    const PCRE2_SPTR subject = (PCRE2_SPTR)(text.size ? text.data : "");
    pcre2_match_data *data = thread_match_data();
    int result = pcre2_match(pattern->code, subject, text.size, 0, 0, data, NULL);

    /* The JIT's stack is small and fixed; the interpreter's grows on the heap. */
    if (result == PCRE2_ERROR_JIT_STACKLIMIT)
        result = pcre2_match(pattern->code, subject, text.size, 0, PCRE2_NO_JIT, data, NULL);
    if (result < 0 && result != PCRE2_ERROR_NOMATCH) {
        PCRE2_UCHAR reason[256];

        pcre2_get_error_message(result, reason, sizeof reason);
        fatal("pattern '%s' failed on '%.*s': %s", pattern->text, SPAN_QUOTE(text),
              (const char *)reason);
    }
    return result >= 0;
}

bool pattern_matches(const struct pattern *pattern, struct span text)
{
    for (; pattern; pattern = pattern->alternatives)
        if (matches_one(pattern, text))
            return true;
    return false;
}
