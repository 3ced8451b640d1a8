#include "asm-hot/perfasm/event_columns.h"

/* The values of one line. */
struct column_reading {
    enum owner owner;
    size_t index;
    size_t first, count;
    size_t blanks_after;
    uint64_t line;
    bool is_spaced, is_indented, is_unplaced;
};

void columns_add(struct event_columns *columns, const struct perfasm_line *parsed, size_t indent,
                 uint64_t line, enum owner owner, size_t index)
{
    if (parsed->value_count == 0)
        return;
    RESERVE(columns->readings, columns->reading_capacity, columns->reading_count + 1);
    RESERVE(columns->values, columns->value_capacity, columns->value_count + parsed->value_count);
    columns->readings[columns->reading_count++] = (struct column_reading){
        .owner = owner,
        .index = index,
        .first = columns->value_count,
        .count = parsed->value_count,
        .blanks_after = parsed->blanks_after,
        .line = line,
        .is_spaced = parsed->is_spaced,
        .is_indented = indent != 0,
        .is_unplaced = parsed->is_unplaced,
    };
    for (size_t i = 0; i < parsed->value_count; i++)
        columns->values[columns->value_count++] =
            (struct value){parsed->values[i].amount, parsed->values[i].column + indent};
}

void columns_free(struct event_columns *columns)
{
    free(columns->readings);
    free(columns->values);
    *columns = (struct event_columns){0};
}

static double **shares_of(const struct asm_profile *profile, const struct column_reading *reading)
{
    if (reading->owner == OWNER_LINE)
        return &profile->lines[reading->index].shares;
    if (reading->owner == OWNER_REGION)
        return &profile->regions[reading->index].total;
    return &profile->entries[reading->index].shares;
}

static void add_unnamed_events(const struct event_columns *columns, struct asm_profile *profile,
                               struct input *in)
{
    const size_t named = profile->event_count;
    size_t count = 1;

    for (size_t i = 0; i < columns->reading_count; i++)
        if (columns->readings[i].count > count)
            count = columns->readings[i].count;
    while (profile->event_count < count)
        asm_add_event(profile, SPAN(""), UNKNOWN);
    if (count > named)
        input_note(in, 0, "no Column lines name the events, so they are numbered");
}

/* A full line, its blanks intact, shows where each event's cell ends. */
static bool is_ruler(const struct asm_profile *profile, const struct column_reading *reading)
{
    return reading->count == profile->event_count && reading->is_spaced && reading->is_indented;
}

static bool place_by_ruler(const struct event_columns *columns, const struct column_reading *ruler,
                           const struct column_reading *reading, double *shares)
{
    const struct value *marks = &columns->values[ruler->first];
    const struct value *values = &columns->values[reading->first];
    const size_t end = values[reading->count - 1].column;
    size_t placed = 0;

    /* Blank cells to the right must be there too; a row with no text after it has lost them. */
    if (!reading->is_indented ||
        (reading->blanks_after && end + reading->blanks_after <= marks[ruler->count - 1].column))
        return false;
    for (size_t event = 0; event < ruler->count && placed < reading->count; event++)
        if (marks[event].column == values[placed].column)
            shares[event] = values[placed++].amount;
    if (placed < reading->count)
        memset(shares, 0, ruler->count * sizeof *shares);
    return placed == reading->count;
}

static void place(const struct event_columns *columns, const struct column_reading *ruler,
                  const struct column_reading *reading, struct asm_profile *profile)
{
    double *shares = *shares_of(profile, reading) = asm_new_shares(profile);
    const bool is_full = reading->count == profile->event_count && !reading->is_unplaced;

    if (!is_full && !reading->is_unplaced && ruler &&
        place_by_ruler(columns, ruler, reading, shares))
        return;
    for (size_t i = 0; i < reading->count; i++)
        shares[is_full ? i : profile->event_count] += columns->values[reading->first + i].amount;
}

/*
 * Regions are listed, and tables sorted, by the first event. So a lone value is that event's in a
 * region's total, and above a row that has one.
 */
static void place_by_order(const struct event_columns *columns, const struct asm_profile *profile)
{
    bool has_first_below[TABLE_COUNT + 1] = {false};

    for (size_t i = columns->reading_count; i--;) {
        const struct column_reading *reading = &columns->readings[i];
        const struct table_entry *entry =
            reading->owner == OWNER_ENTRY ? &profile->entries[reading->index] : NULL;
        double *shares = *shares_of(profile, reading), *lone = &shares[profile->event_count];

        if (reading->owner == OWNER_LINE || (entry && entry->type != ENTRY_NAMED))
            continue;
        if (*lone > 0 && reading->count == 1 && !reading->is_unplaced &&
            (!entry || has_first_below[entry->table])) {
            shares[0] = *lone;
            *lone = 0;
        }
        if (entry && shares[0] > 0)
            has_first_below[entry->table] = true;
    }
}

/* What an excerpt shows of an event: its listings, its regions or one of its tables. */
static double shown_total(const struct event_columns *columns, const struct asm_profile *profile,
                          size_t event)
{
    double sums[OWNER_ENTRY + TABLE_COUNT + 1] = {0}, most = 0;

    for (size_t i = 0; i < columns->reading_count; i++) {
        const struct column_reading *reading = &columns->readings[i];
        double *sum =
            &sums[reading->owner +
                  (reading->owner == OWNER_ENTRY ? profile->entries[reading->index].table : 0)];

        *sum += (*shares_of(profile, reading))[event];
        most = *sum > most ? *sum : most;
    }
    return most;
}

static double event_total(const struct event_columns *columns, const struct asm_profile *profile,
                          enum unit unit, size_t event, struct input *in)
{
    if (unit == UNIT_COUNT && profile->events[event].count != UNKNOWN)
        return (double)profile->events[event].count;
    for (size_t i = 0; i < profile->entry_count; i++)
        if (profile->entries[i].type == ENTRY_TOTALS)
            return share_at(profile->entries[i].shares, event);
    input_loss(in, 0, "the counts lack their total, so the shares are of what is shown");
    return shown_total(columns, profile, event);
}

static bool convert_to_shares(const struct event_columns *columns, struct asm_profile *profile,
                              enum unit unit, struct input *in)
{
    for (size_t event = 0; event <= profile->event_count; event++) {
        const double total =
            event < profile->event_count ? event_total(columns, profile, unit, event, in) : 0;

        for (size_t i = 0; i < columns->reading_count; i++) {
            double *amount = &(*shares_of(profile, &columns->readings[i]))[event];

            if (*amount > total * 2)
                return false;
            if (*amount > 0)
                *amount *= 100 / total;
        }
    }
    profile->is_computed = true;
    return true;
}

bool columns_place(const struct event_columns *columns, struct asm_profile *profile, enum unit unit,
                   struct input *in)
{
    const struct column_reading *ruler = NULL;

    add_unnamed_events(columns, profile, in);
    for (size_t i = 0; i < columns->reading_count && !ruler; i++)
        ruler = is_ruler(profile, &columns->readings[i]) ? &columns->readings[i] : NULL;
    for (size_t i = 0; i < columns->reading_count; i++) {
        ruler = is_ruler(profile, &columns->readings[i]) ? &columns->readings[i] : ruler;
        place(columns, ruler, &columns->readings[i], profile);
    }
    place_by_order(columns, profile);
    if (unit != UNIT_PERCENT && !convert_to_shares(columns, profile, unit, in)) {
        input_error(in, "the report's counts cannot be turned into shares: its totals or its "
                        "columns are lost");
        return false;
    }
    for (size_t i = 0; i < columns->reading_count; i++)
        if ((*shares_of(profile, &columns->readings[i]))[profile->event_count] > 0)
            input_loss(in, columns->readings[i].line,
                       "a value has lost its column, and is given as unplaced_pct");
    return true;
}
