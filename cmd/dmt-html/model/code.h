/* A table of instructions by region, and where its jumps lead. */
#ifndef DMT_HTML_MODEL_CODE_H
#define DMT_HTML_MODEL_CODE_H

#include "collections/tally.h"
#include "dmt-html/model/sheet.h"

struct code_region {
    struct slice instructions;
    uint32_t hottest;
};

/* Starts zeroed, and is empty then. An instruction is a pair of its region and its place there. */
struct code_map {
    struct code_region *regions; /* in order of appearance */
    size_t count, capacity;
    double hottest;

    struct tally places;
    int address, instruction, landing, jump;
};

/* Borrows the rows. */
void code_map_open(struct code_map *map, const struct slice *instructions);
void code_map_close(struct code_map *map);

/* Both of these are NO_ID where there is none. A region of NO_ID means any. */
struct pair code_find(const struct code_map *map, uint32_t region, struct cell address);
struct pair code_jump_target(const struct code_map *map, struct pair instruction);

#endif
