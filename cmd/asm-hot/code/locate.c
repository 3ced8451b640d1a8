/*
 * From the addresses at which a program ran to those that its file has.
 *
 * A recorded mapping gives a site's place at once. Else its symbol does: code is loaded at a whole
 * number of pages from its address in the file, so the last twelve bits stay the same. A site with
 * neither was moved as far as its nearest neighbour.
 */
#include "asm-hot/code/code.h"

#include "text/demangle.h"
#include "text/shorten.h"

enum { PAGE_MASK = 0xfff };

/* The object's symbols by a name that perf, Callgrind and objdump agree on. */
struct symbol_index {
    const struct object *object;
    const struct asm_profile *profile;
    struct names stems;
    size_t *first, first_capacity; /* by stem */
    size_t *next;                  /* by symbol; NO_LINE ends the list */
    struct buffer demangled, stem;
};

enum verdict { SAYS_NOTHING, FITS, CONTRADICTS };

static struct span stem_of(struct symbol_index *index, struct span name)
{
    const char *version = span_find_byte(name, '@');

    if (version && !span_ends(name, "@plt"))
        name = span_between(name.data, version);
    index->demangled.size = index->stem.size = 0;
    put_demangled(&index->demangled, name);
    put_short_name(&index->stem, buffer_span(&index->demangled));
    return buffer_span(&index->stem);
}

static struct symbol_index index_open(const struct object *object,
                                      const struct asm_profile *profile)
{
    struct symbol_index index = {object, profile,
                                 .next = ecalloc(object->symbols.count, sizeof(size_t))};

    for (size_t i = 0; i < object->symbols.count; i++) {
        const size_t known = index.stems.count;
        const uint32_t id =
            names_add(&index.stems, stem_of(&index, span_of(object->symbols.items[i].name)));

        RESERVE(index.first, index.first_capacity, known + 1);
        index.next[i] = id == known ? NO_LINE : index.first[id];
        index.first[id] = i;
    }
    return index;
}

static void index_close(struct symbol_index *index)
{
    names_free(&index->stems);
    free(index->first);
    free(index->next);
    buffer_free(&index->demangled);
    buffer_free(&index->stem);
}

static bool find_by_mapping(const struct object *object, const struct sample_site *site,
                            uint64_t *place)
{
    for (size_t i = 0; i < object->elf.segment_count && site->file_offset != NO_OFFSET; i++) {
        const struct segment *segment = &object->elf.segments[i];

        if (site->file_offset - segment->file_offset < segment->size) {
            *place = site->file_offset - segment->file_offset + segment->address;
            return true;
        }
    }
    return false;
}

/* How many places in the symbol the site could be, at most 2; `place` is the first. */
static int count_places(const struct symbol *symbol, const struct sample_site *site,
                        uint64_t *place)
{
    if (site->symbol_offset != NO_OFFSET) {
        *place = symbol->address + site->symbol_offset;
        return ((*place ^ site->address) & PAGE_MASK) == 0;
    }
    *place = symbol->address + ((site->address - symbol->address) & PAGE_MASK);
    return symbol_covers(symbol, *place) + symbol_covers(symbol, *place + PAGE_MASK + 1);
}

static enum verdict find_by_symbol(struct symbol_index *index, const struct sample_site *site,
                                   uint64_t *place)
{
    const uint32_t stem =
        names_find(&index->stems, stem_of(index, asm_text(index->profile, site->symbol)));
    int count = 0;

    if (stem == NO_ID || !site->symbol || !index->first)
        return SAYS_NOTHING;
    for (size_t i = index->first[stem]; i != NO_LINE; i = index->next[i]) {
        const struct symbol *symbol = &index->object->symbols.items[i];
        uint64_t candidate;
        const int places = count_places(symbol, site, &candidate);

        if (places && symbol_covers(symbol, site->address)) {
            *place = site->address;
            return FITS;
        }
        /* Aliases and the dynamic table repeat a symbol. */
        if (places && !(places == 1 && count == 1 && candidate == *place)) {
            count += places;
            *place = candidate;
        }
    }
    if (count == 0)
        return CONTRADICTS;
    return count == 1 ? FITS : SAYS_NOTHING;
}

double object_fit(const struct object *object, const struct asm_profile *profile,
                  const struct sample_site *sites, size_t count)
{
    struct symbol_index index = index_open(object, profile);
    double fitting = 0, total = 0;

    for (size_t i = 0; i < count; i++) {
        uint64_t place = 0;
        const bool is_bare = !sites[i].symbol && object_symbol_at(object, sites[i].address);

        total += sites[i].counts[0];
        if (is_bare || find_by_symbol(&index, &sites[i], &place) == FITS)
            fitting += sites[i].counts[0];
    }
    index_close(&index);
    return total > 0 ? fitting / total : 0;
}

/* What is known of each site before any is changed. */
struct placement_guess {
    uint64_t place;
    bool is_found;
};

/* Returns false if more sites contradict the object than confirm it. */
static bool find_directly(const struct object *object, const struct asm_profile *profile,
                          const struct sample_site *sites, size_t count,
                          struct placement_guess *guesses)
{
    struct symbol_index index = index_open(object, profile);
    double balance = 0;

    for (size_t i = 0; i < count; i++) {
        const enum verdict verdict = find_by_symbol(&index, &sites[i], &guesses[i].place);

        guesses[i].is_found =
            find_by_mapping(object, &sites[i], &guesses[i].place) || verdict == FITS;
        balance += (sites[i].counts[0] + 1) * ((verdict == FITS) - (verdict == CONTRADICTS));
    }
    index_close(&index);
    return balance >= 0;
}

static bool holds_code_at(const struct object *object, uint64_t place)
{
    for (size_t i = 0; i < object->elf.segment_count; i++)
        if (place - object->elf.segments[i].address < object->elf.segments[i].size)
            return true;
    return object_symbol_at(object, place) != NULL;
}

/* Each process has its own shift. One that is another's leads outside the object. */
static void find_by_neighbours(const struct object *object, const struct sample_site *sites,
                               size_t count, struct placement_guess *guesses)
{
    uint64_t shift = 0;

    for (size_t i = count; i--;)
        shift = guesses[i].is_found ? sites[i].address - guesses[i].place : shift;
    for (size_t i = 0; i < 2 * count; i++) {
        const size_t at = i < count ? i : 2 * count - 1 - i;

        if (!guesses[at].is_found && holds_code_at(object, sites[at].address - shift))
            guesses[at] = (struct placement_guess){sites[at].address - shift, true};
        shift = guesses[at].is_found ? sites[at].address - guesses[at].place : shift;
    }
}

/* The samples' name stands, because perf may have had better symbols. */
static void name_site(const struct object *object, struct asm_profile *profile,
                      struct sample_site *site, struct buffer *scratch)
{
    const struct symbol *symbol = object_symbol_at(object, site->place);
    const struct span recorded = asm_text(profile, site->symbol);

    if (!site->path)
        site->label.compiler = asm_add_text(profile, span_of(object->own_name));
    if (symbol &&
        (!site->symbol || span_is(recorded, "[unknown]") || span_is(recorded, UNKNOWN_NAME))) {
        scratch->size = 0;
        put_demangled(scratch, span_of(symbol->name));
        site->label.function = site->label.title = asm_add_text(profile, buffer_span(scratch));
    }
}

bool locate_sites(const struct object *object, struct asm_profile *profile,
                  struct sample_site *sites, size_t count)
{
    struct placement_guess *guesses = ecalloc(count, sizeof *guesses);
    const bool is_same_file = find_directly(object, profile, sites, count, guesses);
    struct buffer scratch = {0};

    find_by_neighbours(object, sites, count, guesses);
    for (size_t i = 0; i < count && is_same_file; i++) {
        if (guesses[i].is_found) {
            sites[i].place = guesses[i].place;
            sites[i].is_located = true;
            name_site(object, profile, &sites[i], &scratch);
        }
    }
    buffer_free(&scratch);
    free(guesses);
    return is_same_file;
}
