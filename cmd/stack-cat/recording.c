#include "stack-cat/recording.h"

#include "stack-cat/views.h"

#include "format/format.h"
#include "text/pattern.h"

void recording_open(struct recording *recording, struct input *in,
                    const struct stack_request *request)
{
    *recording = (struct recording){in,
                                    request,
                                    .has_all_frames = true,
                                    .threads.width = 1,
                                    .start_time = UNKNOWN,
                                    .is_wanted = input_begin_report(in)};
    samples_open(&recording->samples, request->settings, 1, request->tables);
    recording_thread(recording, UNKNOWN, SPAN(""));
    if (recording->is_wanted)
        recording->meta = rows_open(&views[META], NULL);
    recording_state(recording, "format", span_of(in->format->description));
}

/* What the profile lacks for an option that was given, or NULL. */
static const char *unmet_need(const struct recording *recording)
{
    const struct settings *settings = recording->request->settings;
    const struct stack_settings *stacks = &settings->stacks;

    if (settings->window.is_given && recording->start_time == UNKNOWN)
        return "--time needs samples with times, as perf's and V8's have";
    if (recording->request->threads && recording->thread_names.count == 1)
        return "--thread needs samples with the names of their threads";
    if (!recording->has_all_frames && (stacks->own || stacks->hide || stacks->focus))
        return "--own, --hide and --focus need stacks, and a printed report has none";
    if (stacks->own && !recording->has_locations)
        return "--own needs frames with a file or an object";
    return NULL;
}

static void conclude(struct recording *recording)
{
    struct input *in = recording->in;
    const bool has_failed = in->has_errors || input_is_broken(in);

    if (recording->offered && unmet_need(recording)) {
        input_error_at(in, 0, "%s", unmet_need(recording));
        return;
    }
    if (!recording->offered && has_failed)
        return;
    if (!recording->offered)
        input_loss(in, 0, "the profile holds no samples");
    else if (!recording->kept && !has_failed)
        input_note(in, 0, "--thread or --time leaves no samples");
    if (!recording->event_count)
        recording_event(recording, SPAN("samples"), SPAN("samples"));
    if (recording->request->tables & 1U << BY_STACK)
        samples_fold(&recording->samples);
    if (recording->samples.has_overflowed)
        input_error_at(in, 0, BEYOND_COUNT_LIMIT);
    else
        write_views(recording);
}

void recording_close(struct recording *recording)
{
    names_free(&recording->frame_texts);
    free(recording->frame_of_text);
    if (recording->is_wanted)
        conclude(recording);
    rows_close(recording->stack_rows);
    rows_close(recording->meta);
    samples_close(&recording->samples);
    names_free(&recording->texts);
    tally_free(&recording->threads);
    names_free(&recording->thread_names);
    free(recording->roots);
    free(recording->stack);
}

void recording_state(struct recording *recording, const char *key, struct span value)
{
    rows_add_meta(recording->meta, key, cell_text(value), recording->in->source);
}

bool recording_refuse(struct recording *recording, const char *fault)
{
    if (!recording->in->has_errors)
        input_error_at(recording->in, recording->in->line, "%s", fault);
    return false;
}

bool recording_insert_event(struct recording *recording, size_t at, struct span name,
                            struct span plain)
{
    struct recorded_event *events = recording->events;

    if (recording->event_count == LIMIT_EVENTS)
        return recording_refuse(recording, BEYOND_EVENT_LIMIT);
    if (recording->event_count) { /* the first has had its place from the start */
        samples_insert_cost(&recording->samples, at);
        tally_insert(&recording->threads, at);
    }
    memmove(events + at + 1, events + at, (recording->event_count++ - at) * sizeof *events);
    events[at].name = names_add(&recording->texts, name);
    events[at].plain = names_add(&recording->texts, plain);
    return true;
}

int recording_event(struct recording *recording, struct span name, struct span plain)
{
    const uint32_t id = names_find(&recording->texts, name);
    size_t at = 0;

    while (at < recording->event_count && recording->events[at].name != id)
        at++;
    return at < recording->event_count || recording_insert_event(recording, at, name, plain)
               ? (int)at
               : NO_COLUMN;
}

void recording_thread(struct recording *recording, int64_t tid, struct span name)
{
    const struct pattern *chosen = recording->request->threads;
    const size_t count = recording->thread_names.count;
    const struct thread_key key = {tid, names_add(&recording->thread_names, name)};

    if (count < recording->thread_names.count) {
        RESERVE(recording->roots, recording->root_capacity, count + 1);
        recording->roots[count] =
            (struct thread_root){count ? stacks_add_root(&recording->samples.stacks) : STACKS_ROOT,
                                 !chosen || (name.size && pattern_matches(chosen, name))};
    }
    recording->thread = tally_entry(&recording->threads, KEY(key));
}

bool recording_keeps_time(struct recording *recording, int64_t time)
{
    const struct time_window *window = &recording->request->settings->window;

    if (!window->is_given)
        return true;
    if (recording->start_time == UNKNOWN)
        recording->start_time = time;

    const int64_t elapsed = time > recording->start_time ? time - recording->start_time : 0;
    const bool is_kept = time != UNKNOWN && elapsed >= window->start && elapsed < window->end;

    recording->offered += !is_kept;
    return is_kept;
}

uint32_t recording_frame(struct recording *recording, struct frame frame)
{
    recording->has_locations |= frame.file.size || frame.object.size;
    if (!frame.function.size)
        frame.function = SPAN(UNKNOWN_NAME);
    return samples_frame(&recording->samples, frame);
}

uint32_t recording_frame_of(struct recording *recording, struct span text, frame_parser *parse)
{
    const size_t count = recording->frame_texts.count;
    const uint32_t id = names_add(&recording->frame_texts, text);

    if (id == count) {
        struct buffer scratch = {0};

        RESERVE(recording->frame_of_text, recording->text_capacity, count + 1);
        recording->frame_of_text[id] = recording_frame(recording, parse(text, &scratch));
        buffer_free(&scratch);
    }
    return recording->frame_of_text[id];
}

void recording_push_all(struct recording *recording, const struct span *texts, size_t count,
                        frame_parser *parse)
{
    uint32_t ids[NAMES_BATCH];

    names_find_all(&recording->frame_texts, texts, count, ids);
    for (size_t i = 0; i < count; i++)
        recording_push(recording, ids[i] == NO_ID ? recording_frame_of(recording, texts[i], parse)
                                                  : recording->frame_of_text[ids[i]]);
}

void recording_set_cost(struct recording *recording, size_t column, struct decimal cost)
{
    struct samples *samples = &recording->samples;
    struct tally *threads = &recording->threads;

    while (samples->scales[column] < cost.scale) {
        samples_add_decimal(samples, column);
        samples->has_overflowed |=
            !counts_multiply(threads->counts, tally_size(threads), threads->width, column, 10);
    }
    samples->has_overflowed |= !decimal_widen(&cost, samples->scales[column]);
    recording->costs[column] = cost.units;
}

static void reverse(uint32_t *frames, size_t depth)
{
    for (size_t i = 0; i < depth / 2; i++) {
        const uint32_t frame = frames[i];

        frames[i] = frames[depth - 1 - i];
        frames[depth - 1 - i] = frame;
    }
}

static void end_sample(struct recording *recording, bool is_kept)
{
    recording->offered++;
    recording->kept += is_kept;
    recording->depth = 0;
    memset(recording->costs, 0, recording->samples.width * sizeof *recording->costs);
}

bool recording_add(struct recording *recording, enum frame_order order)
{
    struct samples *samples = &recording->samples;
    struct thread_key thread;

    tally_key(&recording->threads, recording->thread, &thread);

    const struct thread_root root = recording->roots[thread.name];
    const bool is_kept = recording->depth > LIMIT_FRAMES
                             ? recording_refuse(recording, BEYOND_FRAME_LIMIT)
                             : root.is_chosen;

    if (order == LEAF_FIRST)
        reverse(recording->stack, recording->depth);
    if (is_kept &&
        samples_add(samples, root.node, recording->stack, recording->depth, recording->costs))
        samples->has_overflowed |= !counts_add(tally_counts(&recording->threads, recording->thread),
                                               recording->costs, samples->width);
    end_sample(recording, is_kept);
    return is_kept;
}

bool recording_may_pass_on(const struct recording *recording)
{
    const struct settings *settings = recording->request->settings;
    const struct stack_settings *stacks = &settings->stacks;

    return settings->tables.shortens_stacks && recording->is_wanted &&
           recording->request->tables == 1U << BY_STACK && !view_is_chosen(&views[THREADS]) &&
           !unmet_need(recording) && !renamer_is_active(&recording->samples.renamer) &&
           !stacks->own && !stacks->hide && !stacks->focus && !stacks->has_locations &&
           stacks->min_share <= 0 && !stacks->max_depth && !settings->filter.conditions &&
           !settings->tables.sort && settings->tables.top == UINT64_MAX;
}

void recording_pass_on(struct recording *recording, struct span frames, size_t shared)
{
    struct samples *samples = &recording->samples;

    samples->has_overflowed |= !counts_add(samples->totals, recording->costs, samples->width);
    write_stack(recording, frames, shared);
    end_sample(recording, true);
}

struct decimal without_noise(struct decimal number, int decimals)
{
    if (number.scale <= decimals)
        return number;
    for (; number.scale > decimals + 1; number.scale--)
        number.units /= 10;
    number = (struct decimal){number.units / 10 + number.units % 10 / 5, decimals};
    for (; number.scale && number.units % 10 == 0; number.scale--)
        number.units /= 10;
    return number;
}
