/* The reader of perfasm reports: reader.c has reports and listings, the others heads and tables. */
#ifndef ASM_HOT_PERFASM_READER_H
#define ASM_HOT_PERFASM_READER_H

#include "asm-hot/perfasm/event_columns.h"

enum perfasm_section { IN_NOTHING, IN_TITLE, IN_LISTING, IN_FRAGMENT, IN_TABLE };

struct perfasm_reader {
    struct input *in;
    const struct asm_request *request;
    struct perfasm_line parsed;
    struct buffer benchmark, parameters; /* the latest, which several reports may share */
    bool has_report;

    struct asm_profile profile;
    struct event_columns columns;
    bool has_begun, is_wanted, is_oldest_layout;
    enum perfasm_line_kind stage; /* how far the report has got */
    enum perfasm_section section;
    enum table_name table; /* TABLE_COUNT if its heading is missing */
    int64_t rank;
    struct buffer title;
    uint64_t last_address;
    bool is_interrupted; /* other text came after the last instruction */
};

static inline bool is_listing(enum perfasm_section section)
{
    return section == IN_LISTING || section == IN_FRAGMENT;
}

/* A report counts from its first listing or table. */
void begin_content(struct perfasm_reader *reader);
void close_section(struct perfasm_reader *reader);
void perfasm_end_report(struct perfasm_reader *reader);

/* A part that comes before the last one, or again, is the next report's. */
void perfasm_advance(struct perfasm_reader *reader, enum perfasm_line_kind stage, bool may_repeat);

/* Keeps the values of the line just parsed, as columns_add does. */
void keep_values(struct perfasm_reader *reader, const struct paste_line *line, enum owner owner,
                 size_t index);

/* head.c */
void perfasm_take_head(struct perfasm_reader *reader, enum perfasm_line_kind kind);

/* table.c. TABLE_COUNT opens a table whose heading is missing. */
void open_table(struct perfasm_reader *reader, enum table_name table);
void perfasm_take_row(struct perfasm_reader *reader, const struct paste_line *line);
void abandon_table(struct perfasm_reader *reader);

/* label.c: "C2, level 4, a.B::m, version 569 (855 bytes)", or "[0xFIRST:0xLAST] in a.B::m". */
struct label label_from_title(struct asm_profile *profile, struct span text);

/* The same with blanks after the compiler. Rows of the oldest layout have no compiler in front. */
struct label label_from_row(struct asm_profile *profile, struct span text, bool is_oldest_layout);

#endif
