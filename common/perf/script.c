#include "perf/script.h"

#include "base/limits.h"
#include "io/files/temporary.h"
#include "io/process.h"
#include "text/lex.h"
#include "text/suffix.h"

enum script_state {
    BETWEEN_SAMPLES,
    IN_CHAIN,     /* frames may follow */
    AFTER_FRAME,  /* which was on the heading's line */
    PASSING_OVER, /* frames that belong to no sample */
};

enum { SHOWS_TIME = 1, SHOWS_EVENT = 2 };
enum { HEAD_SIZE = 1 << 16 };

#define EVENT_REMARK "# event : name ="

struct script_lines {
    struct perf_script *script;
    struct input *text; /* script->in, or the output of perf */
    enum script_state state;
    struct perf_sample sample;
    uint32_t *frames;
    size_t frame_capacity;
    bool has_new_frames;
    bool has_headings; /* -F ip prints none above a chain */
    bool has_samples, has_frames, has_objects;
    unsigned fields; /* that the first heading showed */
    struct buffer line, command, scratch;
};

void perf_complain(struct perf_script *script, uint64_t line, const char *fault)
{
    if (!script->in->has_errors)
        input_error_at(script->in, line, "%s", fault);
}

/* The text is a frame's line, perhaps with its source line below. NO_ID if it is not. */
static uint32_t find_frame(struct script_lines *lines, struct span text)
{
    struct perf_script *script = lines->script;
    uint32_t id = names_find(&script->frame_texts, text);
    struct perf_frame frame;

    if (id != NO_ID || !perf_is_frame(text))
        return id;
    id = names_add(&script->frame_texts, text);
    text = script->frame_texts.items[id];
    perf_parse_frame(lex_until(&text, '\n'), &frame);
    perf_parse_source(text, &frame);
    RESERVE(script->frames, script->frame_capacity, (size_t)id + 1);
    script->frames[id] = frame;
    lines->has_new_frames = true;
    return id;
}

static bool push_frame(struct script_lines *lines, uint32_t id)
{
    if (id == NO_ID)
        return false;
    RESERVE(lines->frames, lines->frame_capacity, lines->sample.depth + 1);
    lines->frames[lines->sample.depth++] = id;
    if (lines->sample.depth > LIMIT_FRAMES) {
        perf_complain(lines->script, lines->script->in->line, BEYOND_FRAME_LIMIT);
        lines->state = PASSING_OVER;
    }
    return true;
}

static bool add_source(struct script_lines *lines, struct span line)
{
    struct perf_frame unused = {0};

    if (!lines->sample.depth || !perf_parse_source(line, &unused))
        return false;

    uint32_t *last = &lines->frames[lines->sample.depth - 1];
    struct span frame = lines->script->frame_texts.items[*last];

    buffer_set(&lines->scratch, lex_until(&frame, '\n'));
    put_char(&lines->scratch, '\n');
    put_span(&lines->scratch, line);
    *last = find_frame(lines, buffer_span(&lines->scratch));
    return true;
}

/* An inlined frame is printed without an object. It is that of its host, where one follows. */
static void inherit_objects(const struct script_lines *lines)
{
    for (size_t i = lines->sample.depth; i-- > 1;) {
        const struct perf_frame *host = &lines->script->frames[lines->frames[i]];
        struct perf_frame *frame = &lines->script->frames[lines->frames[i - 1]];

        if (frame->is_inlined && frame->address == host->address)
            frame->object = host->object;
    }
}

static bool ends_in_object(const struct script_lines *lines)
{
    const struct perf_frame *last =
        lines->sample.depth ? &lines->script->frames[lines->frames[lines->sample.depth - 1]] : NULL;

    return last && (last->has_object || last->is_inlined);
}

static bool is_in_sample(const struct script_lines *lines)
{
    return lines->state == IN_CHAIN || lines->state == AFTER_FRAME;
}

static void end_sample(struct script_lines *lines)
{
    if (is_in_sample(lines)) {
        if (lines->has_new_frames)
            inherit_objects(lines);
        lines->has_frames |= lines->sample.depth != 0;
        lines->has_objects |= ends_in_object(lines);
        lines->sample.frames = lines->frames;
        lines->script->take_sample(lines->script, &lines->sample);
    }
    lines->state = BETWEEN_SAMPLES;
    lines->sample.depth = 0;
    lines->has_new_frames = false;
}

static unsigned fields_of(const struct perf_heading *heading)
{
    return (heading->time != UNKNOWN ? SHOWS_TIME : 0U) | (heading->event.size ? SHOWS_EVENT : 0U);
}

static void begin_sample(struct script_lines *lines, const struct perf_heading *heading)
{
    end_sample(lines);
    if (!lines->has_samples)
        lines->fields = fields_of(heading);
    lines->has_samples = true;
    buffer_set(&lines->command, heading->command);
    lines->sample = (struct perf_sample){buffer_span(&lines->command),
                                         heading->tid,
                                         heading->period,
                                         heading->time,
                                         names_add(&lines->script->events, heading->event),
                                         .has_free_text = heading->has_free_text,
                                         .line = lines->script->in->line};
    lines->state = heading->frame.size ? AFTER_FRAME : IN_CHAIN;
    if (heading->frame.size)
        push_frame(lines, find_frame(lines, heading->frame));
}

static void take_remark(struct script_lines *lines, struct span remark)
{
    struct perf_script *script = lines->script;
    struct span rest = remark;

    end_sample(lines);
    lines->state = PASSING_OVER;
    if (span_starts(remark, "PERF_RECORD_LOST"))
        input_loss(script->in, script->in->line, "perf lost samples while it was recording");
    /* Text gives the same columns with --header as without. */
    if (lines->text != script->in && lex_keywords(&rest, EVENT_REMARK)) {
        struct span name = lex_word(&rest);

        cut_literal(&name, ",");
        names_add(&script->events, name);
    }
    if (script->take_remark)
        script->take_remark(script, remark);
}

/* An argument may hold newlines, as a script after -c does. The events come next in the header. */
static void skip_rest_of_command(struct input *text)
{
    const struct span ahead = span_take(input_peek(text, HEAD_SIZE), HEAD_SIZE);
    const char *end = span_starts(ahead, EVENT_REMARK) ? NULL : span_find(ahead, "\n" EVENT_REMARK);

    for (struct span line; end && text->next <= end;)
        input_line(text, &line);
}

static void take_comment(struct script_lines *lines, struct span line)
{
    take_remark(lines, line);
    if (span_starts(line, "# cmdline :"))
        skip_rest_of_command(lines->text);
}

/* The fields that follow a call chain, and srccode. */
static bool is_afterword(struct span line)
{
    return span_starts(line, " insn:") || span_starts(line, " ilen:") ||
           span_starts(line, " ABI:") || span_starts(line, " 0x") || span_starts(line, "|");
}

static void refuse_line(struct script_lines *lines)
{
    struct input *in = lines->script->in;

    if (lines->has_samples)
        perf_complain(lines->script, lines->script->in->line,
                      "not a sample or a frame of perf script");
    else
        input_note(in, in->line, "passed over a line before the first sample");
}

/* Any line but a frame after a tab. */
static void take_line(struct script_lines *lines, struct span line)
{
    struct perf_heading heading;

    buffer_set(&lines->line, line); /* looking ahead may move it */
    line = buffer_span(&lines->line);

    const bool has_chain = lex_peek(input_peek(lines->text, 1)) == '\t';
    const bool is_heading = perf_parse_heading(line, has_chain, &heading);
    const bool is_marked = is_heading && fields_of(&heading);

    if (heading.record.size) {
        take_remark(lines, heading.record);
    } else if (!is_marked &&
               (add_source(lines, line) ||
                (lines->state != BETWEEN_SAMPLES && is_afterword(line)) ||
                (lines->state == IN_CHAIN && push_frame(lines, find_frame(lines, line))))) {
        return;
    } else if (is_heading && (fields_of(&heading) & lines->fields) == lines->fields) {
        begin_sample(lines, &heading);
    } else {
        end_sample(lines);
        lines->state = PASSING_OVER;
        refuse_line(lines);
    }
}

static void take_chain_line(struct script_lines *lines, struct span line)
{
    static const struct perf_heading none = {.tid = UNKNOWN, .period = UNKNOWN, .time = UNKNOWN};
    struct input *in = lines->script->in;

    if (!is_in_sample(lines) && !lines->has_headings && lines->sample.depth == 0) {
        begin_sample(lines, &none);
    } else if (lines->state == BETWEEN_SAMPLES) {
        input_loss(in, in->line, "frames without the first line of their sample are left out");
        lines->state = PASSING_OVER;
    }
    if (is_in_sample(lines) && !push_frame(lines, find_frame(lines, line)))
        refuse_line(lines);
}

/*
 * Nearly all lines are frames that were seen before. Looked up together, they take half the time.
 */
static void take_buffered_chain(struct script_lines *lines)
{
    struct input *text = lines->text;
    struct span batch[NAMES_BATCH];
    uint32_t ids[NAMES_BATCH];
    size_t count = 0;

    for (const char *end; count < NAMES_BATCH && text->next < text->end && *text->next == '\t' &&
                          (end = span_find_byte(span_between(text->next, text->end), '\n')) &&
                          (uint8_t)end[-1] > ' ';
         input_skip(text, batch[count++].size + 1))
        batch[count] = span_between(text->next, end);
    names_find_all(&lines->script->frame_texts, batch, count, ids);
    for (size_t i = 0; i < count; i++) {
        text->line++;
        if (lines->state != IN_CHAIN || !push_frame(lines, ids[i]))
            take_chain_line(lines, batch[i]);
    }
}

static bool has_headings(struct span head)
{
    for (struct span line; lex_line(&head, &line);)
        if (line.size && !is_blank(line.data[0]) && line.data[0] != '#')
            return true;
    return false;
}

/* An editor may have dropped the last newline; but then the last sample looks like the others. */
static bool is_cut_off(const struct script_lines *lines)
{
    if (input_is_broken(lines->text))
        return lines->state == IN_CHAIN;
    return lines->text->lacks_last_newline && is_in_sample(lines) &&
           (lines->sample.depth ? lines->has_objects && !ends_in_object(lines) : lines->has_frames);
}

static void read_lines(struct perf_script *script, struct input *text)
{
    struct script_lines lines = {script, text,
                                 .has_headings = has_headings(input_peek(text, HEAD_SIZE))};

    for (struct span line; input_line(text, &line);) {
        if (!span_trim_end(line).size)
            end_sample(&lines);
        else if (line.data[0] == '\t')
            take_chain_line(&lines, span_trim_end(line));
        else if (line.data[0] == '#' && (line.size == 1 || is_blank(line.data[1])))
            take_comment(&lines, line);
        else
            take_line(&lines, line);
        take_buffered_chain(&lines);
    }
    if (is_cut_off(&lines))
        perf_complain(script, script->in->line, "the text is cut off inside a sample");
    else
        end_sample(&lines);
    free(lines.frames);
    buffer_free(&lines.line);
    buffer_free(&lines.command);
    buffer_free(&lines.scratch);
}

void perf_read_text(struct perf_script *script)
{
    read_lines(script, script->in);
}

/* Whether the header says that the samples are in other files, as after perf record --threads. */
static bool is_of_folder(struct input *in)
{
    enum { HEADER_SIZE = 104, FEATURES_AT = 72, FOLDER_FEATURE = 24 };
    const struct span head = input_peek(in, HEADER_SIZE);

    return head.size >= HEADER_SIZE && word_load(head.data + WORD_SIZE) == HEADER_SIZE &&
           word_load(head.data + FEATURES_AT) >> FOLDER_FEATURE & 1;
}

void perf_read_data(struct perf_script *script, const char *options)
{
    const bool is_folder = is_of_folder(script->in);

    if (is_folder && !script->in->is_plain_file) {
        perf_complain(script, script->in->line,
                      "this perf recording is a folder; unpack it, and name the folder");
        return;
    }

    struct real_file file = real_file_from_input(script->in);
    const size_t path_size =
        strlen(file.path) - (is_folder ? base_name(span_of(file.path)).size : 0);
    struct words words = {0};
    struct process perf;

    words_add(&words, "perf");
    words_add(&words, "script");
    words_add(&words, "--header");
    words_add(&words, "--show-lost-events");
    words_add(&words, "--input=%.*s", (int)path_size, file.path);
    for (struct span rest = span_of(options), option; (option = lex_word(&rest)).size;)
        words_add(&words, "%.*s", (int)option.size, option.data);

    bool is_whole =
        process_start(&perf, PROCESS_FOREIGN, file.name, words.items, real_file_rewind(&file));

    if (is_whole) {
        read_lines(script, perf.output);
        is_whole = !input_is_broken(perf.output);
        is_whole &= process_finish(&perf);
    }
    if (!is_whole) {
        script->in->has_errors = true;
        script->in->loss = "perf could not read it";
    }
    words_free(&words);
    real_file_close(&file);
}

void perf_script_free(struct perf_script *script)
{
    names_free(&script->events);
    names_free(&script->frame_texts);
    free(script->frames);
}
