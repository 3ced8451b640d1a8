/* A count that is too large for its field goes into several records, which every reader adds up. */
#include "gprof-flat/gmon/file.h"

#include "base/diag.h"
#include "io/files/atomic_file.h"
#include "io/output.h"

#include <errno.h>
#include <unistd.h>

/* More would take millions of records. */
#define MOST_CALLS ((int64_t)UINT32_MAX << 20)

static void store_number(char *bytes, uint64_t value, size_t size, struct machine machine)
{
    for (size_t i = 0; i < size; i++, value >>= 8)
        bytes[machine.is_big_endian ? size - 1 - i : i] = (char)value;
}

static void put_number(struct buffer *out, uint64_t value, size_t size, struct machine machine)
{
    store_number(buffer_reserve(out, size), value, size, machine);
    out->size += size;
}

/* Writes what the bins hold beyond `written` samples each. True if there are still more. */
static bool put_histogram(struct buffer *out, const struct gmon_recording *recording, uint32_t id,
                          int64_t written, struct machine machine)
{
    const struct histogram *histogram = &recording->histograms[id];
    const struct tally *bins = &recording->bins.samples;
    const size_t size = (size_t)histogram->bin_count * U16;
    bool has_more = false;

    put_char(out, TAG_HISTOGRAM);
    put_number(out, histogram->low, machine.word_size, machine);
    put_number(out, histogram->high, machine.word_size, machine);
    put_number(out, histogram->bin_count, U32, machine);
    put_number(out, recording->sampling.rate, U32, machine);
    put_bytes(out, recording->sampling.dimension, DIMENSION_SIZE);
    put_char(out, recording->sampling.letter);
    put_repeated(out, '\0', size);
    for (uint32_t i = 0; i < tally_size(bins); i++) {
        const struct pair key = tally_pair(bins, i);
        const int64_t rest = *tally_counts(bins, i) - written;

        if (key.first != id || key.second >= histogram->bin_count || rest <= 0)
            continue;
        store_number(out->data + out->size - size + (size_t)key.second * U16,
                     rest < UINT16_MAX ? (uint64_t)rest : UINT16_MAX, U16, machine);
        has_more |= rest > UINT16_MAX;
    }
    return has_more;
}

static void put_arc(struct buffer *out, const struct executable *executable, struct pair ends,
                    int64_t count)
{
    const struct machine machine = executable->machine;

    do {
        put_char(out, TAG_ARC);
        put_number(out, executable->symbols.items[ends.first].address, machine.word_size, machine);
        put_number(out, executable->symbols.items[ends.second].address, machine.word_size, machine);
        put_number(out, count < UINT32_MAX ? (uint64_t)count : UINT32_MAX, U32, machine);
    } while ((count -= UINT32_MAX) > 0);
}

static void put_recording(struct buffer *out, const struct gprof_graph *graph,
                          const struct executable *executable)
{
    const struct gmon_recording *recording = graph->recording;

    put_string(out, GNU_MAGIC);
    put_number(out, GNU_VERSION, U32, executable->machine);
    put_repeated(out, '\0', SPARE_BYTES);
    for (uint32_t id = 0; id < recording->histogram_count; id++)
        for (int64_t written = 0; put_histogram(out, recording, id, written, executable->machine);)
            written += UINT16_MAX;
    for (uint32_t caller = 0; caller < graph->function_count; caller++)
        for (const struct link *link = links_end(&graph->callees, caller);
             link > links_begin(&graph->callees, caller); link--)
            put_arc(out, executable, (struct pair){caller, link[-1].function}, link[-1].count);
}

static bool replace_file(const char *path, struct span bytes)
{
    const int descriptor = atomic_file_open(path);

    if (descriptor < 0)
        return false;

    const bool is_written = write_all(descriptor, bytes);

    return close(descriptor) == 0 && is_written && atomic_file_commit();
}

void gmon_write(const char *path, const struct gprof_graph *graph,
                const struct executable *executable)
{
    struct buffer bytes = {0};

    if (graph->recording->arcs.total > MOST_CALLS) {
        diag_error("%s: there are too many calls for its 32-bit counts", path);
        return;
    }
    put_recording(&bytes, graph, executable);
    if (!replace_file(path, buffer_span(&bytes)))
        diag_error("%s: %s", path, strerror(errno));
    atomic_file_discard();
    buffer_free(&bytes);
}
