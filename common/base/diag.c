#include "base/diag.h"

#include "base/jobs.h"
#include "base/utf8.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

/* Messages live on the stack, so that running out of memory can be reported too. */
enum { MESSAGE_SIZE = 4096, ESCAPED_BYTE_SIZE = 4 };

static const char *program_name = "profpipe";
static enum warning_policy warnings;
static bool failed, gate_exceeded, progress_shown, muted;
static void (*exit_hook)(void);

void diag_open(const char *program)
{
    program_name = program;
    failed = gate_exceeded = false;
}

void diag_set_policy(enum warning_policy policy)
{
    warnings = policy;
}

void diag_mute(bool mutes)
{
    muted = mutes;
}

const char *diag_program(void)
{
    return program_name;
}

static void write_raw(struct span text)
{
    /* There is nowhere to report a failure to report. */
    (void)!write(STDERR_FILENO, text.data, text.size);
}

static void write_escaped(struct span text, char end)
{
    char line[MESSAGE_SIZE * ESCAPED_BYTE_SIZE + 2];
    size_t size = 0;

    while (text.size) {
        const size_t printable = utf8_printable(text);

        if (printable)
            memcpy(line + size, text.data, printable);
        else
            snprintf(line + size, ESCAPED_BYTE_SIZE + 1, "\\x%02x", (unsigned char)text.data[0]);
        size += printable ? printable : ESCAPED_BYTE_SIZE;
        text = span_drop(text, printable ? printable : 1);
    }
    line[size++] = end;
    write_raw((struct span){line, size});
}

void diag_progress(const char *text)
{
    if (progress_shown)
        write_raw(SPAN("\033[K"));
    progress_shown = text[0] != '\0';
    if (progress_shown)
        write_escaped(span_take(span_of(text), MESSAGE_SIZE), '\r');
}

static void deliver(void *flag, struct span message)
{
    if (flag)
        *(bool *)flag = true;
    if (message.size) {
        diag_progress("");
        write_escaped(message, '\n');
    }
}

PRINTF_LIKE(4, 0)
static void say(bool *flag, const char *place, const char *kind, const char *format,
                va_list arguments)
{
    char message[MESSAGE_SIZE];
    const int size = snprintf(message, sizeof message, "%.100s: %.2000s%s%s", program_name,
                              place ? place : "", place ? ": " : "", kind);

    vsnprintf(message + size, sizeof message - (size_t)size, format, arguments);
    in_order(deliver, flag, span_of(message));
}

void diag_error(const char *format, ...)
{
    va_list arguments;

    if (muted)
        return;

    va_start(arguments, format);
    say(&failed, NULL, "", format, arguments);
    va_end(arguments);
}

void diag_warning(const char *place, const char *format, ...)
{
    va_list arguments;

    if (muted)
        return;
    va_start(arguments, format);
    if (warnings == WARNINGS_FAIL)
        say(&failed, place, "", format, arguments);
    else if (warnings == WARNINGS_SHOWN)
        say(NULL, place, "warning: ", format, arguments);
    va_end(arguments);
}

void diag_remark(const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    if (warnings != WARNINGS_DROPPED)
        say(NULL, NULL, "warning: ", format, arguments);
    va_end(arguments);
}

void diag_gate(const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    say(&gate_exceeded, NULL, "", format, arguments);
    va_end(arguments);
}

void diag_fail(void)
{
    in_order(deliver, &failed, SPAN(""));
}

void diag_exit(enum status status)
{
    void (*const clean_up)(void) = exit_hook;

    await_turn();
    exit_hook = NULL; /* the hook itself may fail */
    if (clean_up)
        clean_up();
    _Exit((int)status);
}

void fatal(const char *format, ...)
{
    va_list arguments;

    await_turn();
    va_start(arguments, format);
    say(&failed, NULL, "", format, arguments);
    va_end(arguments);
    diag_exit(STATUS_FAILED);
}

void usage_error(const char *format, ...)
{
    va_list arguments;

    await_turn();
    va_start(arguments, format);
    say(&failed, NULL, "", format, arguments);
    va_end(arguments);
    diag_exit(STATUS_USAGE);
}

void diag_on_exit(void (*clean_up)(void))
{
    exit_hook = clean_up;
}

enum status diag_status(void)
{
    if (failed)
        return STATUS_FAILED;
    return gate_exceeded ? STATUS_GATE : STATUS_DONE;
}
