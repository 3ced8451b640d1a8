#include "dmt-cat/report/picture.h"

#include "base/diag.h"
#include "dmt-cat/programs.h"
#include "io/atomic_file.h"
#include "io/output.h"
#include "io/temporary.h"
#include "table/cell.h"

#include <errno.h>
#include <unistd.h>

static bool is_followed(const struct trace *profile, size_t arc, int64_t threshold)
{
    const struct pair ends = profile->arc_ends.items[arc];

    return profile->arcs[arc].by_caller[PLAIN].calls && profile->costs[ends.first].inclusive > 0 &&
           100.0 * (double)profile->costs[ends.second].inclusive >=
               (double)threshold * (double)profile->costs[ends.first].inclusive;
}

/*
 * By method: whether the calls that are followed lead to it from (toplevel). The caller frees it.
 */
static bool *find_drawn(const struct trace *profile, int64_t threshold)
{
    bool *is_drawn = ecalloc(profile->method_count, sizeof *is_drawn);
    uint32_t *queue = ecalloc(profile->method_count, sizeof *queue);
    /* Each method's arcs as a chain, in which an arc is its number plus one. */
    size_t *first_arc = ecalloc(profile->method_count, sizeof *first_arc);
    size_t *next_arc = ecalloc(profile->arc_ends.count, sizeof *next_arc);

    for (size_t arc = 0; arc < profile->arc_ends.count; arc++) {
        next_arc[arc] = first_arc[profile->arc_ends.items[arc].first];
        first_arc[profile->arc_ends.items[arc].first] = arc + 1;
    }
    queue[0] = METHOD_TOPLEVEL;
    is_drawn[METHOD_TOPLEVEL] = true;
    for (size_t done = 0, count = 1; done < count; done++) {
        for (size_t link = first_arc[queue[done]]; link; link = next_arc[link - 1]) {
            const uint32_t callee = profile->arc_ends.items[link - 1].second;

            if (!is_drawn[callee] && is_followed(profile, link - 1, threshold)) {
                is_drawn[callee] = true;
                queue[count++] = callee;
            }
        }
    }
    free(queue);
    free(first_arc);
    free(next_arc);
    return is_drawn;
}

/* Two figures, and then the name and signature of each method. */
static void put_row(struct buffer *out, int64_t first, int64_t second, const struct method *method,
                    const struct method *callee)
{
    const struct cell cells[] = {
        cell_if_known(first),
        cell_if_known(second),
        cell_text(method->function),
        cell_text(method->name.signature),
        callee ? cell_text(callee->function) : cell_empty(),
        callee ? cell_text(callee->name.signature) : cell_empty(),
    };
    const size_t count = COUNT_OF(cells) - (callee ? 0 : 2);

    for (size_t i = 0; i < count; i++) {
        put_cell(out, &cells[i], ESCAPE_TSV);
        put_char(out, i + 1 < count ? '\t' : '\n');
    }
}

static void put_tables(struct buffer *out, const struct trace *profile, int64_t threshold)
{
    bool *is_drawn = find_drawn(profile, threshold);
    int64_t other = profile->unexplained;

    put_string(out, "self_us\tincl_us\tfunction\tsignature\n");
    for (size_t i = 0; i < profile->method_count; i++) {
        const struct method_cost *cost = &profile->costs[i];

        if (is_drawn[i])
            put_row(out, cost->self, cost->inclusive, &profile->methods[i], NULL);
        else if (cost->self > 0)
            other += cost->self;
    }
    if (other)
        put_row(out, other, UNKNOWN, &(struct method){.function = SPAN(OTHER_NAME)}, NULL);
    put_string(out, "\ncalls\tincl_us\tcaller\tcaller_signature\tcallee\tcallee_signature\n");
    for (size_t i = 0; i < profile->arc_ends.count; i++) {
        const struct pair ends = profile->arc_ends.items[i];
        const struct call_total *tally = &profile->arcs[i].by_caller[PLAIN];

        if (is_drawn[ends.first] && is_followed(profile, i, threshold))
            put_row(out, tally->calls, tally->time, &profile->methods[ends.first],
                    &profile->methods[ends.second]);
    }
    free(is_drawn);
}

/* A file to read `bytes` from, which the caller closes. */
static int file_of(struct span bytes)
{
    const int descriptor = temporary_file();

    temporary_write(descriptor, bytes);
    lseek(descriptor, 0, SEEK_SET);
    return descriptor;
}

static void save(const char *path, struct span bytes)
{
    const int descriptor = atomic_file_open(path);
    const bool is_written = descriptor >= 0 && write_all(descriptor, bytes);

    if (descriptor < 0 || close(descriptor) != 0 || !is_written || !atomic_file_commit()) {
        diag_error("%s: %s", path, strerror(errno));
        atomic_file_discard();
    }
}

static void render(struct span dot, const struct graph_options *options)
{
    const int input = file_of(dot);
    struct buffer dot_path = {0}, picture = {0};

    put_format(&dot_path, "%s.dot", options->path);
    if (options->keeps_dot)
        save(buffer_string(&dot_path), dot);
    if (run_program((const char *const[]){"dot", "-Tpng", NULL}, input, &picture))
        save(options->path, buffer_span(&picture));
    close(input);
    buffer_free(&dot_path);
    buffer_free(&picture);
}

void draw_graph(const struct trace *profile, const struct graph_options *options)
{
    struct buffer tables = {0}, dot = {0};

    put_tables(&tables, profile, options->threshold);

    const char *argv[] = {"prof-export", "--to=dot", "--min-share=0", NULL};
    const int input = file_of(buffer_span(&tables));

    if (run_sibling(argv, input, &dot))
        render(buffer_span(&dot), options);
    close(input);
    buffer_free(&tables);
    buffer_free(&dot);
}
