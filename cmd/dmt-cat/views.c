#include "dmt-cat/views.h"

#include "table/write/rows.h"
#include "text/lex.h"
#include "text/number.h"

/* clang-format off */
const struct view views[VIEW_COUNT + 1] = {
    [FUNCTIONS] = {"functions",
        "self_us incl_us calls recursive_calls function signature class method file source",
        "where the time went", VIEW_OF_STACKS},
    [CALLS] = {"calls",
        "calls incl_us recursive_calls caller callee caller_signature callee_signature source",
        "who calls whom", VIEW_OF_STACKS},
    [THREADS] = {"threads", "self_us tid thread source", "each thread's time", VIEW_FOCUSES},
    [FILTERS] = {"filters", "wait_us exec_us during_us filter tid thread source",
        "time in, and waiting for, the methods that --filters names", 0},
    [STACKS] = {"stacks", "self_us stack thread source", "time by call stack",
        VIEW_SEQUENCE | VIEW_OF_STACKS},
    [EVENTS] = {"events", "time_us depth action function signature tid thread source",
        "every entry and exit", VIEW_SEQUENCE},
    [SLICES] = {"slices", "incl_us self_us start_us depth function signature tid thread source",
        "every call, in the order in which they end", VIEW_SEQUENCE | VIEW_OF_STACKS},
    [META] = META_VIEW,
};
/* clang-format on */

struct views_sink {
    struct trace_sink sink;
    struct trace *profile;
    struct rows *rows[VIEW_COUNT]; /* NULL unless chosen */
};

static void add_function(struct trace *profile, struct rows *rows, const struct method *method,
                         const struct method_cost *cost)
{
    const struct method_name *name = &method->name;
    const size_t class_size = name->method.size ? name->class.size : 0;

    rows_add(rows, (const struct cell[]){
                       cell_if_known(cost->self),
                       cell_if_known(cost->inclusive),
                       cell_if_known(cost->calls[PLAIN]),
                       cell_if_known(cost->calls[RECURSIVE]),
                       cell_text(method->function),
                       cell_text(name->signature),
                       cell_text(span_take(method->declared, class_size)),
                       cell_text(name->method),
                       cell_text(rename_file(&profile->renamer, name->file)),
                       cell_text(profile->in->source),
                   });
}

static void add_functions(struct trace *profile, struct rows *rows)
{
    for (size_t i = 0; i < profile->method_count; i++) {
        const struct method_cost *cost = &profile->costs[i];

        if (cost->self > 0 || cost->inclusive > 0 || cost->calls[PLAIN] > 0)
            add_function(profile, rows, &profile->methods[i], cost);
    }
    if (profile->unexplained)
        add_function(
            profile, rows, &(struct method){.function = SPAN(OTHER_NAME)},
            &(struct method_cost){profile->unexplained, UNKNOWN, UNKNOWN, {UNKNOWN, UNKNOWN}});
}

static void add_calls(struct trace *profile, struct rows *rows)
{
    for (size_t i = 0; i < profile->arc_ends.count; i++) {
        const struct method *caller = &profile->methods[profile->arc_ends.items[i].first];
        const struct method *callee = &profile->methods[profile->arc_ends.items[i].second];
        const struct call_total *totals = profile->arcs[i].by_callee;

        rows_add(rows, (const struct cell[]){
                           cell_if_known(totals[PLAIN].calls),
                           cell_if_known(totals[PLAIN].time),
                           cell_if_known(totals[RECURSIVE].calls),
                           cell_text(caller->function),
                           cell_text(callee->function),
                           cell_text(caller->name.signature),
                           cell_text(callee->name.signature),
                           cell_text(profile->in->source),
                       });
    }
}

static void add_threads(struct trace *profile, struct rows *rows)
{
    for (size_t i = 0; i < profile->thread_ids.count; i++) {
        const struct thread *thread = &profile->threads[i];

        if (trace_shows_thread(profile, thread))
            rows_add(rows, (const struct cell[]){
                               cell_if_known(thread->time),
                               cell_if_known(thread->id),
                               cell_text(thread->name),
                               cell_text(profile->in->source),
                           });
    }
}

static void add_filters(struct trace *profile, struct rows *rows)
{
    for (size_t i = 0; i < profile->thread_ids.count; i++) {
        const struct thread *thread = &profile->threads[i];
        const size_t count = trace_shows_thread(profile, thread) ? profile->filter_count : 0;

        for (size_t filter = 0; filter < count; filter++) {
            const struct filter_time time = thread_filter_time(thread, filter);

            rows_add(rows, (const struct cell[]){
                               cell_if_known(time.wait),
                               cell_if_known(time.exec),
                               cell_if_known(time.during),
                               cell_text(profile->filters[filter].name),
                               cell_if_known(thread->id),
                               cell_text(thread->name),
                               cell_text(profile->in->source),
                           });
        }
    }
}

/* With no tid column here, a thread without a name goes by its id. */
static struct cell thread_label(struct trace *profile, const struct thread *thread)
{
    profile->scratch.size = 0;
    put_integer(&profile->scratch, thread->id, 0);
    return cell_text(thread->name.size ? thread->name : buffer_span(&profile->scratch));
}

static void add_stacks(struct trace *profile, struct rows *rows)
{
    struct stack_cursor cursor;
    int64_t total;

    /* The total is the profile's, which fits. */
    stacks_fold(&profile->stacks, &profile->request->settings->stacks, &total);
    stack_cursor_open(&cursor, &profile->stacks);
    for (size_t i = 0; i < profile->thread_ids.count; i++) {
        const struct thread *thread = &profile->threads[i];
        const struct cell label = thread_label(profile, thread);

        if (thread->stack_root == NO_ID)
            continue;
        for (stack_cursor_restart(&cursor, thread->stack_root); stack_cursor_next(&cursor);)
            rows_add_stack(rows,
                           (const struct cell[]){
                               cell_count(*stacks_costs(&profile->stacks, cursor.node)),
                               cell_stack(buffer_span(&cursor.frames)),
                               label,
                               cell_text(profile->in->source),
                           },
                           cursor.shared);
    }
    stack_cursor_close(&cursor);
}

static void add_meta(struct trace *profile, struct rows *rows)
{
    static const char *const clocks[] = {[CPU_TIME] = "cpu", [WALL_TIME] = "wall", [ANY_TIME] = ""};
    const struct span source = profile->in->source;
    struct span lines = buffer_span(&profile->settings);

    rows_add_meta(rows, "format", cell_string(profile->format), source);
    rows_add_meta(rows, "version", cell_if_known(profile->version), source);
    rows_add_meta(rows, "total_us", cell_if_known(profile->total), source);
    rows_add_meta(rows, "clock_used", cell_string(clocks[profile->clock]), source);
    rows_add_meta(rows, "start_us", cell_if_known(profile->start_time), source);
    rows_add_meta(rows, "records", cell_if_known(profile->records), source);
    for (struct span line; lex_line(&lines, &line);) {
        const struct span key = lex_until(&line, '=');

        rows_add(rows, (const struct cell[]){cell_text(key), cell_text(line), cell_text(source)});
    }
}

static void add_event(struct trace_sink *sink, const struct trace_event *event)
{
    static const char *const actions[] = {"enter", "exit", "unwind"};
    const struct views_sink *tables = (struct views_sink *)sink;
    const struct method *method = &tables->profile->methods[event->method];

    rows_add(tables->rows[EVENTS], (const struct cell[]){
                                       cell_count(event->time),
                                       cell_count((int64_t)event->depth),
                                       cell_string(actions[event->action]),
                                       cell_text(method->function),
                                       cell_text(method->name.signature),
                                       cell_count(event->thread->id),
                                       cell_text(event->thread->name),
                                       cell_text(tables->profile->in->source),
                                   });
}

static void add_slice(struct trace_sink *sink, const struct trace_slice *slice)
{
    const struct views_sink *tables = (struct views_sink *)sink;
    const struct method *method = &tables->profile->methods[slice->method];

    rows_add(tables->rows[SLICES], (const struct cell[]){
                                       cell_count(slice->length),
                                       cell_count(slice->self),
                                       cell_count(slice->start),
                                       cell_count(slice->depth),
                                       cell_text(method->function),
                                       cell_text(method->name.signature),
                                       cell_count(slice->thread->id),
                                       cell_text(slice->thread->name),
                                       cell_text(tables->profile->in->source),
                                   });
}

static void close_views(struct trace_sink *sink)
{
    static void (*const adders[VIEW_COUNT])(struct trace * profile, struct rows * rows) = {
        [FUNCTIONS] = add_functions, [CALLS] = add_calls,   [THREADS] = add_threads,
        [FILTERS] = add_filters,     [STACKS] = add_stacks, [META] = add_meta,
    };
    struct views_sink *tables = (struct views_sink *)sink;
    struct trace *profile = tables->profile;
    const struct table_settings *chosen = &profile->request->settings->tables;
    const struct decimal total = {profile->total, 0};

    for (size_t place = 0; place < chosen->view_count; place++) {
        const size_t i = (size_t)(chosen->views[place] - views);
        struct rows *rows = tables->rows[i];

        if (!rows)
            continue;
        if (profile->total != UNKNOWN && i == CALLS)
            rows_set_total_of(rows, 1, total);
        else if (profile->total != UNKNOWN && (i == FUNCTIONS || i == THREADS || i == STACKS))
            rows_set_total(rows, total);
        if (adders[i] && !profile->is_void)
            adders[i](profile, rows);
        rows_close(rows);
    }
    free(tables);
}

/* Why the input cannot give this view, or NULL if it can. */
static const char *what_is_missing(const struct trace *profile, const struct view *view)
{
    if (!profile->is_printed)
        return view == &views[FILTERS] && !profile->request->filters
                   ? "the filters view of a trace needs --filters FILE"
                   : NULL;
    if (view == &views[STACKS] || view == &views[EVENTS] || view == &views[SLICES])
        return "a printed report holds no stacks or events; read the trace itself";
    if (view == &views[THREADS] && profile->thread_ids.count == 0)
        return "the report holds no table of threads";
    if (view == &views[FILTERS] && profile->filter_count == 0)
        return "the report holds no filters";
    return NULL;
}

struct trace_sink *views_sink(struct trace *profile)
{
    struct views_sink *tables = ecalloc(1, sizeof *tables);
    const struct settings *settings = profile->request->settings;
    /* Among several views, one that the input cannot give is an empty table. */
    const char *fault = settings->tables.view_count == 1
                            ? what_is_missing(profile, settings->tables.views[0])
                            : NULL;

    if (profile->is_printed && profile->request->threads &&
        (view_is_chosen(&views[FUNCTIONS]) || view_is_chosen(&views[CALLS])))
        fault = METHODS_LACK_THREADS;
    if (profile->is_printed && (settings->stacks.focus || settings->window.is_given))
        fault = "a printed report holds no stacks or times for --focus and --time; read the trace "
                "itself";
    if (fault)
        input_error_at(profile->in, 0, "%s", fault);
    for (size_t i = 0; i < VIEW_COUNT && !fault; i++)
        tables->rows[i] = rows_open(&views[i], NULL);
    tables->profile = profile;
    tables->sink = (struct trace_sink){.event = tables->rows[EVENTS] ? add_event : NULL,
                                       .slice = tables->rows[SLICES] ? add_slice : NULL,
                                       .close = close_views,
                                       .needs_arcs = tables->rows[CALLS] != NULL,
                                       .needs_stacks = tables->rows[STACKS] != NULL,
                                       .needs_true_starts = true};
    return &tables->sink;
}
