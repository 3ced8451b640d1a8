/* A sign of life on a terminal's standard error, for work that lasts over a second. */
#ifndef IO_PROGRESS_H
#define IO_PROGRESS_H

#include <stdint.h>

/* Starts the clock; without this, nothing is shown. */
void progress_start(void);

/* Cheap enough to call for every block. The next message or output clears the line. */
void progress_show(const char *name, uint64_t bytes_read);

#endif
