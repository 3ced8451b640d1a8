/*
 * One input, read in blocks, as lines or as bytes; and the messages about it.
 *
 * Spans into the input are valid until the next call that reads. INPUT_PADDING readable bytes
 * follow each, so a scanner may load whole words past the end.
 */
#ifndef IO_INPUT_H
#define IO_INPUT_H

#include "io/stream.h"

#include <stdint.h>

enum { INPUT_PADDING = 64, MOST_NOTES = 12 };

struct format;

/* One kind of loss, counted until the summary warning. */
struct note {
    const char *format;
    char *text; /* of the first */
    uint64_t line, count;
};

struct input {
    char *next, *end; /* read and not yet consumed */
    uint64_t line;    /* of the line last returned; 0 in binary input */

    char *name;                  /* "-", a path, or ARCHIVE:MEMBER */
    struct span source;          /* the name, with "#2" in a second report; a NUL follows */
    const struct format *format; /* set by format/walk.h */
    bool is_plain_file;          /* `name` can be opened to get the same bytes */
    bool is_derived;             /* a spool or a sibling made it, so messages give no place in it */
    bool lacks_last_newline;     /* known once that line is returned */
    bool has_errors;
    const char *loss;                     /* why the current report is not whole; else NULL */
    void (*end_report)(struct input *in); /* told of each wanted report's end, unless NULL */
    uint64_t report, wanted_report;       /* counted from 1; all are wanted if 0 */

    /* The rest is private to io/. */
    struct stream *stream;
    char *block;
    size_t capacity;
    uint64_t bytes_read;
    bool at_end, is_unpacked;
    struct bomb_limit *bomb_limit;
    struct buffer source_text;
    struct note notes[MOST_NOTES];
    size_t note_count;
};

/* Takes over the stream and copies the name. */
struct input *input_open(struct stream *stream, const char *name);

/* The same for a stream that is unpacked from `outer`. */
struct input *input_open_inside(const struct input *outer, struct stream *stream, const char *name);

/* Gives the summary warning, reports a stream that failed, and frees the input. */
void input_close(struct input *in);

/* Frees the input without a word. */
void input_discard(struct input *in);

/* From the next read on, if that is more than the usual size. Spans into the input end here. */
void input_read_in_blocks_of(struct input *in, size_t size);

/* All that is buffered, which is at least `size` bytes unless the input ends first. */
struct span input_peek(struct input *in, size_t size);

/* Consumes bytes that input_peek has shown. */
static inline void input_skip(struct input *in, size_t size)
{
    in->next += size;
}

/* Consumes all that is left, and adds it to `out`. */
void input_copy(struct input *in, struct buffer *out);

/* How many bytes have been consumed. */
static inline uint64_t input_offset(const struct input *in)
{
    return in->bytes_read - (uint64_t)(in->end - in->next);
}

/* Whether reading stopped early, for a reason that input_close will report. */
static inline bool input_is_broken(const struct input *in)
{
    return in->at_end && in->stream->error[0];
}

/*
 * Buffers at least one whole line, and returns its LF; NULL at the end. A last line is given the LF
 * it lacks, unless the stream failed, as a sibling's then has: then it is a fragment, and dropped.
 */
char *input_buffer_line(struct input *in);

/* The next line, without its LF or CRLF, which still follows it in memory. False at the end. */
static inline bool input_line(struct input *in, struct span *line)
{
    char *end = memchr(in->next, '\n', (size_t)(in->end - in->next));

    if (!end && !(end = input_buffer_line(in)))
        return false;
    *line = span_between(in->next, end > in->next && end[-1] == '\r' ? end - 1 : end);
    in->next = end + 1;
    in->line++;
    return true;
}

/* Puts back the line that input_line has just returned. */
static inline void input_unread_line(struct input *in, struct span line)
{
    in->next -= in->next - line.data;
    in->line--;
}

/*
 * For the hottest loops: consumes many whole lines at once, each with its LF (and CR, if any). The
 * caller counts them in in->line. False at the end.
 */
bool input_lines(struct input *in, struct span *lines);

/*
 * Call at the start of each report or profile in the input, the first too (a reader that never
 * calls it has one). Updates in->source. Returns false if FILE#N asked for another.
 */
bool input_begin_report(struct input *in);

/*
 * Bad input: the run will end with status 1. The place is the current line, or in binary input the
 * byte offset. Silent at the end of a broken stream, whose own failure is the better message.
 */
void input_error(struct input *in, const char *format, ...) PRINTF_LIKE(2, 3);

/* The same at another line; 0 for the input as a whole. */
void input_error_at(struct input *in, uint64_t line, const char *format, ...) PRINTF_LIKE(3, 4);

/*
 * Something is inferred or ambiguous at `line` (or 0). A report's notes make one warning
 * when it ends; of those with the same format, the first is shown and the others are counted.
 */
void input_note(struct input *in, uint64_t line, const char *format, ...) PRINTF_LIKE(3, 4);

/*
 * The same where costs are, or may be, missing or misplaced. Like an error, this makes the report
 * incomplete: the meta view says so, and no gate passes on it.
 */
void input_loss(struct input *in, uint64_t line, const char *format, ...) PRINTF_LIKE(3, 4);

#endif
