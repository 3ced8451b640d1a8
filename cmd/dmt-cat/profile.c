#include "dmt-cat/profile.h"

#include "dmt-cat/mapping.h"
#include "text/number.h"
#include "text/pattern.h"

enum { MOST_SMALL_IDS = 1 << 20 };

void trace_open(struct trace *profile, struct input *in, const struct trace_request *request)
{
    *profile = (struct trace){.in = in, .request = request, .clock = ANY_TIME};
    profile->version = profile->start_time = profile->records = UNKNOWN;
    stacks_open(&profile->stacks, 1);
    renamer_open(&profile->renamer, &request->settings->names);
    trace_add_method(profile, NO_ID, (struct method_name){.class = SPAN(TOPLEVEL_NAME)});
    trace_add_method(profile, NO_ID, (struct method_name){.class = SPAN("(unknown)")});
}

void trace_begin(struct trace *profile)
{
    profile->sink = profile->request->open_sink(profile);
}

void trace_close(struct trace *profile)
{
    if (profile->sink && !profile->is_printed && !profile->has_both_clocks &&
        profile->clock == CPU_TIME &&
        (profile->sink->slice || profile->request->settings->window.is_given))
        input_note(profile->in, 0,
                   "the trace has no wall clock, so times go by each thread's own CPU time");
    if (profile->sink)
        profile->sink->close(profile->sink);
    for (size_t i = 0; i < profile->thread_ids.count; i++)
        free(profile->threads[i].filter_times);
    buffer_free(&profile->settings);
    free(profile->methods);
    free(profile->costs);
    free(profile->method_of_small_id);
    pairs_free(&profile->large_ids);
    free(profile->method_of_large_id);
    pairs_free(&profile->arc_ends);
    free(profile->arcs);
    pairs_free(&profile->thread_ids);
    free(profile->threads);
    free(profile->filters);
    stacks_close(&profile->stacks);
    renamer_close(&profile->renamer);
    arena_free(&profile->arena);
    buffer_free(&profile->scratch);
}

bool trace_set_clock(struct trace *profile, enum trace_clock clock)
{
    const enum trace_clock wanted = profile->request->clock;

    profile->clock = clock;
    if (wanted == ANY_TIME || wanted == clock)
        return true;
    if (clock == ANY_TIME) {
        input_note(profile->in, 0, "the input does not name its one clock, so --clock is ignored");
        return true;
    }
    input_error_at(profile->in, 0, "the trace was recorded with the %s clock only",
                   clock == CPU_TIME ? "cpu" : "wall");
    profile->is_void = true;
    return false;
}

static struct span function_name(struct arena *arena, const struct method_name *name)
{
    const size_t size = name->class.size + (name->method.size ? 1 + name->method.size : 0);
    char *text = arena_allocate(arena, size + 1);

    for (size_t i = 0; i < name->class.size; i++)
        text[i] = (char)(name->class.data[i] == '/' ? '.' : name->class.data[i]);
    if (name->method.size) {
        text[name->class.size] = '.';
        memcpy(text + name->class.size + 1, name->method.data, name->method.size);
    }
    return size ? (struct span){text, size} : SPAN(UNKNOWN_NAME);
}

void trace_name_method(struct trace *profile, uint32_t method, struct method_name name)
{
    struct arena *arena = &profile->arena;
    const struct name_mapping *mapping = profile->request->mapping;

    if (mapping && !mapping_restore(mapping, &name, &profile->scratch))
        input_note(profile->in, 0, "the mapping has several names for %.*s.%.*s, so it keeps this",
                   SPAN_QUOTE(name.class), SPAN_QUOTE(name.method));
    profile->methods[method].declared = function_name(arena, &name);
    profile->methods[method].function =
        rename_function(&profile->renamer, profile->methods[method].declared);
    profile->methods[method].name = (struct method_name){
        arena_copy(arena, name.class), arena_copy(arena, name.method),
        arena_copy(arena, name.signature), arena_copy(arena, name.file), name.has_line};
}

uint32_t trace_add_method(struct trace *profile, uint32_t id, struct method_name name)
{
    const uint32_t method = (uint32_t)profile->method_count++;

    RESERVE(profile->methods, profile->method_capacity, profile->method_count);
    RESERVE(profile->costs, profile->cost_capacity, profile->method_count);
    profile->methods[method].id = id;
    profile->costs[method] = (struct method_cost){0};
    trace_name_method(profile, method, name);
    return method;
}

void trace_declare_method(struct trace *profile, uint32_t id, struct method_name name)
{
    if (trace_find_method(profile, id) != METHOD_UNDECLARED)
        return;
    if (id / 4 < MOST_SMALL_IDS) {
        RESERVE(profile->method_of_small_id, profile->small_id_capacity, id / 4 + 1);
        while (profile->small_id_count <= id / 4)
            profile->method_of_small_id[profile->small_id_count++] = METHOD_UNDECLARED;
        profile->method_of_small_id[id / 4] = trace_add_method(profile, id, name);
    } else {
        const uint32_t place = pairs_append(&profile->large_ids, id / 4, 0);

        RESERVE(profile->method_of_large_id, profile->large_id_capacity, profile->large_ids.count);
        profile->method_of_large_id[place] = trace_add_method(profile, id, name);
    }
}

uint32_t trace_find_large_id(const struct trace *profile, uint32_t id)
{
    const uint32_t place = pairs_find(&profile->large_ids, id / 4, 0);

    return place == NO_ID ? METHOD_UNDECLARED : profile->method_of_large_id[place];
}

struct trace_arc *trace_add_arc(struct trace *profile, uint32_t caller, uint32_t callee)
{
    const uint32_t arc = pairs_append(&profile->arc_ends, caller, callee);

    RESERVE(profile->arcs, profile->arc_capacity, profile->arc_ends.count);
    profile->arcs[arc] = (struct trace_arc){0};
    return &profile->arcs[arc];
}

uint32_t trace_thread(struct trace *profile, uint32_t id, bool is_apart)
{
    const size_t count = profile->thread_ids.count;
    const uint32_t thread = pairs_add(&profile->thread_ids, id, is_apart);

    if (thread == count) {
        RESERVE(profile->threads, profile->thread_capacity, count + 1);
        profile->threads[thread] = (struct thread){.id = id, .stack_root = NO_ID};
    }
    return thread;
}

void trace_name_thread(struct trace *profile, uint32_t thread, struct span name)
{
    if (name.size && !span_equal(name, profile->threads[thread].name))
        profile->threads[thread].name = arena_copy(&profile->arena, name);
}

bool trace_shows_thread(const struct trace *profile, const struct thread *thread)
{
    const struct pattern *pattern = profile->request->threads;
    struct buffer id = {0};

    if (!pattern || thread->name.size)
        return !pattern || pattern_matches(pattern, thread->name);
    put_integer(&id, thread->id, 0);

    const bool matches = pattern_matches(pattern, buffer_span(&id));

    buffer_free(&id);
    return matches;
}

void trace_add_filter(struct trace *profile, struct span name, bool can_wait)
{
    RESERVE(profile->filters, profile->filter_capacity, profile->filter_count + 1);
    profile->filters[profile->filter_count++] =
        (struct filter_total){.name = arena_copy(&profile->arena, name), .can_wait = can_wait};
}
