/* perfasm's three tables, for input that has none. */
#include "asm-hot/resolve.h"

#include "collections/pairs.h"

/* Sums of equal counts may differ in their last bits. */
static int compare_entries(const void *first, const void *second)
{
    enum { DECIMALS = 7 };
    const struct table_entry *a = first, *b = second;
    const int order = decimal_compare(share_rounded(b->shares[0], DECIMALS),
                                      share_rounded(a->shares[0], DECIMALS));

    return order ? order : (a->rank > b->rank) - (a->rank < b->rank);
}

static void close_table(struct asm_profile *profile, enum table_name table, size_t first)
{
    double *totals = asm_new_shares(profile);

    qsort(&profile->entries[first], profile->entry_count - first, sizeof(struct table_entry),
          compare_entries);
    for (size_t i = first; i < profile->entry_count; i++)
        shares_add(profile, totals, profile->entries[i].shares, 1);

    struct table_entry *entry = asm_add_entry(profile, table);

    entry->type = ENTRY_TOTALS;
    entry->shares = totals;
    entry->label.title = asm_add_text(profile, SPAN("<totals>"));
    entry->label.title_is_all = true;
}

static void add_table(struct asm_profile *profile, enum table_name table, size_t region_count)
{
    const size_t first = profile->entry_count;
    struct pairs keys = {0};

    for (size_t i = 0; i < region_count; i++) {
        const struct label label = profile->entries[i].label;
        const uint32_t title = table == TABLE_METHODS ? label.title : 0;
        const size_t place = first + pairs_add(&keys, label.compiler, title);

        if (place == profile->entry_count) {
            struct table_entry *entry = asm_add_entry(profile, table);

            entry->label = (struct label){label.compiler, label.function, .title = title};
            entry->rank = (int64_t)i;
            entry->shares = asm_new_shares(profile);
        }
        shares_add(profile, profile->entries[place].shares, profile->entries[i].shares, 1);
    }
    pairs_free(&keys);
    close_table(profile, table, first);
}

void tables_complete(struct asm_profile *profile)
{
    const size_t region_count = profile->entry_count;

    if (region_count == 0)
        return;
    profile->has_whole_tables = true;
    close_table(profile, TABLE_REGIONS, 0);
    add_table(profile, TABLE_METHODS, region_count);
    add_table(profile, TABLE_SOURCES, region_count);
}
