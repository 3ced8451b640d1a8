/*
 * How many bytes may still be unpacked from one file. All the inputs inside it share that, on any
 * thread, because layers of compression and of archives multiply. Private to io/.
 */
#ifndef IO_BOMB_LIMIT_H
#define IO_BOMB_LIMIT_H

#include <stdbool.h>
#include <stddef.h>

struct allowance;

/* Whoever gets one from these two releases it. */
struct allowance *allowance_new(void);
struct allowance *allowance_share(struct allowance *allowance);
void allowance_release(struct allowance *allowance);

/* For bytes read from the file itself. */
void allowance_earn(struct allowance *allowance, size_t size);

/* For bytes unpacked. False once they are too many. */
bool allowance_spend(struct allowance *allowance, size_t size);

#endif
