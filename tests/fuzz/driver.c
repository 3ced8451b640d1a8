/*
 * A libFuzzer target made of a whole tool: its main, renamed, runs on each input. So every parser
 * is fuzzed together with all that stands behind it. $FUZZ_ARGUMENTS is the command line.
 *
 * Beyond what the sanitizers see, these are findings: a failure without a message, and a control
 * character or invalid UTF-8 in a message, a table, a page or a picture.
 */
#include "base/buffer.h"
#include "base/diag.h"
#include "base/memory.h"
#include "base/utf8.h"
#include "io/output.h"
#include "text/lex.h"

#include <stdio.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MOST_ARGUMENTS = 32 };

int tool_main(int argc, char **argv);
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static char *arguments[MOST_ARGUMENTS + 1];
static int argument_count, input_file, output_file, message_file;
static bool keeps_bytes; /* a report in a pipe is the original's, and pprof's format is binary */

static void set_up(void)
{
    const char *command = getenv("FUZZ_ARGUMENTS");
    struct span words = span_of(command ? command : "tool @@");
    char path[32];

    input_file = memfd_create("input", 0);
    output_file = memfd_create("output", 0);
    message_file = memfd_create("messages", 0);
    snprintf(path, sizeof path, "/dev/fd/%d", input_file);
    while (words.size && argument_count < MOST_ARGUMENTS) {
        const struct span word = lex_word(&words);

        keeps_bytes |= is_one_of(word, "--report pprof");
        arguments[argument_count++] = span_duplicate(span_is(word, "@@") ? span_of(path) : word);
    }
}

static void overwrite(int file, struct span bytes)
{
    if (ftruncate(file, 0) != 0 || lseek(file, 0, SEEK_SET) != 0 || !write_all(file, bytes))
        abort();
}

/* Valid until the next call. */
static struct span contents(int file)
{
    static struct buffer bytes;
    struct stat status;

    if (fstat(file, &status) != 0 || pread(file, buffer_reserve(&bytes, (size_t)status.st_size),
                                           (size_t)status.st_size, 0) != status.st_size)
        abort();
    return (struct span){bytes.data, (size_t)status.st_size};
}

#ifdef __clang__
/* Watching this loop would slow every run, and reward inputs for the size of their output. */
__attribute__((no_sanitize("address", "undefined", "coverage")))
#endif
static void
demand_text(struct span text)
{
    for (size_t i = 0, size; i < text.size; i += size) {
        const char byte = text.data[i];

        size = (byte >= ' ' && byte <= '~') || byte == '\n' || byte == '\t'
                   ? 1
                   : utf8_printable(span_drop(text, i));
        if (size == 0)
            abort();
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (argument_count == 0)
        set_up();
    overwrite(input_file, (struct span){(const char *)data, size});
    overwrite(output_file, SPAN(""));
    overwrite(message_file, SPAN(""));
    dup2(output_file, STDOUT_FILENO); /* the last run closed it */
    dup2(message_file, STDERR_FILENO);

    const int status = tool_main(argument_count, arguments);
    const struct span messages = contents(message_file);

    if (status != STATUS_DONE && messages.size == 0)
        abort();
    demand_text(messages);
    if (!keeps_bytes)
        demand_text(contents(output_file));
    return 0;
}
