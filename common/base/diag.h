/*
 * Messages and the exit status. A message is one line on standard error, in lower case, after the
 * program's name; control bytes in it are escaped. Faults in an input go through io/input.h, which
 * adds the source and line.
 */
#ifndef BASE_DIAG_H
#define BASE_DIAG_H

#include "base/buffer.h"

enum status { STATUS_DONE, STATUS_FAILED, STATUS_USAGE, STATUS_GATE };

enum warning_policy { WARNINGS_SHOWN, WARNINGS_DROPPED, WARNINGS_FAIL };

/* Starts a run with status 0. The name, which messages start with, is borrowed. */
void diag_open(const char *program);
void diag_set_policy(enum warning_policy policy);
const char *diag_program(void);

/* While an input is read a second time, errors and warnings are neither shown nor counted. */
void diag_mute(bool mutes);

/* The run goes on, and ends with status 1. */
void diag_error(const char *format, ...) PRINTF_LIKE(1, 2);

/* Silent under --quiet, an error under --strict. `place` is "source:line", "source" or NULL. */
void diag_warning(const char *place, const char *format, ...) PRINTF_LIKE(2, 3);

/* A warning that --strict does not make an error. */
void diag_remark(const char *format, ...) PRINTF_LIKE(1, 2);

/* The run goes on, and ends with status 3 unless something fails. */
void diag_gate(const char *format, ...) PRINTF_LIKE(1, 2);

/* Fails the run without a word, because another program has already said why. */
void diag_fail(void);

/* These end the program, with status 1 and 2. Bad input is never fatal: other inputs follow it. */
_Noreturn void fatal(const char *format, ...) PRINTF_LIKE(1, 2);
_Noreturn void usage_error(const char *format, ...) PRINTF_LIKE(1, 2);

/* Ends the program as those two do, without a message. */
_Noreturn void diag_exit(enum status status);

/* Sets the one function that runs before such an end. It must not allocate. */
void diag_on_exit(void (*clean_up)(void));

/* What the messages so far add up to. Final once all jobs are done. */
enum status diag_status(void);

/* Shows a line that the next message or call replaces; "" only clears. Needs the turn. */
void diag_progress(const char *text);

#endif
