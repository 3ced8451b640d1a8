#include "dmt-html/model/code.h"

#include "text/lex.h"

#include <math.h>

struct code_place {
    uint64_t address, region;
};

static const struct pair nowhere = {NO_ID, NO_ID};

/* Where regions overlap, the first has the address. */
static void add_place(struct code_map *map, uint32_t region, struct cell address,
                      struct pair instruction)
{
    if (address.kind != CELL_ADDRESS)
        return;

    const struct code_place place = {address.address, region};
    const uint32_t count = tally_size(&map->places);

    if (tally_entry(&map->places, KEY(place)) == count) {
        tally_counts(&map->places, count)[0] = instruction.first;
        tally_counts(&map->places, count)[1] = instruction.second;
    }
}

static void add_instruction(struct code_map *map, uint32_t id, const struct cell *row)
{
    struct code_region *region = &map->regions[id];
    const struct pair instruction = {id, (uint32_t)region->instructions.count};

    slice_add(&region->instructions, row);
    if (cell_compare(row, region->instructions.rows[region->hottest]) > 0)
        region->hottest = instruction.second;
    map->hottest = fmax(map->hottest, number_at(row, 0));
    add_place(map, NO_ID, row[map->address], instruction);
    add_place(map, id, row[map->landing == NO_COLUMN ? map->address : map->landing], instruction);
}

void code_map_open(struct code_map *map, const struct slice *instructions)
{
    const int number = slice_column(instructions, "region"),
              function = slice_column(instructions, "function");
    struct names keys = {0};
    struct buffer key = {0};

    *map = (struct code_map){.places.width = 2,
                             .address = slice_column(instructions, "address"),
                             .instruction = slice_column(instructions, "instruction"),
                             .landing = slice_column(instructions, "landing_address"),
                             .jump = slice_column(instructions, "jump_address")};
    for (size_t i = 0; i < instructions->count; i++) {
        const struct cell *row = instructions->rows[i];
        const struct cell labels[] = {cell_at(row, number), cell_at(row, function)};

        key.size = 0;
        put_packed_cells(&key, labels, COUNT_OF(labels));

        const uint32_t id = names_add(&keys, buffer_span(&key));

        RESERVE(map->regions, map->capacity, keys.count);
        if (map->count < keys.count)
            map->regions[map->count++] =
                (struct code_region){.instructions.sheet = instructions->sheet};
        add_instruction(map, id, row);
    }
    names_free(&keys);
    buffer_free(&key);
}

void code_map_close(struct code_map *map)
{
    for (size_t i = 0; i < map->count; i++)
        free(map->regions[i].instructions.rows);
    free(map->regions);
    tally_free(&map->places);
}

struct pair code_find(const struct code_map *map, uint32_t region, struct cell address)
{
    if (address.kind != CELL_ADDRESS)
        return nowhere;

    const struct code_place place = {address.address, region};
    const uint32_t entry = names_find(&map->places.keys, KEY(place));
    const int64_t *found = entry == NO_ID ? NULL : tally_counts(&map->places, entry);

    return found ? (struct pair){(uint32_t)found[0], (uint32_t)found[1]} : nowhere;
}

/* A saved table has only the text. Its operand is 0x1a40, 1a40 or 1a40h. */
static struct cell address_in(struct span instruction)
{
    uint64_t address;

    lex_word(&instruction);
    for (struct span word; (word = lex_word(&instruction)).size;)
        if (word.size > 2 && (lex_address(&word, &address) || lex_hex(&word, &address)) &&
            (!word.size || span_is(word, "h")))
            return cell_address(address);
    return cell_empty();
}

struct pair code_jump_target(const struct code_map *map, struct pair instruction)
{
    const struct cell *row = map->regions[instruction.first].instructions.rows[instruction.second];
    const struct cell address =
        map->jump == NO_COLUMN ? address_in(cell_text_at(row, map->instruction)) : row[map->jump];
    const struct pair near = code_find(map, instruction.first, address);

    /* Where instructions have offsets instead of addresses, a jump means one in its own region. */
    return near.first != NO_ID || !row[map->address].kind ? near : code_find(map, NO_ID, address);
}
