/*
 * A libFuzzer target made of a whole tool: its main, renamed, runs on each input. So every parser
 * is fuzzed together with all that stands behind it. $FUZZ_ARGUMENTS is the command line.
 */
#include "base/buffer.h"
#include "base/memory.h"
#include "base/settings.h"
#include "io/output.h"
#include "text/lex.h"

#include <fcntl.h>
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

enum { MOST_ARGUMENTS = 32 };

int tool_main(int argc, char **argv);
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static char *arguments[MOST_ARGUMENTS + 1];
static int argument_count, input_file, nowhere;
static struct settings initial_settings;

static void set_up(void)
{
    const char *command = getenv("FUZZ_ARGUMENTS");
    struct span words = span_of(command ? command : "tool @@");
    char path[32];

    input_file = memfd_create("input", 0);
    nowhere = open("/dev/null", O_WRONLY);
    snprintf(path, sizeof path, "/dev/fd/%d", input_file);
    while (words.size && argument_count < MOST_ARGUMENTS) {
        const struct span word = lex_word(&words);

        arguments[argument_count++] = span_duplicate(span_is(word, "@@") ? span_of(path) : word);
    }
    initial_settings = settings;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (argument_count == 0)
        set_up();
    if (ftruncate(input_file, 0) != 0 || lseek(input_file, 0, SEEK_SET) != 0 ||
        !write_all(input_file, (struct span){(const char *)data, size}))
        abort();
    dup2(nowhere, STDOUT_FILENO); /* the last run closed it */
    settings = initial_settings;
    tool_main(argument_count, arguments);
    return 0;
}
