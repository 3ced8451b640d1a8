/*
 * How many bytes may still be unpacked from one file. All the inputs inside it share that, on any
 * thread, because layers of compression and of archives multiply.
 */
#ifndef IO_BOMB_LIMIT_H
#define IO_BOMB_LIMIT_H

#include <stdbool.h>
#include <stddef.h>

struct bomb_limit;

/* Whoever gets one from these two releases it. */
struct bomb_limit *bomb_limit_new(void);
struct bomb_limit *bomb_limit_share(struct bomb_limit *bomb_limit);
void bomb_limit_release(struct bomb_limit *bomb_limit);

/* For bytes read from the file itself. */
void bomb_limit_earn(struct bomb_limit *bomb_limit, size_t size);

/* For bytes unpacked. False once they are too many. */
bool bomb_limit_spend(struct bomb_limit *bomb_limit, size_t size);

#endif
