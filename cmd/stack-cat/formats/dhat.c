/* DHAT's JSON, from Valgrind or dhat-rs: what each allocating stack asked for, held and touched. */
#include "stack-cat/formats/formats.h"
#include "stack-cat/formats/json.h"

#include "text/lex.h"
#include "text/suffix.h"

struct dhat_cost {
    const char *column, *key, *old_key;
    const char *flag; /* the member that says whether records have it; NULL if all do */
};

static const struct dhat_cost of_heap[] = {
    {"total_bytes", "tb", "tb", NULL},
    {"total_blocks", "tbk", "tbk", NULL},
    {"peak_bytes", "gb", "gb", "bklt"},
    {"end_bytes", "eb", "fb", "bklt"},
    {"read_bytes", "rb", "rb", "bkacc"},
    {"written_bytes", "wb", "wb", "bkacc"},
    {0},
};

static const struct dhat_cost of_ad_hoc[] = {
    {"total_units", "tb", "tb", NULL},
    {"total_events", "tbk", "tbk", NULL},
    {0},
};

static json_object *cost_in(const json_object *record, const struct dhat_cost *cost)
{
    return member(record, member(record, cost->key) ? cost->key : cost->old_key);
}

/* "0xADDRESS: FUNCTION (FILE:LINE)", with ":COLUMN" from dhat-rs; or "(in OBJECT)". */
static struct frame parse_frame(struct span text, struct buffer *scratch)
{
    struct frame frame = {.line = UNKNOWN};
    const struct span address = span_starts(text, "0x") ? lex_until(&text, ':') : SPAN("");
    struct span name = text = span_trim(text), place = {0};

    (void)scratch;
    cut_parenthesised(&name, &place);
    if (lex_literal(&place, "in ")) {
        frame.object = place;
    } else if (cut_count(&place, ':', &frame.line)) {
        cut_count(&place, ':', &frame.line);
        frame.file = span_is(place, UNKNOWN_NAME) ? SPAN("") : place;
        frame.line = frame.file.size ? frame.line : UNKNOWN;
    } else {
        name = text;
    }
    frame.function = span_is(name, UNKNOWN_NAME) ? address : name;
    return frame;
}

static bool is_valgrinds_own(struct span text)
{
    return span_find(text, "/vgpreload_") || span_find(text, "vg_replace_");
}

/* Returns what is wrong with the record, or NULL. */
static const char *read_record(struct recording *recording, const json_object *record,
                               const struct dhat_cost *const *costs, const json_object *frames)
{
    const json_object *stack = member(record, "fs");

    recording->depth = 0;
    for (size_t i = 0; i < length_of(stack); i++) {
        const struct span text = text_of(item(frames, (size_t)count_of(item(stack, i))));

        if (!text.size)
            return "a frame is not in the table of frames";
        if (recording->depth || !is_valgrinds_own(text))
            recording_push(recording, recording_frame_of(recording, text, parse_frame));
    }
    for (size_t i = 0; costs[i]; i++)
        if ((recording->costs[i] = count_of(cost_in(record, costs[i]))) == UNKNOWN)
            return "a count is missing, or out of range";
    recording_add(recording, LEAF_FIRST);
    return NULL;
}

static void read_document(struct recording *recording, json_object *document)
{
    const struct span mode = text_of(member(document, "mode"));
    const json_object *records = member(document, member(document, "aps") ? "aps" : "pps");
    const struct dhat_cost *costs[COUNT_OF(of_heap)] = {0};

    recording_state(recording, "mode", mode);
    recording_state(recording, "cmd", text_of(member(document, "cmd")));
    for (const struct dhat_cost *cost = span_ends(mode, "ad-hoc") ? of_ad_hoc : of_heap;
         cost->column; cost++)
        if (!cost->flag || cost_in(item(records, 0), cost) ||
            json_object_get_boolean(member(document, cost->flag)))
            costs[recording_event(recording, span_of(cost->column), span_of(cost->column))] = cost;
    for (size_t i = 0; i < length_of(records); i++) {
        const char *fault =
            read_record(recording, item(records, i), costs, member(document, "ftbl"));

        if (fault && !recording->in->has_errors)
            input_error_at(recording->in, 0, "record %zu: %s", i + 1, fault);
    }
}

void read_dhat(struct recording *recording)
{
    read_json(recording, read_document);
}
