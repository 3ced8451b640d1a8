/* The tables below the listings. */
#include "asm-hot/perfasm/reader.h"

/* Rows that had no heading turn out to be of this table. */
static void settle_table(struct perfasm_reader *reader, enum table_name table)
{
    struct asm_profile *profile = &reader->profile;

    if (reader->section != IN_TABLE || reader->table != TABLE_COUNT)
        return;
    for (size_t i = profile->entry_count; i-- && profile->entries[i].table == TABLE_COUNT;)
        profile->entries[i].table = table;
    reader->table = table;
    input_loss(reader->in, reader->in->line, "the top of a table is missing");
}

void abandon_table(struct perfasm_reader *reader)
{
    const struct asm_profile *profile = &reader->profile;

    if (reader->table == TABLE_COUNT) {
        const struct label *last = &profile->entries[profile->entry_count - 1].label;
        const bool is_region =
            last->has_range || span_ends(asm_text(profile, last->title), " bytes)");

        settle_table(reader, is_region ? TABLE_REGIONS : TABLE_METHODS);
    }
    input_loss(reader->in, reader->in->line, "the end of a table is missing");
}

void open_table(struct perfasm_reader *reader, enum table_name table)
{
    if (table > TABLE_REGIONS && table < TABLE_COUNT)
        settle_table(reader, table - 1);
    close_section(reader);
    perfasm_advance(reader, KIND_TABLE, table > reader->table || table == TABLE_COUNT);
    begin_content(reader);
    reader->section = IN_TABLE;
    reader->table = table;
    reader->rank = table == TABLE_COUNT ? UNKNOWN : 0;
}

static void take_entry(struct perfasm_reader *reader, const struct paste_line *line)
{
    struct asm_profile *profile = &reader->profile;
    struct span text = reader->parsed.rest;
    const bool is_others = span_starts(text, "<...other");

    if (is_others)
        settle_table(reader, span_find(text, "regions") ? TABLE_REGIONS : TABLE_METHODS);
    else if (span_starts(text, "<totals>"))
        settle_table(reader, TABLE_SOURCES);

    struct table_entry *entry = asm_add_entry(profile, reader->table);

    keep_values(reader, line, OWNER_ENTRY, profile->entry_count - 1);
    if (is_others || span_starts(text, "<totals>")) {
        entry->type = is_others ? ENTRY_OTHERS : ENTRY_TOTALS;
        entry->label = (struct label){.title = asm_add_text(profile, text), .title_is_all = true};
        reader->section = is_others ? IN_TABLE : IN_NOTHING;
        if (!is_others && reader->table == TABLE_SOURCES)
            perfasm_end_report(reader);
    } else if (reader->table == TABLE_SOURCES) {
        entry->label.compiler = asm_add_text(profile, text);
    } else {
        entry->label = label_from_row(profile, text, reader->is_oldest_layout);
        entry->rank = reader->rank == UNKNOWN ? UNKNOWN : ++reader->rank;
        reader->is_oldest_layout |= entry->label.has_range;
    }
}

void perfasm_take_row(struct perfasm_reader *reader, const struct paste_line *line)
{
    if (reader->section != IN_TABLE && line->kind == KIND_ROW)
        open_table(reader, TABLE_COUNT);
    if (reader->section == IN_TABLE)
        take_entry(reader, line);
    else if (is_listing(reader->section))
        input_loss(reader->in, reader->in->line, "a line with a share but no address is left out");
}
