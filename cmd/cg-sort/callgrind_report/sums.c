#include "cg-sort/callgrind_report/sums.h"

#include "base/diag.h"
#include "base/jobs.h"
#include "cg-sort/raw/header.h"
#include "io/files/source_file.h"

#include <unistd.h>

static void check(struct callgrind_sums *sums, bool fits)
{
    if (!fits && !sums->has_failed)
        diag_error(BEYOND_COUNT_LIMIT);
    sums->has_failed |= !fits;
}

static void refuse(struct callgrind_sums *sums, struct input *in, const char *why)
{
    if (!sums->has_failed)
        input_error_at(in, 0, "%s", why);
    sums->has_failed = true;
}

void callgrind_sums_add(struct callgrind_sums *sums, int64_t *row, const int64_t *costs)
{
    check(sums, counts_add(row, costs, sums->width));
}

/* `text` has the counts as they were written. */
static void mark_given(int64_t *row, size_t event_count, struct span text)
{
    for (size_t i = 0; i < event_count; i++) {
        const struct span word = lex_word(&text);

        row[event_count + i] = word.size && word.data[0] != '.';
    }
}

static struct span keep(struct callgrind_sums *sums, struct span text)
{
    return arena_copy(&sums->names.arena, text);
}

static void take_header(struct callgrind_sums *sums, const struct cg_profile *profile,
                        struct span key, struct span value)
{
    static const char *const fields[HEAD_FIELDS] = {"creator", "pid", "part", "thread"};

    if (span_is(key, "events") && !events_take(&sums->events, &sums->names, profile)) {
        refuse(sums, profile->in, "the parts have different events; only tables can join them");
    } else if (span_is(key, "events")) {
        sums->width = sums->costs.width = sums->lines.width = 2 * sums->events.count;
        sums->calls.width = sums->line_calls.width = sums->width + 1;
    } else if (span_is(key, "summary") || span_is(key, "totals")) {
        int64_t *row = span_is(key, "summary") ? sums->summary : sums->totals;

        parse_counts(value, row, sums->events.count);
        mark_given(row, sums->events.count, value);
    } else if (!sums->width && span_is(key, "desc") && !span_starts(value, "Option:")) {
        put_span(&sums->descriptions, value);
        put_char(&sums->descriptions, '\n');
    }
    for (size_t i = 0; i < HEAD_FIELDS && !sums->width; i++)
        if (span_is(key, fields[i]))
            sums->fields[i] = keep(sums, value);
}

/* Without the working folder. */
static void set_file(struct callgrind_sums *sums, struct span file)
{
    lex_literal(&file, sums->folder.data);
    sums->file = names_add(&sums->names, file);
}

static uint32_t find_function(struct callgrind_sums *sums, struct span file, struct span name)
{
    const uint32_t count = tally_size(&sums->costs);

    buffer_set(&sums->label, file);
    put_char(&sums->label, ':');
    put_span(&sums->label, name);

    const uint32_t id = tally_entry(&sums->costs, buffer_span(&sums->label));

    if (id == count) {
        RESERVE(sums->functions, sums->function_capacity, (size_t)count + 1);
        sums->functions[id] = (struct summed_function){.object = NO_ID};
    }
    return id;
}

/* A function lies in the last file that was named, even if that was for inlined code. */
static void enter(struct callgrind_sums *sums, const struct cg_profile *profile,
                  const struct cg_record *record)
{
    const struct cg_function *named = &record->site->function;

    sums->function =
        find_function(sums, sums->names.items[sums->file], cg_text(profile, named->name));
    sums->functions[sums->function].is_listed = true;
    pairs_add(&sums->entered, sums->file, 0);
    sums->has_objects |= named->object != NO_NAME;
    if (record->kind == RECORD_FUNCTION)
        sums->functions[sums->function].object =
            names_add(&sums->names, cg_text(profile, named->object));
}

/* A callee's file that is spelled out keeps the working folder. */
static void add_call(struct callgrind_sums *sums, const struct cg_profile *profile,
                     const struct cg_record *record, const int64_t *row)
{
    const struct span file = record->callee.home == NO_ID || record->callee.home == NO_NAME
                                 ? sums->names.items[sums->file]
                                 : cg_text(profile, record->callee.home);
    const struct pair ends = {sums->function,
                              find_function(sums, file, cg_text(profile, record->callee.name))};

    check(sums, tally_add(&sums->calls, KEY(ends), row));
    if (!sums->keeps_lines)
        return;

    const size_t count = sums->places.count;
    const struct pair key = {pairs_add(&sums->places, sums->file, record->line), ends.second};

    if (key.first == count) {
        RESERVE(sums->first_callers, sums->place_capacity, count + 1);
        sums->first_callers[count] = sums->function;
    }
    if (sums->first_callers[key.first] == sums->function)
        check(sums, tally_add(&sums->line_calls, KEY(key), row));
}

static void take_cost(struct callgrind_sums *sums, const struct cg_profile *profile,
                      const struct cg_record *record)
{
    int64_t row[MOST_ROW_COUNTS + 1];

    memcpy(row, record->counts, sums->events.count * sizeof *row);
    mark_given(row, sums->events.count, record->value);
    row[sums->width] = record->call_count;
    if (record->call_count) {
        add_call(sums, profile, record, row);
        return;
    }
    if (record->kind == RECORD_CALL && !counts_are_zero(row, sums->events.count))
        input_note(profile->in, profile->in->line,
                   "callgrind_annotate takes the cost after calls=0 for the caller's own, which "
                   "it is not; cg-sort has the right sums");
    callgrind_sums_add(sums, tally_counts(&sums->costs, sums->function), row);
    if (sums->keeps_lines)
        check(sums, lines_add(&sums->lines, sums->file, record->line, row));
}

static void watch(const struct cg_profile *profile, const struct cg_record *record, void *target)
{
    struct callgrind_sums *sums = target;
    const bool is_cost = record->kind == RECORD_COST || record->kind == RECORD_CALL;

    await_turn();
    if (!profile->is_wanted || sums->has_failed)
        return;
    if (record->kind == RECORD_HEADER)
        take_header(sums, profile, record->key, record->value);
    if (record->kind == RECORD_FILE || record->kind == RECORD_INLINED_FILE)
        set_file(sums, cg_text(profile, record->site->file));
    if (record->kind == RECORD_HEADER || record->kind == RECORD_FILE || !profile->width)
        return;
    if (!is_cost || sums->function == NO_ID)
        enter(sums, profile, record);
    if (is_cost)
        take_cost(sums, profile, record);
}

static void deliver(const struct cg_profile *profile, void *target)
{
    struct callgrind_sums *sums = target;

    if (profile->dialect == DIALECT_PRINTED) {
        refuse(sums, profile->in, "this is a printed report, and not a profile");
    } else if (!sums->source.size) {
        sums->source = keep(sums, span_of(profile->in->name));
        sums->has_time = file_time(profile->in->name, &sums->time);
        buffer_set(&sums->command, buffer_span(&profile->command));
    } else if (!span_is(sums->source, profile->in->name)) {
        refuse(sums, profile->in, "the report is of one profile; cg-sort --report sums several");
    } else if (sums->summary[0] || sums->totals[0]) {
        input_note(profile->in, 0,
                   "callgrind_annotate sums all parts, but takes the total of the last; "
                   "cg-sort has the right shares");
    }
}

void callgrind_sums_open(struct callgrind_sums *sums, const struct settings *settings,
                         bool keeps_lines, struct cg_request *request)
{
    char *folder = getcwd(NULL, 0);

    *sums = (struct callgrind_sums){keeps_lines, .function = NO_ID};
    *request = (struct cg_request){settings,       .keeps_contexts = true, .is_for_report = true,
                                   .watch = watch, .deliver = deliver,     .target = sums};
    names_add(&sums->names, SPAN(""));
    put_format(&sums->folder, "%s/", folder ? folder : "/");
    buffer_string(&sums->folder);
    free(folder);
}

void callgrind_sums_close(struct callgrind_sums *sums)
{
    names_free(&sums->names);
    buffer_free(&sums->command);
    buffer_free(&sums->descriptions);
    tally_free(&sums->costs);
    free(sums->functions);
    tally_free(&sums->calls);
    lines_free(&sums->lines);
    pairs_free(&sums->entered);
    pairs_free(&sums->places);
    free(sums->first_callers);
    tally_free(&sums->line_calls);
    buffer_free(&sums->folder);
    buffer_free(&sums->label);
}

/* A function that is called costs what those calls do; any other, itself and its own calls. */
static void include_calls(struct callgrind_sums *sums)
{
    bool *is_called = ecalloc(tally_size(&sums->costs), sizeof *is_called);

    for (uint32_t call = 0; call < tally_size(&sums->calls); call++) {
        const uint32_t callee = tally_pair(&sums->calls, call).second;

        is_called[callee] = sums->functions[callee].is_listed = true;
        memset(tally_counts(&sums->costs, callee), 0, sums->width * sizeof(int64_t));
    }
    for (uint32_t call = 0; call < tally_size(&sums->calls); call++) {
        const struct pair ends = tally_pair(&sums->calls, call);
        const int64_t *costs = tally_counts(&sums->calls, call);

        callgrind_sums_add(sums, tally_counts(&sums->costs, ends.second), costs);
        if (!is_called[ends.first])
            callgrind_sums_add(sums, tally_counts(&sums->costs, ends.first), costs);
    }
    free(is_called);
}

void callgrind_sums_finish(struct callgrind_sums *sums, bool is_inclusive)
{
    check(sums, lines_merge(&sums->lines));
    if (is_inclusive)
        include_calls(sums);
}
