/* Trace Event JSON, for Perfetto: each call is a complete event. It streams, and needs no model. */
#include "prof-export/writers.h"

#include "base/diag.h"
#include "io/output.h"
#include "text/escape.h"

struct timeline {
    struct row_sink sink;
    struct names processes; /* a source each */
    struct names threads;   /* a process and its tid, or else its thread's name */
    struct buffer key;
    bool has_table, has_begun;
    int duration, start, function, tid, thread, source;
};

static void open_event(struct timeline *timeline, const char *phase, size_t pid,
                       const struct cell *tid)
{
    struct buffer *out = output();
    const struct cell process = cell_count((int64_t)pid);

    put_string(out, timeline->has_begun ? ",\n" : "{\"traceEvents\":[\n");
    timeline->has_begun = true;
    put_string(out, phase);
    put_cell(out, &process, ESCAPE_JSON);
    put_string(out, ",\"tid\":");
    put_cell(out, tid, ESCAPE_JSON);
}

static void put_name_event(struct timeline *timeline, const char *kind, size_t pid,
                           const struct cell *tid, struct span name)
{
    open_event(timeline, "{\"ph\":\"M\",\"pid\":", pid, tid);
    put_json_string(output(), ",\"name\":", span_of(kind));
    put_json_string(output(), ",\"args\":{\"name\":", name);
    put_string(output(), "}}");
}

/* Names the row's process and thread when they first come. Returns the process's number. */
static size_t introduce(struct timeline *timeline, const struct cell *cells, struct cell *tid)
{
    const size_t processes = timeline->processes.count, threads = timeline->threads.count;
    const uint32_t process = names_add(&timeline->processes, cell_text_at(cells, timeline->source));
    const bool has_tid = timeline->tid != NO_COLUMN && cells[timeline->tid].kind == CELL_NUMBER;
    const struct span name = cell_text_at(cells, timeline->thread);

    buffer_set(&timeline->key, KEY(process));
    if (has_tid)
        put_packed_cells(&timeline->key, &cells[timeline->tid], 1);
    else
        put_span(&timeline->key, name);

    const uint32_t thread = names_add(&timeline->threads, buffer_span(&timeline->key));

    *tid = has_tid ? cells[timeline->tid] : cell_count(thread + 1LL);
    if (process == processes)
        put_name_event(timeline, "process_name", process + 1U, tid,
                       timeline->processes.items[process]);
    if (thread == threads)
        put_name_event(timeline, "thread_name", process + 1U, tid, name);
    return process + 1U;
}

static bool begin(struct row_sink *sink, const struct source *source, const struct header *header)
{
    struct timeline *timeline = (struct timeline *)sink;
    const bool fits = header_has(header, "incl_us start_us function");

    (void)source;
    timeline->duration = header_column(header, "incl_us");
    timeline->start = header_column(header, "start_us");
    timeline->function = header_column(header, "function");
    timeline->tid = header_column(header, "tid");
    timeline->thread = header_column(header, "thread");
    timeline->source = header_column(header, "source");
    timeline->has_table |= fits;
    return fits;
}

static void add(struct row_sink *sink, const struct cell *cells, const struct cell *unrenamed)
{
    struct timeline *timeline = (struct timeline *)sink;
    struct buffer *out = output();
    struct cell tid;

    (void)unrenamed;
    if (cells[timeline->start].kind != CELL_NUMBER || cells[timeline->duration].kind != CELL_NUMBER)
        return;

    const size_t pid = introduce(timeline, cells, &tid);

    open_event(timeline, "{\"ph\":\"X\",\"pid\":", pid, &tid);
    put_string(out, ",\"ts\":");
    put_cell(out, &cells[timeline->start], ESCAPE_JSON);
    put_string(out, ",\"dur\":");
    put_cell(out, &cells[timeline->duration], ESCAPE_JSON);
    put_json_string(out, ",\"name\":", cell_text_at(cells, timeline->function));
    put_char(out, '}');
}

static void add_operand(struct timeline *timeline, struct source *source)
{
    static const struct question question = {"slices", .options = {"timeline"}};

    timeline->has_table = false;
    if ((source->probe.reader && !source_provides(source, PROVIDES_SLICES)) ||
        (source_read(source, question, (struct row_sink *const[]){&timeline->sink, NULL}) &&
         !timeline->has_table))
        diag_error("%s: a timeline needs the start and end of each call, as a method trace has; "
                   "try --to speedscope",
                   source->probe.path);
}

void write_chrome(const struct command *command)
{
    struct timeline timeline = {.sink = {begin, .add = add}};
    struct source source;

    source_start(&source, command, NULL);
    for (size_t i = 0; i == 0 || i < command->operand_count; i++) {
        if (source_open(&source, command->operands[i])) {
            add_operand(&timeline, &source);
            source_close(&source);
        }
    }
    source_finish(&source);
    if (timeline.has_begun || diag_status() == STATUS_DONE)
        put_string(output(), timeline.has_begun ? "\n]}\n" : "{\"traceEvents\":[]}\n");
    names_free(&timeline.processes);
    names_free(&timeline.threads);
    buffer_free(&timeline.key);
}
