#include "asm-hot/profile.h"

void asm_open(struct asm_profile *profile, const char *origin)
{
    *profile = (struct asm_profile){.origin = origin};
    names_add(&profile->texts, SPAN(""));
}

void asm_close(struct asm_profile *profile)
{
    free(profile->lines);
    free(profile->regions);
    free(profile->entries);
    names_free(&profile->texts);
    arena_free(&profile->arena);
    buffer_free(&profile->scratch);
}

uint32_t asm_add_text(struct asm_profile *profile, struct span text)
{
    profile->scratch.size = 0;
    put_single_spaced(&profile->scratch, text);
    return profile->scratch.size ? names_add(&profile->texts, buffer_span(&profile->scratch)) : 0;
}

uint32_t asm_add_format(struct asm_profile *profile, const char *format, ...)
{
    va_list arguments;

    profile->scratch.size = 0;
    va_start(arguments, format);
    put_vformat(&profile->scratch, format, arguments);
    va_end(arguments);
    return names_add(&profile->texts, buffer_span(&profile->scratch));
}

bool asm_add_event(struct asm_profile *profile, struct span name, int64_t count)
{
    if (profile->event_count == LIMIT_EVENTS)
        return false;

    const uint32_t id = name.size ? asm_add_text(profile, name)
                                  : asm_add_format(profile, "event%zu", profile->event_count + 1);

    profile->events[profile->event_count++] = (struct asm_event){id, count};
    return true;
}

double *asm_new_shares(struct asm_profile *profile)
{
    const size_t size = (profile->event_count + 1) * sizeof(double);

    return memset(arena_allocate(&profile->arena, size), 0, size);
}

struct region *asm_add_region(struct asm_profile *profile)
{
    const int64_t previous = profile->region_count ? asm_last_region(profile)->number : 0;

    RESERVE(profile->regions, profile->region_capacity, profile->region_count + 1);
    profile->regions[profile->region_count++] = (struct region){
        .number = previous + (previous < INT64_MAX),
        .first = profile->line_count,
        .end = profile->line_count,
        .samples = UNKNOWN,
        .weight = 1,
    };
    return asm_last_region(profile);
}

struct table_entry *asm_add_entry(struct asm_profile *profile, enum table_name table)
{
    RESERVE(profile->entries, profile->entry_capacity, profile->entry_count + 1);
    profile->entries[profile->entry_count] = (struct table_entry){.table = table, .rank = UNKNOWN};
    return &profile->entries[profile->entry_count++];
}

static struct line *add_line(struct asm_profile *profile, enum line_type type, struct span comment)
{
    RESERVE(profile->lines, profile->line_capacity, profile->line_count + 1);
    profile->lines[profile->line_count] = (struct line){
        .type = type,
        .comment = comment.size ? names_add(&profile->texts, comment) : 0,
        .target = NO_LINE,
        .source_line = UNKNOWN,
    };
    asm_last_region(profile)->end = ++profile->line_count;
    return &profile->lines[profile->line_count - 1];
}

struct line *asm_add_instruction(struct asm_profile *profile, const struct instruction_text *text)
{
    struct line *line = add_line(profile, LINE_INSTRUCTION, text->comment);

    line->code = asm_add_text(profile, text->code);
    line->flow = instruction_flow(text);
    return line;
}

void asm_add_note(struct asm_profile *profile, enum line_type type, struct span text)
{
    add_line(profile, type, span_trim(text));
}

bool asm_has_table(const struct asm_profile *profile, enum table_name table)
{
    for (size_t i = 0; i < profile->entry_count; i++)
        if (profile->entries[i].table == table && profile->entries[i].type == ENTRY_NAMED)
            return true;
    return false;
}

void shares_add(const struct asm_profile *profile, double *sum, const double *shares, double weight)
{
    for (size_t i = 0; shares && i <= profile->event_count; i++)
        sum[i] += shares[i] * weight;
}

bool shares_exist(const struct asm_profile *profile, const double *shares)
{
    for (size_t i = 0; shares && i <= profile->event_count; i++)
        if (shares[i] > 0)
            return true;
    return false;
}

struct decimal share_rounded(double share, int decimals)
{
    double scaled = share * (1 + 1e-12);

    for (int i = 0; i < decimals; i++)
        scaled *= 10;
    /* No reader lets a share pass 100 by much, so sums stay far below 2^63. */
    return (struct decimal){(int64_t)(scaled + 0.5), decimals};
}

bool is_listing_notice(struct span remark)
{
    return span_starts(remark, "<no assembly is recorded") ||
           span_starts(remark, "<region is too big");
}
