#include "cg-sort/raw/header.h"

#include <inttypes.h>

/* Those up to EVENT are about a whole profile, and the next ones about a part. */
enum header_key {
    VERSION,
    CREATOR,
    POSITIONS,
    PID,
    CMD,
    DESC,
    EVENT,
    PART,
    THREAD,
    EVENTS,
    SUMMARY,
    TOTALS,
    OTHER_KEY,
    CALLGRIND_LINE,
};

/* The least share of a summary that whole files have costs for. A script's start-up has none. */
static const double least_of_opening_summary = 0.9, least_of_closing_summary = 0.5;

static const char *const key_names[] = {"version", "creator", "positions", "pid",
                                        "cmd",     "desc",    "event",     "part",
                                        "thread",  "events",  "summary",   "totals"};

static bool has_key(const struct cg_header *head, enum header_key key)
{
    return head->keys_seen & 1U << key;
}

/* It may be negative; or a point, which the Perl tools read as 0. */
static bool lex_raw_count(struct span *cursor, int64_t *count)
{
    return lex_raw_number(cursor, count) ||
           (lex_peek(*cursor) == '-' && lex_integer(cursor, count)) || lex_char(cursor, '.');
}

const char *parse_counts(struct span text, int64_t *counts, size_t width)
{
    memset(counts, 0, width * sizeof *counts);
    for (size_t i = 0; lex_blanks(&text), text.size; i++) {
        struct span word = text;
        int64_t count = 0;

        if (!lex_raw_count(&text, &count) || (text.size && !is_blank(text.data[0]))) {
            word = lex_word(&word);
            lex_char(&word, '-');
            return lex_run(&word, DIGITS).size && !word.size ? BEYOND_COUNT_LIMIT
                                                             : "a count is not a number";
        }
        if (i == width)
            return "there are more counts than events";
        counts[i] = count;
    }
    return NULL;
}

static bool set_positions(struct cg_header *head, struct span names)
{
    size_t count = 0;

    head->line_place = head->address_place = MOST_POSITIONS;
    for (struct span name; count < MOST_POSITIONS && (name = lex_word(&names)).size; count++) {
        if (span_is(name, "line"))
            head->line_place = count;
        else if (span_is(name, "instr") || span_is(name, "addr"))
            head->address_place = count;
    }
    head->position_count = count ? count : 1;
    head->profile->has_lines = head->line_place < MOST_POSITIONS;
    head->profile->has_addresses = head->address_place < MOST_POSITIONS;
    return count && names.size == 0;
}

static void choose_dialect(struct cg_header *head)
{
    const unsigned own_keys =
        1U << CMD | 1U << DESC | 1U << EVENTS | 1U << SUMMARY | 1U << OTHER_KEY;
    const bool is_cachegrind = has_key(head, CMD) && !(head->keys_seen & ~own_keys);

    head->profile->dialect = is_cachegrind ? DIALECT_CACHEGRIND : DIALECT_CALLGRIND;
    if (head->creator == BY_CALLGRIND)
        head->contexts = CONTEXTS_ALL;
    else
        head->contexts = is_cachegrind || has_key(head, CREATOR) ? CONTEXTS_NONE : CONTEXTS_DEPTH;
}

void cg_header_note_callgrind(struct cg_header *head)
{
    head->keys_seen |= 1U << CALLGRIND_LINE;
    choose_dialect(head);
}

static void begin_profile(struct cg_header *head)
{
    head->keys_seen = 0;
    head->creator = BY_OTHER;
    cg_begin(head->profile);
    set_positions(head, SPAN("line"));
    choose_dialect(head);
}

void cg_header_open(struct cg_header *head, struct cg_profile *profile)
{
    *head = (struct cg_header){.profile = profile};
    begin_profile(head);
}

static void check_sums(const struct cg_header *head, const struct declared *declared,
                       const char *key)
{
    const struct cg_profile *profile = head->profile;
    size_t i = 0;

    while (i < profile->width && declared->counts[i] == profile->totals[i])
        i++;
    if (!declared->is_valid)
        input_error_at(profile->in, declared->line,
                       "%s: expected a count for each event, within the limit of signed 64 bits",
                       key);
    else if (i < profile->width)
        input_error_at(profile->in, declared->line,
                       "%s: declares %" PRId64 " for %.*s, but the costs add up to %" PRId64
                       "; the file is damaged or cut off",
                       key, declared->counts[i], SPAN_QUOTE(cg_text(profile, profile->events[i])),
                       profile->totals[i]);
}

static bool falls_short(const struct cg_profile *profile, const struct declared *summary)
{
    const double least =
        summary->precedes_costs ? least_of_opening_summary : least_of_closing_summary;

    return summary->is_valid && summary->counts[0] > 0 &&
           (double)profile->totals[0] < least * (double)summary->counts[0];
}

/* Callgrind's opening summary can be 0, too large or wrapped round, so it proves nothing alone. */
static void check_open_end(const struct cg_header *head)
{
    const struct cg_profile *profile = head->profile;
    const struct declared *summary = &head->summary;
    const bool is_whole =
        summary->is_valid && summary->counts[0] == profile->totals[0] && head->has_body;

    if (head->creator == BY_CALLGRIND && (summary->line ? !is_whole : !head->has_body))
        input_error(profile->in, "the file is cut off before its totals: line");
    else if (head->creator == BY_CALLGRIND)
        input_loss(profile->in, 0, "no totals: line, so calls or later parts may be cut off");
    else if (head->creator == BY_XDEBUG && !summary->line)
        input_loss(profile->in, 0,
                   "no summary: line, so the script was killed or the file cut off");
    else if (falls_short(profile, summary))
        input_loss(profile->in, summary->line,
                   "summary: declares %" PRId64 ", but the costs add up to only %" PRId64
                   ", so the file may be cut off",
                   summary->counts[0], profile->totals[0]);
}

static void check_part(const struct cg_header *head)
{
    const struct cg_profile *profile = head->profile;

    if (!profile->width)
        input_error(profile->in, "the file is cut off before its events: line");
    else if (head->totals.line)
        check_sums(head, &head->totals, "totals");
    else if (profile->dialect != DIALECT_CACHEGRIND)
        check_open_end(head);
    else if (head->summary.line)
        check_sums(head, &head->summary, "summary");
    else
        input_error(profile->in, "the file is cut off before its summary: line");
}

void cg_header_finish(struct cg_header *head)
{
    if (!head->has_damage && !head->profile->has_overflowed &&
        !head->profile->request->settings->input.head_only)
        check_part(head);
    cg_end_part(head->profile);
    head->has_body = head->has_damage = false;
    head->summary.line = head->totals.line = 0;
    head->summary.is_valid = false;
}

static bool is_closed(const struct cg_header *head)
{
    return head->profile->width &&
           (head->totals.line ||
            (head->summary.line && head->profile->dialect == DIALECT_CACHEGRIND));
}

/* Files joined with cat, and Xdebug's appended runs. */
static void next_profile(struct cg_header *head)
{
    cg_header_finish(head);
    begin_profile(head);
}

/* Headers may stand anywhere, so only one that cannot be about the costs above it ends them. */
static void end_part_before(struct cg_header *head, enum header_key key)
{
    const bool is_repeated = key <= CMD && key != POSITIONS && has_key(head, key);

    if (!head->has_body && !is_closed(head))
        return;
    if (key == PART || key == THREAD || key == EVENTS || (key == POSITIONS && is_closed(head)))
        cg_header_finish(head);
    else if (is_repeated || (key <= EVENT && is_closed(head)))
        next_profile(head);
}

static void declare(struct cg_header *head, struct declared *declared, struct span value)
{
    declared->line = head->profile->in->line;
    declared->precedes_costs = !head->has_body;
    declared->is_valid = !parse_counts(value, declared->counts, LIMIT_EVENTS) && value.size;
}

static void take_value(struct cg_header *head, enum header_key key, struct span value)
{
    struct cg_profile *profile = head->profile;
    const struct span trimmed = span_trim(value);

    if (key == CREATOR && span_starts(trimmed, "callgrind")) {
        head->creator = BY_CALLGRIND;
    } else if (key == CREATOR && span_starts(trimmed, "xdebug")) {
        head->creator = BY_XDEBUG;
    } else if (key == CMD) {
        buffer_set(&profile->command, value);
    } else if (key == DESC && profile->parts_done == 0) {
        put_span(&profile->descriptions, value);
        put_char(&profile->descriptions, '\n');
    } else if (key == PART) {
        lex_raw_number(&value, &profile->part);
    } else if (key == THREAD) {
        profile->thread = names_add(&profile->names, trimmed);
    } else if (key == POSITIONS && !set_positions(head, trimmed)) {
        input_error(profile->in, "expected positions from instr, bb and line, not '%.*s'",
                    SPAN_QUOTE(trimmed));
        head->has_damage = true;
    } else if (key == EVENTS) {
        head->has_damage |= !cg_set_events(profile, value);
    } else if (key == SUMMARY || key == TOTALS) {
        declare(head, key == SUMMARY ? &head->summary : &head->totals, trimmed);
    }
}

static void take_header(struct cg_header *head, enum header_key key, struct span name,
                        struct span value)
{
    end_part_before(head, key);
    head->keys_seen |= 1U << key;
    head->is_in_command = key == CMD && !head->profile->width;
    lex_blanks(&value);
    take_value(head, key, value);
    choose_dialect(head);
    cg_describe(head->profile, name, span_trim(value));
    cg_show_record(head->profile, &(struct cg_record){RECORD_HEADER, name, .value = value});
}

bool cg_header_take(struct cg_header *head, struct span line)
{
    struct span value = line;
    const struct span name = lex_run(&value, LOWER_CASE "_-");
    const bool is_header = name.size && lex_char(&value, ':');
    enum header_key key = VERSION;

    while (key < OTHER_KEY && !(is_header && span_is(name, key_names[key])))
        key++;
    if (key == OTHER_KEY && head->is_in_command && line.data[0] != '#') {
        put_char(&head->profile->command, '\n');
        put_span(&head->profile->command, line);
    } else if (is_header) {
        take_header(head, key, name, value);
    } else if (span_starts(line, "==== NEW PROFILING FILE") ||
               span_starts(line, "# callgrind format")) {
        if (head->has_body || is_closed(head))
            next_profile(head);
        cg_header_note_callgrind(head);
    } else {
        return line.data[0] == '#';
    }
    return true;
}
