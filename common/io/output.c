#include "io/output.h"

#include "base/diag.h"
#include "base/jobs.h"
#include "base/memory.h"
#include "io/compress.h"
#include "io/files/atomic_file.h"
#include "text/escape.h"
#include "text/lex.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <sys/ioctl.h>
#include <unistd.h>

enum { BLOCK_SIZE = 64 * 1024 };

static void drain(struct buffer *buffer);

static struct buffer pending = {.drain = drain};
static int descriptor = STDOUT_FILENO;
static struct compressor *compressor;
static const char *file_name;
static enum color_choice color_choice;
static bool is_terminal, has_written;

bool write_all(int to, struct span bytes)
{
    while (bytes.size) {
        const ssize_t size = write(to, bytes.data, bytes.size);
        struct pollfd request = {.fd = to, .events = POLLOUT};

        if (size >= 0)
            lex_take(&bytes, (size_t)size);
        else if (errno == EAGAIN)
            poll(&request, 1, -1);
        else if (errno != EINTR)
            return false;
    }
    return true;
}

/* A closed pipe ends the program the same way when its parent ignored or blocked the signal. */
static void die_of_sigpipe(void)
{
    sigset_t signals;

    signal(SIGPIPE, SIG_DFL);
    sigemptyset(&signals);
    sigaddset(&signals, SIGPIPE);
    pthread_sigmask(SIG_UNBLOCK, &signals, NULL);
    raise(SIGPIPE);
}

static _Noreturn void fail(void)
{
    if (errno == EPIPE)
        die_of_sigpipe();
    pending.size = 0;
    fatal("cannot write %s: %s", file_name ? file_name : "standard output", strerror(errno));
}

static void write_out(struct span bytes)
{
    if (is_terminal)
        diag_progress("");
    if (!write_all(descriptor, bytes))
        fail();
}

static void write_pending(void)
{
    const struct span bytes = buffer_span(&pending);

    if (bytes.size == 0)
        return;
    pending.size = 0;
    has_written = true;
    if (compressor)
        compressor_write(compressor, bytes);
    else
        write_out(bytes);
}

static void drain(struct buffer *buffer)
{
    write_pending();
    RESERVE(buffer->data, buffer->capacity, BLOCK_SIZE);
}

static void abandon(void)
{
    atomic_file_discard();
    output_flush();
}

void output_open(const char *path, enum color_choice color)
{
    file_name = path;
    color_choice = color;
    diag_on_exit(abandon);
    if (file_name) {
        descriptor = atomic_file_open(file_name);
        if (descriptor < 0)
            fail();
        if (span_ends(span_of(file_name), ".zst"))
            compressor = compressor_new(COMPRESS_ZSTD, write_out);
        else if (span_ends(span_of(file_name), ".gz"))
            output_use_gzip();
    }
    is_terminal = isatty(descriptor);
}

void output_use_gzip(void)
{
    if (!compressor)
        compressor = compressor_new(COMPRESS_GZIP, write_out);
}

struct buffer *output(void)
{
    await_turn();
    return &pending;
}

void output_flush(void)
{
    if (!file_name && !compressor)
        write_pending();
}

void output_close(void)
{
    write_pending();
    buffer_free(&pending);
    diag_progress("");
    if (!has_written && diag_status() == STATUS_FAILED) {
        atomic_file_discard();
        return;
    }
    if (compressor)
        compressor_finish(compressor);
    compressor = NULL;
    /* Some file systems report a failed write only now. */
    if (close(descriptor) != 0 && (has_written || errno != EBADF))
        fail();
    if (!atomic_file_commit())
        fail();
}

bool output_is_terminal(void)
{
    return is_terminal;
}

void put_terminal_safe(struct buffer *out, struct span text)
{
    if (is_terminal)
        put_escaped(out, text, ESCAPE_TERMINAL);
    else
        put_span(out, text);
}

static struct span environment(const char *name)
{
    const char *value = getenv(name);

    return span_of(value ? value : "");
}

bool output_has_color(void)
{
    if (color_choice != COLOR_AUTO)
        return color_choice == COLOR_ALWAYS;
    return is_terminal && !environment("NO_COLOR").size && !span_is(environment("TERM"), "dumb");
}

bool output_has_unicode(void)
{
    static const char *const variables[] = {"LC_ALL", "LC_CTYPE", "LANG"};

    /* The name is enough; setlocale would make other output depend on the locale. */
    for (size_t i = 0; i < COUNT_OF(variables); i++) {
        struct span locale = environment(variables[i]);

        if (locale.size) {
            lex_until(&locale, '.');
            locale = lex_until(&locale, '@');
            return span_is_caseless(locale, "UTF-8") || span_is_caseless(locale, "utf8");
        }
    }
    return false;
}

size_t output_width(void)
{
    struct span columns = environment("COLUMNS");
    struct winsize window;
    int64_t width;

    if (is_terminal && ioctl(descriptor, TIOCGWINSZ, &window) == 0 && window.ws_col)
        return window.ws_col;
    return lex_count(&columns, &width) && width < UINT16_MAX ? (size_t)width : 0;
}
