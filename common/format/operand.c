#include "format/operand.h"

#include "base/buffer.h"
#include "base/memory.h"
#include "text/lex.h"

#include <sys/stat.h>
#include <unistd.h>

struct span operand_archive(const char *path)
{
    struct buffer prefix = {0};
    struct stat status;
    const char *colon = access(path, F_OK) == 0 ? NULL : strchr(path, ':');

    for (; colon; colon = strchr(colon + 1, ':')) {
        buffer_set(&prefix, span_between(path, colon));
        if (stat(buffer_string(&prefix), &status) == 0 && S_ISREG(status.st_mode))
            break;
    }
    buffer_free(&prefix);
    return span_between(path, colon ? colon : path);
}

struct span operand_path(const char *operand, uint64_t *report)
{
    const char *mark = strrchr(operand, '#');
    struct span digits = span_of(mark ? mark + 1 : "");
    int64_t number = 0;
    const bool is_split = lex_count(&digits, &number) && digits.size == 0 && number > 0 &&
                          mark != operand && access(operand, F_OK) != 0;

    *report = is_split ? (uint64_t)number : 0;
    return is_split ? span_between(operand, mark) : span_of(operand);
}

bool operand_is_stored(const char *operand)
{
    uint64_t report;
    char *path = span_duplicate(operand_path(operand, &report));
    struct stat status;
    const bool is_stored =
        operand_archive(path).size || (strcmp(path, "-") != 0 && stat(path, &status) == 0 &&
                                       (S_ISREG(status.st_mode) || S_ISDIR(status.st_mode)));

    free(path);
    return is_stored;
}

struct span member_name(const char *path, const char *name)
{
    struct span rest = span_drop(span_of(name), strlen(path));

    if (!lex_char(&rest, ':'))
        lex_char(&rest, '/');
    return rest;
}
