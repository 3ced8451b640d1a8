#include "gmon.h"

#include "base/limits.h"
#include "fit.h"
#include "text/lex.h"

#include <inttypes.h>

enum { TAG_HISTOGRAM, TAG_ARC, TAG_BLOCKS };
enum { U16 = 2, U32 = 4, U64 = 8, SPARE_BYTES = 12 };
enum { GNU_VERSION = 1, BSD_VERSION = 0x00051879, OLD_BSD_RATE = 100, WIDEST_OLD_BIN = 32 };

struct gmon_reader {
    struct input *in;
    const struct executable *executable;
    struct machine machine;
    struct recording *recording;
    struct fit fit;
    struct pair *hits; /* bin and count, held until their histogram proves whole */
    size_t hit_count, hit_capacity;
};

/* The cursor must hold the bytes. */
static inline uint64_t take_number(struct span *cursor, size_t size, struct machine machine)
{
    const unsigned char *bytes = (const unsigned char *)lex_take(cursor, size).data;
    uint64_t value = 0;

    for (size_t i = 0; i < size; i++)
        value = value << 8 | bytes[machine.is_big_endian ? i : size - 1 - i];
    return value;
}

static uint64_t take_word(struct span *cursor, struct machine machine)
{
    return take_number(cursor, machine.word_size, machine);
}

static uint32_t take_u32(struct span *cursor, struct machine machine)
{
    return (uint32_t)take_number(cursor, U32, machine);
}

static bool is_old_header(struct span head, struct machine machine)
{
    const size_t header_size = 2 * machine.word_size + U32;

    if (head.size < header_size)
        return false;

    const uint64_t low = take_word(&head, machine), high = take_word(&head, machine);
    const uint64_t size = take_u32(&head, machine), bins = (size - header_size) / U16;

    return low < high && size > header_size && size % U16 == 0 && size >> 24 == 0 &&
           bins <= high - low && (high - low) / bins <= WIDEST_OLD_BIN;
}

static bool is_old_gmon(struct span head)
{
    static const struct machine machines[] = {{U32, false}, {U32, true}, {U64, false}, {U64, true}};

    for (size_t i = 0; i < COUNT_OF(machines); i++)
        if (is_old_header(head, machines[i]))
            return true;
    return false;
}

const struct format format_old_gmon = {"a gmon.out file", "gprof-flat", EVIDENCE_SHAPE,
                                       is_old_gmon};

/* Consumes the next `size` bytes, or says that they are missing. */
static bool read_bytes(struct gmon_reader *reader, size_t size, const char *what,
                       struct span *bytes)
{
    *bytes = span_take(input_peek(reader->in, size), size);
    input_skip(reader->in, bytes->size);
    if (bytes->size < size)
        input_error(reader->in, "the file is cut off in %s", what);
    return bytes->size == size;
}

static bool refuse_header(struct gmon_reader *reader)
{
    input_error(reader->in,
                "the header is damaged, or does not match %s, a %zu-bit %s-endian executable",
                reader->executable->path, reader->machine.word_size * 8,
                reader->machine.is_big_endian ? "big" : "little");
    return false;
}

static void collect_hits(struct gmon_reader *reader, struct span bins, uint32_t bin)
{
    for (; bins.size; bin++) {
        /* Nearly all bins are empty, so runs of them are passed over at once. */
        static const char empty_run[32];

        for (; bins.size > sizeof empty_run && !memcmp(bins.data, empty_run, sizeof empty_run);
             bin += sizeof empty_run / U16)
            lex_take(&bins, sizeof empty_run);

        const uint32_t count = (uint32_t)take_number(&bins, U16, reader->machine);

        if (count) {
            RESERVE(reader->hits, reader->hit_capacity, reader->hit_count + 1);
            reader->hits[reader->hit_count++] = (struct pair){bin, count};
        }
    }
}

static bool read_bins(struct gmon_reader *reader, const struct sampling *sampling,
                      struct histogram histogram)
{
    enum { BINS_AT_ONCE = 16384 };
    uint32_t id;

    if (histogram.low > histogram.high || sampling->rate == 0)
        return refuse_header(reader);
    reader->hit_count = 0;
    for (uint32_t bin = 0, count; bin < histogram.bin_count; bin += count) {
        struct span bins;

        count = histogram.bin_count - bin < BINS_AT_ONCE ? histogram.bin_count - bin : BINS_AT_ONCE;
        if (!read_bytes(reader, (size_t)count * U16, "a histogram, which claims more bins", &bins))
            return false;
        collect_hits(reader, bins, bin);
    }

    const char *obstacle = recording_add_histogram(reader->recording, sampling, histogram, &id);

    for (size_t i = 0; i < reader->hit_count && !obstacle; i++)
        if (!tally_add(&reader->recording->bins, id, reader->hits[i].first, reader->hits[i].second))
            obstacle = BEYOND_COUNT_LIMIT;
    if (obstacle)
        input_error(reader->in, "cannot add a histogram: %s", obstacle);
    return !obstacle;
}

static bool is_printable(const char *string)
{
    while (*string >= ' ' && *string <= '~')
        string++;
    return !*string;
}

static bool read_histogram(struct gmon_reader *reader)
{
    const struct machine machine = reader->machine;
    struct histogram histogram;
    struct sampling sampling = {0};
    struct span bytes;

    if (!read_bytes(reader, 2 * (machine.word_size + U32) + DIMENSION_SIZE + 1, "a histogram",
                    &bytes))
        return false;
    histogram.low = take_word(&bytes, machine);
    histogram.high = take_word(&bytes, machine);
    histogram.bin_count = take_u32(&bytes, machine);
    sampling.rate = take_u32(&bytes, machine);
    memcpy(sampling.dimension, bytes.data, DIMENSION_SIZE);
    sampling.letter = bytes.data[DIMENSION_SIZE];
    if (!sampling.dimension[0] || !is_printable(sampling.dimension) ||
        !is_printable((const char[]){sampling.letter, '\0'}))
        return refuse_header(reader);
    return read_bins(reader, &sampling, histogram);
}

/* mcount is never called from a mere label, so one is taken for part of the function before it. */
static uint32_t find_callee(const struct symbols *symbols, uint64_t address)
{
    const uint32_t id = symbols_find(symbols, address);

    return id == NO_ID ? NO_ID : symbols->items[id].function;
}

static bool read_arc(struct gmon_reader *reader, size_t count_size)
{
    const struct symbols *symbols = &reader->executable->symbols;
    const struct machine machine = reader->machine;
    struct span bytes;

    if (!read_bytes(reader, 2 * machine.word_size + count_size, "an arc", &bytes))
        return false;

    const uint64_t from = take_word(&bytes, machine), to = take_word(&bytes, machine);
    const uint64_t count = take_number(&bytes, count_size, machine);
    const uint32_t callee = find_callee(symbols, to);
    uint32_t caller = symbols_find(symbols, from);

    if (caller == NO_ID && symbols->rule == SYMBOLS_ALL)
        caller = (uint32_t)symbols->count;
    reader->recording->has_arcs = true;
    reader->fit.arcs++;
    if (callee == NO_ID || caller == NO_ID) {
        ++*(callee == NO_ID ? &reader->fit.lost_callees : &reader->fit.lost_callers);
        return true;
    }
    reader->fit.odd_callees += !can_enter_at(reader->executable, &symbols->items[callee], to);
    if (count <= INT64_MAX && tally_add(&reader->recording->arcs, caller, callee, (int64_t)count))
        return true;
    input_error(reader->in, BEYOND_COUNT_LIMIT);
    return false;
}

static bool skip_blocks(struct gmon_reader *reader)
{
    struct span bytes;
    bool is_whole = read_bytes(reader, U32, "basic-block counts", &bytes);

    input_note(reader->in, 0, "its basic-block counts are not used");
    for (uint32_t left = is_whole ? take_u32(&bytes, reader->machine) : 0; left && is_whole; left--)
        is_whole = read_bytes(reader, 2 * reader->machine.word_size, "basic-block counts", &bytes);
    return is_whole;
}

static bool read_record(struct gmon_reader *reader)
{
    const struct span ahead = input_peek(reader->in, 1);

    if (ahead.size == 0)
        return false;

    const unsigned char tag = (unsigned char)ahead.data[0];

    if (tag > TAG_BLOCKS) {
        input_error(reader->in, "no record has the tag %u; the file is damaged from here", tag);
        return false;
    }
    input_skip(reader->in, 1);
    if (tag == TAG_ARC)
        return read_arc(reader, U32);
    return tag == TAG_HISTOGRAM ? read_histogram(reader) : skip_blocks(reader);
}

static void read_gnu(struct gmon_reader *reader)
{
    struct span bytes;

    if (!read_bytes(reader, strlen("gmon") + U32 + SPARE_BYTES, "its header", &bytes))
        return;
    lex_take(&bytes, strlen("gmon"));
    if (take_u32(&bytes, reader->machine) > GNU_VERSION)
        refuse_header(reader);
    else
        while (read_record(reader))
            continue;
}

static bool read_bsd_histogram(struct gmon_reader *reader)
{
    const struct machine machine = reader->machine;
    const bool is_old = reader->in->format == &format_old_gmon;
    const size_t header_size = 2 * machine.word_size + U32 + (is_old ? 0 : 2 * U32 + SPARE_BYTES);
    struct sampling sampling = {OLD_BSD_RATE, "seconds", 's'};
    struct histogram histogram;
    struct span bytes;

    if (!read_bytes(reader, header_size, "its header", &bytes))
        return false;
    if (is_old && !is_old_header(bytes, machine))
        return refuse_header(reader);
    histogram.low = take_word(&bytes, machine);
    histogram.high = take_word(&bytes, machine);

    const uint32_t size = take_u32(&bytes, machine);

    if (is_old)
        input_note(reader->in, 0, "this old form gives no sampling rate; 100 a second is assumed");
    else if (take_u32(&bytes, machine) == BSD_VERSION && size >= header_size)
        sampling.rate = take_u32(&bytes, machine);
    else
        return refuse_header(reader);
    histogram.bin_count = (uint32_t)(size - header_size) / U16;
    return read_bins(reader, &sampling, histogram);
}

bool gmon_read(struct input *in, const struct executable *executable, struct recording *recording)
{
    struct gmon_reader reader = {
        .in = in, .executable = executable, .machine = executable->machine, .recording = recording};

    if (span_starts(input_peek(in, strlen("gmon")), "gmon"))
        read_gnu(&reader);
    else if (read_bsd_histogram(&reader))
        while (input_peek(in, 1).size && read_arc(&reader, reader.machine.word_size))
            continue;
    free(reader.hits);
    if (recording->histogram_count || recording->has_arcs)
        return check_fit(in, executable, recording, &reader.fit);
    if (!in->has_errors)
        input_error(in, "the file is cut off: it holds neither a histogram nor arcs");
    return false;
}
