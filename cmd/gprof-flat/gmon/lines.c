#include "gprof-flat/gmon/lines.h"

#include "base/diag.h"
#include "gprof-flat/gmon/source_map.h"

static void add_samples(struct line_samples *lines, uint32_t function, struct source_place place,
                        double samples)
{
    struct buffer path = {0};

    put_format(&path, "%s%s%s", place.folder, place.folder[0] ? "/" : "",
               place.file ? place.file : "");

    const struct line_key key = {function, names_add(&lines->files, buffer_span(&path)),
                                 place.line};
    const uint32_t entry = tally_entry(&lines->samples, KEY(key));

    *tally_shares(&lines->samples, entry) += samples;
    buffer_free(&path);
}

/* The lines that meet in a bin share it by their bytes. */
static void share_credit(struct line_samples *lines, const struct source_map *sources,
                         const struct credit *credit)
{
    const double bytes = (double)(credit->high - credit->low);

    if (credit->low == credit->high)
        add_samples(lines, credit->function, (struct source_place){.folder = ""}, credit->samples);
    for (uint64_t address = credit->low, end; address < credit->high; address = end) {
        const struct source_place place = source_map_find(sources, address);

        end = place.end > address && place.end < credit->high ? place.end : credit->high;
        add_samples(lines, credit->function, place,
                    credit->samples * (double)(end - address) / bytes);
    }
}

void lines_count(struct line_samples *lines, const struct gprof_graph *graph,
                 const struct executable *executable, struct span source)
{
    struct source_map sources;

    *lines = (struct line_samples){.samples.width = 1};
    if (!graph->recording->histogram_count) {
        diag_error("%s: it holds only calls, and lines need samples; link the program with -pg",
                   source.data);
        return;
    }
    source_map_open(&sources, executable);
    if (!sources.ranges.count)
        diag_error("%s: it has no source lines; build it with -g -pg, or give its separate debug "
                   "file in its place",
                   executable->path);
    for (size_t i = 0; i < graph->credit_count && sources.ranges.count; i++)
        share_credit(lines, &sources, &graph->credits[i]);
    source_map_close(&sources);
}

void lines_free(struct line_samples *lines)
{
    tally_free(&lines->samples);
    names_free(&lines->files);
}
