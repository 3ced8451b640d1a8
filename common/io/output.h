/* The program's one output: standard output, or the file named by -o. A failed write is fatal. */
#ifndef IO_OUTPUT_H
#define IO_OUTPUT_H

#include "base/buffer.h"

enum color_choice { COLOR_AUTO, COLOR_ALWAYS, COLOR_NEVER };

/* Borrows the path, which is NULL for standard output. Until this call, that is the output. */
void output_open(const char *path, enum color_choice color);

/* Where to write. Waits for the turn (base/jobs.h), so fetch it anew in each job. */
struct buffer *output(void);

/* Passes on what is buffered, unless nobody can see it before the end. Needs the turn. */
void output_flush(void);

/* Flushes and closes. The file of -o is replaced if anything was written or nothing has failed. */
void output_close(void);

/* Compresses with gzip whatever the file is called. Call before the first write. */
void output_use_gzip(void);

bool output_is_terminal(void);

/* Users' text in a report: escaped if the output is a terminal, else byte for byte. */
void put_terminal_safe(struct buffer *out, struct span text);

/* What --color, NO_COLOR and the terminal add up to. */
bool output_has_color(void);

/* Whether the user's locale is UTF-8, so that lines and bars may be drawn with it. */
bool output_has_unicode(void);

/* The terminal's columns, else $COLUMNS, else 0. */
size_t output_width(void);

/* For any descriptor. False, with errno set, if not all was written. */
bool write_all(int descriptor, struct span bytes);

#endif
