#include "dmt-cat/trace/key.h"

#include "text/lex.h"

#include <inttypes.h>

enum key_section { BEFORE_KEY, VERSION, THREADS, METHODS, FOREIGN, END };

static enum trace_clock first_clock(struct span name)
{
    if (span_is(name, "thread-cpu") || span_is(name, "dual"))
        return CPU_TIME;
    return span_is(name, "wall") || span_is(name, "global") ? WALL_TIME : ANY_TIME;
}

/* The version's number is left to the data's header, which repeats it. */
static void take_setting(struct trace_key *key, struct trace *profile, struct span line)
{
    struct span value = line;
    const struct span name = lex_until(&value, '=');

    if (value.size == 0)
        return;
    put_span(&profile->settings, line);
    put_char(&profile->settings, '\n');
    if (span_is(name, "clock"))
        key->clock = first_clock(value);
    else if (span_is(name, "num-method-calls"))
        lex_count(&value, &key->records);
    else if (span_is(name, "data-file-overflow") && span_is(value, "true"))
        input_loss(profile->in, 0, "the trace's buffer overflowed, so later events are missing");
}

/* Older ART lists the kernel's whole id here, and keeps its low 16 bits in the records. */
static bool declare_thread(struct trace *profile, struct span line)
{
    int64_t id;

    if (!lex_count(&line, &id) || id > UINT32_MAX || (line.size && !lex_char(&line, '\t')))
        return false;

    uint32_t thread = trace_thread(profile, (uint16_t)id, false);
    const struct thread *rival = &profile->threads[thread];

    if (rival->is_in_key && rival->id != id) {
        input_note(profile->in, 0,
                   "records cannot tell thread %" PRId64 " from %" PRId64 ", which gets their time",
                   id, rival->id);
        thread = trace_thread(profile, (uint32_t)id, true);
    }
    profile->threads[thread].id = id;
    profile->threads[thread].is_in_key = true;
    trace_name_thread(profile, thread, line);
    return true;
}

bool key_declare_method(struct trace *profile, struct span line)
{
    struct method_name name;
    uint64_t id;

    lex_literal(&line, "0x");
    if (!lex_hex(&line, &id) || id > UINT32_MAX || !lex_char(&line, '\t'))
        return false;
    name.class = lex_until(&line, '\t');
    name.method = lex_until(&line, '\t');
    name.signature = lex_until(&line, '\t');
    name.file = lex_until(&line, '\t');
    name.has_line = line.size != 0;
    trace_declare_method(profile, (uint32_t)id, name);
    return true;
}

static enum key_section section_of(struct span heading)
{
    static const char *const headings[] = {
        [VERSION] = "*version", [THREADS] = "*threads", [METHODS] = "*methods", [END] = "*end"};

    for (enum key_section section = VERSION; section <= END; section++)
        if (headings[section] && span_is(span_trim(heading), headings[section]))
            return section;
    return FOREIGN;
}

static void take_line(struct trace_key *key, struct trace *profile, enum key_section section,
                      struct span line)
{
    struct input *in = profile->in;

    /* A name with a line break in it leaves such a line, and the records are none the worse. */
    if (section == VERSION)
        take_setting(key, profile, line);
    else if (section == THREADS && !declare_thread(profile, line))
        input_note(in, in->line, "a line of *threads is not an id, a tab and a name");
    else if (section == METHODS && !key_declare_method(profile, line))
        input_note(in, in->line, "a line of *methods is not an id, a tab and a name");
}

bool key_read(struct trace_key *key, struct trace *profile)
{
    struct input *in = profile->in;
    enum key_section section = BEFORE_KEY;

    *key = (struct trace_key){ANY_TIME, UNKNOWN};
    for (struct span line; section != END && input_line(in, &line);) {
        if (profile->is_streaming)
            in->line = 0; /* after binary data, only a byte offset can say where */
        if (lex_peek(line) == '*')
            section = section_of(line);
        else if (line.size)
            take_line(key, profile, section, line);
    }
    if (section != END)
        input_error(in, "the key is cut off before its *end");
    else if (in->next[-2] == '\r')
        input_note(in, 0, "the key has CRLF line ends; copying as text damages the records");
    in->line = 0;
    return section == END;
}
