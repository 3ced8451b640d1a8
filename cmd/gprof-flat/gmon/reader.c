#include "gprof-flat/gmon/file.h"

#include "base/limits.h"
#include "text/lex.h"

#include <inttypes.h>

enum { BSD_VERSION = 0x00051879, OLD_BSD_RATE = 100, WIDEST_OLD_BIN = 32 };

struct callee {
    uint64_t address;
    uint32_t function;
    bool is_odd, is_set;
};

struct gmon_reader {
    struct input *in;
    const struct executable *executable;
    struct machine machine;
    struct gmon_recording *recording;
    struct executable_fit fit;
    struct pair *hits; /* bin and count, held until their histogram proves whole */
    size_t hit_count, hit_capacity;
    struct callee *callees; /* a cache, by a hash of the address */
    size_t callee_mask;
    uint32_t last_caller;
};

/* For these three, the cursor must hold the bytes. */
static inline uint32_t take_u32(struct span *cursor, struct machine machine)
{
    uint32_t value;

    memcpy(&value, lex_take(cursor, sizeof value).data, sizeof value);
    return machine.is_big_endian ? be32toh(value) : le32toh(value);
}

static uint16_t take_u16(struct span *cursor, struct machine machine)
{
    uint16_t value;

    memcpy(&value, lex_take(cursor, sizeof value).data, sizeof value);
    return machine.is_big_endian ? be16toh(value) : le16toh(value);
}

static inline uint64_t take_word(struct span *cursor, struct machine machine)
{
    const uint64_t first = take_u32(cursor, machine);

    if (machine.word_size == U32)
        return first;

    const uint64_t second = take_u32(cursor, machine);

    return machine.is_big_endian ? first << 32 | second : second << 32 | first;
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
    static const struct machine machines[] = {{4, false}, {4, true}, {8, false}, {8, true}};

    for (size_t i = 0; i < COUNT_OF(machines); i++)
        if (is_old_header(head, machines[i]))
            return true;
    return false;
}

const struct format format_old_gmon = {"a gmon.out file", "gprof-flat", EVIDENCE_SHAPE, is_old_gmon,
                                       NULL};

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

        const uint32_t count = take_u16(&bins, reader->machine);

        if (count) {
            RESERVE(reader->hits, reader->hit_capacity, reader->hit_count + 1);
            reader->hits[reader->hit_count++] = (struct pair){bin, count};
        }
    }
}

static bool read_bins(struct gmon_reader *reader, const struct sample_unit *sampling,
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
        if (!bins_add(&reader->recording->bins, id, reader->hits[i].first, reader->hits[i].second))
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
    struct sample_unit sampling = {0};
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

/* A function has one place that calls mcount, so each is looked up only once. */
static const struct callee *find_callee(struct gmon_reader *reader, uint64_t address)
{
    const struct symbols *symbols = &reader->executable->symbols;
    struct callee *callee =
        &reader->callees[(address * FIBONACCI_HASH >> 32) & reader->callee_mask];

    if (!callee->is_set || callee->address != address) {
        const uint32_t id = symbols_find(symbols, address);

        /* A mere label is taken for part of the function before it. */
        *callee =
            (struct callee){address, id == NO_ID ? NO_ID : symbols->items[id].link, .is_set = true};
        callee->is_odd =
            callee->function != NO_ID &&
            !can_enter_at(reader->executable, &symbols->items[callee->function], address);
    }
    return callee;
}

/* Arcs come in the order of their callers. */
static uint32_t find_caller(struct gmon_reader *reader, uint64_t address)
{
    const struct symbols *symbols = &reader->executable->symbols;

    if (!symbol_covers(&symbols->items[reader->last_caller], address))
        reader->last_caller = symbols_floor(symbols, address);
    if (symbol_covers(&symbols->items[reader->last_caller], address))
        return reader->last_caller;
    return reader->executable->rule == SYMBOLS_ALL ? (uint32_t)symbols->count : NO_ID;
}

static bool read_arc(struct gmon_reader *reader, size_t count_size)
{
    const struct machine machine = reader->machine;
    struct span bytes;

    if (!read_bytes(reader, 2 * machine.word_size + count_size, "an arc", &bytes))
        return false;

    const uint64_t from = take_word(&bytes, machine), to = take_word(&bytes, machine);
    const uint64_t count =
        count_size == U32 ? take_u32(&bytes, machine) : take_word(&bytes, machine);
    const struct callee *callee = find_callee(reader, to);
    const uint32_t caller = find_caller(reader, from);

    reader->recording->has_arcs = true;
    reader->fit.arcs++;
    if (callee->function == NO_ID || caller == NO_ID) {
        ++*(callee->function == NO_ID ? &reader->fit.lost_callees : &reader->fit.lost_callers);
        return true;
    }
    reader->fit.odd_callees += callee->is_odd;
    if (count <= INT64_MAX &&
        arcs_add(&reader->recording->arcs, (struct pair){caller, callee->function}, (int64_t)count))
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

    if (!read_bytes(reader, strlen(GNU_MAGIC) + U32 + SPARE_BYTES, "its header", &bytes))
        return;
    lex_take(&bytes, strlen(GNU_MAGIC));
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
    struct sample_unit sampling = {OLD_BSD_RATE, "seconds", 's'};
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

bool gmon_read(struct input *in, const struct executable *executable,
               struct gmon_recording *recording)
{
    struct gmon_reader reader = {
        .in = in, .executable = executable, .machine = executable->machine, .recording = recording};

    while (reader.callee_mask < 2 * executable->symbols.count)
        reader.callee_mask = 2 * reader.callee_mask + 1;
    reader.callees = ecalloc(reader.callee_mask + 1, sizeof *reader.callees);
    if (span_starts(input_peek(in, strlen(GNU_MAGIC)), GNU_MAGIC))
        read_gnu(&reader);
    else if (read_bsd_histogram(&reader))
        while (input_peek(in, 1).size && read_arc(&reader, reader.machine.word_size))
            continue;
    free(reader.hits);
    free(reader.callees);
    if (recording->histogram_count || recording->has_arcs)
        return check_fit(in, executable, recording, &reader.fit);
    if (!in->has_errors)
        input_error(in, "the file is cut off: it holds neither a histogram nor arcs");
    return false;
}
