#include "asm-hot/code/helper.h"

#include "base/diag.h"
#include "base/memory.h"
#include "io/temporary.h"
#include "text/lex.h"

#include <errno.h>
#include <unistd.h>

struct handed_file handed_file_from_path(struct span path)
{
    struct buffer safe = {0};

    put_string(&safe, lex_peek(path) == '/' ? "" : "./");
    put_span(&safe, path);
    buffer_string(&safe);
    return (struct handed_file){span_duplicate(path), safe.data, -1};
}

struct handed_file handed_file_from_input(struct input *in)
{
    if (in->is_plain_file)
        return handed_file_from_path(span_of(in->name));
    return (struct handed_file){span_duplicate(span_of(in->name)),
                                span_duplicate(SPAN("/dev/stdin")), temporary_copy(in)};
}

void handed_file_close(struct handed_file *file)
{
    if (file->descriptor >= 0)
        close(file->descriptor);
    free(file->name);
    free(file->path);
}

bool helper_start(struct helper *helper, const char *const *argv, const struct handed_file *file)
{
    *helper = (struct helper){.program = argv[0], .file = file, .errors = temporary_file()};
    if (file->descriptor >= 0)
        lseek(file->descriptor, 0, SEEK_SET);
    if (child_start(&helper->child, argv, file->descriptor, helper->errors))
        return true;
    diag_error("%s: cannot run %s, which is needed to read this: %s", file->name, argv[0],
               strerror(errno));
    close(helper->errors);
    return false;
}

bool helper_finish(struct helper *helper, bool complains)
{
    const int status = child_finish(&helper->child);

    if (status != 0 && complains) {
        char words[200];
        const ssize_t size = pread(helper->errors, words, sizeof words, 0);
        struct span said = {words, size > 0 ? (size_t)size : 0};

        lex_run(&said, " \n");
        said = lex_until(&said, '\n');
        diag_error("%s: %s failed with status %d%s%.*s", helper->file->name, helper->program,
                   status, said.size ? ": " : "", SPAN_QUOTE(said));
    }
    close(helper->errors);
    return status == 0;
}
