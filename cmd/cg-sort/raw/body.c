/* The body of a Cachegrind or Callgrind file, from any producer. */
#include "cg-sort/raw/header.h"
#include "cg-sort/raw/name_ids.h"
#include "cg-sort/raw/scan.h"

enum { MOST_COMPLAINTS = 10 };

struct cg_reader {
    struct cg_profile *profile;
    struct cg_header head;
    struct name_ids ids;
    struct cg_site site;
    uint32_t last_fl;          /* NO_ID before the first */
    struct cg_function callee; /* NO_ID for a home or object that the next call leaves out */
    uint32_t callee_stack;
    int64_t call_count;
    enum { OWN_COST, CALL_COST, JUMP_SOURCE } next_cost;
    uint64_t base[MOST_POSITIONS]; /* of relative positions */
    uint64_t complaints, report;
    int64_t counts[LIMIT_EVENTS];
    struct line_lists run; /* one list, of the cost lines that are being taken together */
};

static void complain(struct cg_reader *reader, const char *what, struct span line)
{
    reader->head.has_damage = true;
    if (++reader->complaints <= MOST_COMPLAINTS)
        input_error(reader->profile->in, "%s: '%.*s'%s", what, SPAN_QUOTE(line),
                    reader->complaints == MOST_COMPLAINTS ? "; further faults go unreported" : "");
}

static uint32_t resolve(struct cg_reader *reader, enum name_kind kind, struct span text,
                        uint32_t *stack)
{
    struct context meaning;

    if (!name_ids_resolve(&reader->ids, reader->profile, kind, reader->head.contexts, text,
                          &meaning))
        complain(reader, "a name's id was never defined", text);
    if (stack)
        *stack = meaning.stack;
    return meaning.name;
}

/* cg_annotate lists a name even if no cost follows it. */
static void list_without_cost(struct cg_reader *reader)
{
    static const int64_t nothing[LIMIT_EVENTS];
    struct cg_profile *profile = reader->profile;

    if (profile->request->is_for_report && profile->request->tally_count &&
        profile->dialect == DIALECT_CACHEGRIND && profile->width) {
        cg_add_to(profile, 0, &reader->site, nothing);
        reader->head.has_body = true;
    }
}

static void set_unnamed(struct cg_reader *reader)
{
    const bool is_cachegrind = reader->profile->dialect == DIALECT_CACHEGRIND;
    const struct span name = is_cachegrind ? SPAN("<unspecified>") : SPAN(UNKNOWN_NAME);

    reader->site.function.name = reader->site.stack = names_add(&reader->profile->names, name);
}

static void take_fl(struct cg_reader *reader, struct span text)
{
    reader->last_fl = resolve(reader, NAME_OF_FILE, text, NULL);
    reader->site.file = reader->site.function.home = reader->last_fl;
    if (reader->profile->dialect == DIALECT_CACHEGRIND)
        set_unnamed(reader);
    list_without_cost(reader);
    cg_show_record(reader->profile, &(struct cg_record){RECORD_FILE, .site = &reader->site});
}

/* lsprof has no fl=, and writes fi= in its place. */
static void take_fn(struct cg_reader *reader, struct span text)
{
    struct cg_site *site = &reader->site;

    site->function.name = resolve(reader, NAME_OF_FUNCTION, text, &site->stack);
    if (reader->last_fl != NO_ID)
        site->file = reader->last_fl;
    site->function.home = site->file;
    list_without_cost(reader);
    cg_show_record(reader->profile, &(struct cg_record){RECORD_FUNCTION, .site = site});
}

static void take_inlined_file(struct cg_reader *reader, struct span text)
{
    reader->site.file = resolve(reader, NAME_OF_FILE, text, NULL);
    cg_show_record(reader->profile,
                   &(struct cg_record){RECORD_INLINED_FILE, .site = &reader->site});
}

/* What follows the count is the target, which no view shows. */
static void take_calls(struct cg_reader *reader, struct span text, struct span line)
{
    lex_blanks(&text);
    reader->call_count = 0;
    if (!lex_raw_number(&text, &reader->call_count) || (text.size && !is_blank(text.data[0])))
        complain(reader,
                 is_digit(lex_peek(text)) ? BEYOND_COUNT_LIMIT : "expected a count of calls", line);
    reader->next_cost = CALL_COST;
    if (reader->profile->dialect == DIALECT_CACHEGRIND)
        cg_header_note_callgrind(&reader->head);
}

/* "key=value". Names on call and jump lines must be read too, since they may define ids. */
static bool take_specification(struct cg_reader *reader, struct span line)
{
    struct span text = line;

    if (lex_literal(&text, "jcnd=") || lex_literal(&text, "jump="))
        reader->next_cost = JUMP_SOURCE;
    else if (lex_literal(&text, "fn="))
        take_fn(reader, text);
    else if (lex_literal(&text, "cfn="))
        reader->callee.name = resolve(reader, NAME_OF_FUNCTION, text, &reader->callee_stack);
    else if (lex_literal(&text, "calls="))
        take_calls(reader, text, line);
    else if (lex_literal(&text, "fl="))
        take_fl(reader, text);
    else if (lex_literal(&text, "fi=") || lex_literal(&text, "fe="))
        take_inlined_file(reader, text);
    else if (lex_literal(&text, "cfi=") || lex_literal(&text, "cfl="))
        reader->callee.home = resolve(reader, NAME_OF_FILE, text, NULL);
    else if (lex_literal(&text, "ob="))
        reader->site.function.object = resolve(reader, NAME_OF_OBJECT, text, NULL);
    else if (lex_literal(&text, "cob="))
        reader->callee.object = resolve(reader, NAME_OF_OBJECT, text, NULL);
    else if (lex_literal(&text, "jfi="))
        resolve(reader, NAME_OF_FILE, text, NULL);
    else if (lex_literal(&text, "jfn=") || lex_literal(&text, "frfn="))
        resolve(reader, NAME_OF_FUNCTION, text, NULL);
    else
        return span_starts(line, "rec=") || span_starts(line, "bb=") || span_starts(line, "ln=");
    return true;
}

static bool lex_position(struct span *cursor, uint64_t *position)
{
    const char sign = lex_peek(*cursor);
    uint64_t value = 0;
    int64_t decimal;

    if (lex_char(cursor, '*'))
        return true;
    if (sign == '+' || sign == '-')
        lex_take(cursor, 1);
    if (!span_starts(*cursor, "0x") && lex_count(cursor, &decimal))
        value = (uint64_t)decimal;
    else if (!lex_address(cursor, &value))
        return false;
    *position = sign == '+' ? *position + value : sign == '-' ? *position - value : value;
    return true;
}

static uint32_t line_among(const struct cg_reader *reader, const uint64_t *positions)
{
    const uint64_t line = positions[reader->head.line_place];

    return line <= UINT32_MAX ? (uint32_t)line : 0;
}

static struct span outermost_frame(const struct cg_profile *profile, uint32_t stack)
{
    struct span frames = cg_text(profile, stack);

    return lex_until(&frames, FRAME_SEPARATOR);
}

static void add_call(struct cg_reader *reader, const uint64_t *positions)
{
    const bool wants_line = reader->profile->request->wants_call_lines;
    const struct cg_function *named = &reader->callee;
    const struct cg_call call = {
        reader->site.function,
        {named->name, named->home != NO_ID ? named->home : reader->site.file,
         named->object != NO_ID ? named->object : reader->site.function.object},
        wants_line ? reader->site.file : NO_NAME,
        wants_line ? line_among(reader, positions) : 0,
    };

    reader->profile->names_callee_files |= named->home != NO_ID;
    if (reader->profile->facets & FACET_STACK)
        reader->profile->has_cut_stacks |=
            !span_equal(outermost_frame(reader->profile, reader->site.stack),
                        outermost_frame(reader->profile, reader->callee_stack));
    if (reader->profile->request->wants_calls)
        cg_add_call(reader->profile, &call, reader->call_count, reader->counts);
    reader->callee.home = reader->callee.object = NO_ID;
}

static void add_own_cost(struct cg_reader *reader, const uint64_t *positions)
{
    reader->site.line = line_among(reader, positions);
    reader->site.address = positions[reader->head.address_place];
    cg_add_cost(reader->profile, &reader->site, reader->counts);
}

static bool lex_positions(const struct cg_reader *reader, struct span *text, uint64_t *positions)
{
    memcpy(positions, reader->base, sizeof reader->base);
    for (size_t i = 0; i < reader->head.position_count; i++)
        if (!lex_position(text, &positions[i]) || (!lex_blanks(text) && text->size))
            return false;
    return true;
}

static void show_cost(const struct cg_reader *reader, struct span counts, const uint64_t *positions)
{
    const bool is_call = reader->next_cost == CALL_COST;

    cg_show_record(reader->profile,
                   &(struct cg_record){is_call ? RECORD_CALL : RECORD_COST, .value = counts,
                                       &reader->site, line_among(reader, positions), reader->counts,
                                       reader->callee, is_call ? reader->call_count : 0});
}

static const char *parse_cost_line(struct cg_reader *reader, struct span text, uint64_t *positions)
{
    const bool has_positions = lex_positions(reader, &text, positions);

    if (!reader->profile->width)
        return "a cost comes before the events: line";
    if (!has_positions)
        return "a position is missing or not a number";

    const char *fault = parse_counts(text, reader->counts, reader->profile->width);

    if (!fault && reader->profile->request->watch)
        show_cost(reader, text, positions);
    return fault;
}

/* Relative positions count from the last cost line; in Valgrind's files, the last own cost. */
static void take_cost_line(struct cg_reader *reader, struct span line)
{
    uint64_t positions[MOST_POSITIONS + 1] = {0};
    const char *fault = parse_cost_line(reader, line, positions);

    if (fault && (reader->profile->width || !reader->head.has_damage))
        complain(reader, fault, line);
    else if (!fault && reader->next_cost == CALL_COST)
        add_call(reader, positions);
    else if (!fault && (reader->next_cost == OWN_COST ||
                        !counts_are_zero(reader->counts, reader->profile->width)))
        add_own_cost(reader, positions);
    if (reader->next_cost == OWN_COST || reader->head.creator != BY_CALLGRIND)
        memcpy(reader->base, positions, sizeof reader->base);
    reader->next_cost = OWN_COST;
    reader->head.has_body = true;
}

static void reset_context(struct cg_reader *reader)
{
    reader->site = (struct cg_site){0};
    set_unnamed(reader);
    reader->callee.name = reader->site.function.name;
    reader->last_fl = NO_ID;
    reader->callee.home = reader->callee.object = NO_ID;
    memset(reader->base, 0, sizeof reader->base);
    reader->report = reader->profile->in->report;
}

static void take_line(struct cg_reader *reader, struct span line)
{
    const bool is_body = !reader->head.is_in_command;

    if (line.size == 0 || (is_blank(line.data[0]) && span_trim(line).size == 0))
        return;
    if (is_body && starts_cost(line.data[0])) {
        take_cost_line(reader, line);
        return;
    }
    if (reader->next_cost == CALL_COST && line.data[0] != '#') {
        complain(reader, "expected the cost of the calls above", line);
        reader->callee.home = reader->callee.object = NO_ID;
    }
    if (line.data[0] != '#')
        reader->next_cost = OWN_COST;
    if (is_body && take_specification(reader, line))
        return;
    if (!cg_header_take(&reader->head, line))
        complain(reader, "not a line of this format", line);
    if (reader->report != reader->profile->in->report)
        reset_context(reader);
}

/* For scan_costs; 0 if cost lines may not be summed before they are handed on. */
static uint64_t mode_of(const struct cg_reader *reader)
{
    const struct cg_profile *profile = reader->profile;

    return profile->width && !(profile->facets & (FACET_LINE | FACET_ADDRESS)) &&
                   !profile->request->watch
               ? scan_mode(reader->head.position_count, profile->width)
               : 0;
}

/* A run of cost lines, as one sum. */
static void take_plain_costs(struct cg_reader *reader, struct piece *piece)
{
    struct cg_profile *profile = reader->profile;
    const size_t taken = scan_costs(piece, mode_of(reader), reader->counts);

    profile->in->line += taken;
    if (taken) {
        cg_add_cost(profile, &reader->site, reader->counts);
        reader->head.has_body = true;
        reader->next_cost = OWN_COST;
    }
}

/* The same where each cost keeps its line. */
static void take_numbered_costs(struct cg_reader *reader, struct span *lines)
{
    struct cg_profile *profile = reader->profile;
    const uint64_t first = profile->in->line;
    uint64_t positions[MOST_POSITIONS + 1] = {0};
    int64_t sums[LIMIT_EVENTS];

    memset(sums, 0, profile->width * sizeof *sums);
    reader->run.width = profile->width;
    for (struct span text = *lines; text.size; text = *lines) {
        const char *next =
            scan_cost(text.data, reader->head.position_count, profile->width, reader->counts);

        if (!next || !lex_positions(reader, &text, positions))
            break;
        profile->in->line++;
        *lines = span_between(next, span_end(*lines));
        memcpy(reader->base, positions, sizeof reader->base);
        if (!counts_add(sums, reader->counts, profile->width) ||
            !lines_add(&reader->run, 0, line_among(reader, positions), reader->counts))
            cg_check(profile, false);
    }
    if (profile->in->line != first) {
        cg_add_lines(profile, &reader->site, sums, reader->run.items);
        lines_clear(&reader->run);
        reader->head.has_body = true;
    }
}

static void take_costs(struct cg_reader *reader, struct piece *piece)
{
    const struct cg_profile *profile = reader->profile;

    if (mode_of(reader))
        take_plain_costs(reader, piece);
    else if (!(profile->facets & FACET_ADDRESS) && !profile->request->watch &&
             reader->next_cost == OWN_COST && !(reader->site.function.name & NESTED))
        take_numbered_costs(reader, &piece->lines);
}

static void take_piece(struct cg_reader *reader, struct piece piece)
{
    for (struct span line; piece.lines.size;) {
        if (starts_cost(piece.lines.data[0]) && reader->next_cost != CALL_COST &&
            reader->profile->width)
            take_costs(reader, &piece);
        if (!lex_line(&piece.lines, &line))
            break;
        reader->profile->in->line++;
        take_line(reader, line);
    }
}

void read_raw(struct input *in, const struct cg_request *request)
{
    struct cg_reader *reader = ecalloc(1, sizeof *reader);
    struct pieces *pieces = pieces_open(in, scan_ahead);

    reader->profile = cg_open(in, request);
    cg_header_open(&reader->head, reader->profile);
    reset_context(reader);
    for (struct piece piece; pieces_next(pieces, mode_of(reader), &piece);)
        take_piece(reader, piece);
    pieces_close(pieces);
    if (reader->next_cost == CALL_COST) {
        input_error(in, "the file is cut off after a calls= line");
        reader->head.has_damage = true;
    }
    cg_header_finish(&reader->head);
    cg_close(reader->profile);
    name_ids_free(&reader->ids);
    lines_free(&reader->run);
    free(reader);
}
