#include "dmt-cat/printed/methods.h"

#include "dmt-cat/printed/deduce.h"

/* How much of a method's name a row gave. */
enum detail { NO_NAME, WITHOUT_CLASS, WITHOUT_SIGNATURE, WHOLE_NAME };

/* What is known about an index, beside its method's cost. */
struct mention {
    uint32_t method;
    uint32_t spelling; /* of its whole name; NO_ID before there is one */
    enum detail detail;
    int64_t all_calls;
};

struct printed_relative {
    uint32_t mention;
    enum call_kind kind;
    struct call_total total;
    int64_t callee_calls;
};

static const struct method_cost unknown_cost = {UNKNOWN, UNKNOWN, UNKNOWN, {UNKNOWN, UNKNOWN}};

/* A name may have been cut short, so only a difference counts. */
bool methods_contradicts(const struct printed_methods *methods, enum trace_line_kind kind,
                         const struct trace_line *row)
{
    const uint32_t mention = pairs_find(&methods->indices, row->index, 0);
    const struct method_name name = parse_method_name(row->text);

    if (mention == NO_ID)
        return false;

    const struct method_cost *cost = &methods->profile->costs[methods->mentions[mention].method];
    const int64_t time = kind == LINE_EXCLUSIVE   ? cost->self
                         : kind == LINE_INCLUSIVE ? cost->inclusive
                                                  : UNKNOWN;

    if (time != UNKNOWN && time != row->time)
        return true;
    if (methods->mentions[mention].spelling == NO_ID || !name.method.size)
        return false;

    const struct span known = methods->spellings.items[methods->mentions[mention].spelling];

    return !span_equal(known, span_between(row->text.data, span_end(name.method)));
}

static uint32_t new_method(struct trace *profile, const struct trace_line *row)
{
    uint32_t method = 0;

    while (method < PSEUDO_METHODS && !(span_equal(row->text, profile->methods[method].function) &&
                                        profile->methods[method].id == NO_ID))
        method++;
    if (method == PSEUDO_METHODS)
        method = trace_add_method(profile, row->index, (struct method_name){0});
    profile->methods[method].id = row->index;
    profile->costs[method] = unknown_cost;
    return method;
}

/* Under a class, a row leaves out the class's name. */
static void name_method(struct printed_methods *methods, struct mention *mention,
                        enum trace_line_kind kind, struct span text)
{
    struct method_name name = parse_method_name(text);
    enum detail detail = name.method.size ? WHOLE_NAME : text.size ? WITHOUT_SIGNATURE : NO_NAME;

    if (detail == WHOLE_NAME && mention->spelling == NO_ID)
        mention->spelling =
            names_add(&methods->spellings, span_between(text.data, span_end(name.method)));
    if (kind == LINE_MEMBER && detail == WITHOUT_SIGNATURE) {
        detail = WITHOUT_CLASS;
        if (methods->group.size) {
            name.method = name.class;
            name.class = buffer_span(&methods->group);
        }
    }
    if (detail > mention->detail && mention->method >= PSEUDO_METHODS) {
        mention->detail = detail;
        trace_name_method(methods->profile, mention->method, name);
    }
}

static uint32_t mention_of(struct printed_methods *methods, enum trace_line_kind kind,
                           const struct trace_line *row)
{
    const size_t count = methods->indices.count;
    const uint32_t mention = pairs_add(&methods->indices, row->index, 0);

    if (mention == count) {
        RESERVE(methods->mentions, methods->mention_capacity, count + 1);
        methods->mentions[mention] =
            (struct mention){new_method(methods->profile, row), NO_ID, NO_NAME, UNKNOWN};
    }
    if (methods->mentions[mention].detail != WHOLE_NAME)
        name_method(methods, &methods->mentions[mention], kind, row->text);
    return mention;
}

static struct method_cost *cost_of(const struct printed_methods *methods, uint32_t mention)
{
    return &methods->profile->costs[methods->mentions[mention].method];
}

/* An arc has a row for each kind of call. Where rows of a kind are lost, its total is unknown. */
static void take_total(struct call_total *totals, const struct printed_relative *relative,
                       const bool *is_lost)
{
    const enum call_kind other = relative->kind == PLAIN ? RECURSIVE : PLAIN;

    totals[relative->kind] = relative->total;
    if (is_lost[other] && totals[other].calls == 0)
        totals[other] = (struct call_total){UNKNOWN, UNKNOWN};
}

static void link_callers(struct printed_methods *methods, const int64_t *calls)
{
    const uint32_t subject = methods->mentions[methods->subject].method;
    const struct printed_relative *callers = methods->relatives;
    int64_t found[CALL_KINDS] = {0};

    for (size_t i = 0; i < methods->relative_count; i++)
        found[callers[i].kind] += callers[i].total.calls;

    const bool is_lost[] = {found[PLAIN] != calls[PLAIN], found[RECURSIVE] != calls[RECURSIVE]};

    for (size_t i = 0; i < methods->relative_count; i++) {
        const uint32_t caller = methods->mentions[callers[i].mention].method;

        take_total(trace_arc(methods->profile, caller, subject)->by_callee, &callers[i], is_lost);
    }
    methods->has_gaps |= is_lost[PLAIN] || is_lost[RECURSIVE];
    methods->relative_count = 0;
}

static void link_callees(struct printed_methods *methods, bool is_cut)
{
    const uint32_t subject = methods->mentions[methods->subject].method;
    const bool is_lost[] = {false, is_cut && cost_of(methods, methods->subject)->calls[RECURSIVE]};

    for (size_t i = 0; i < methods->relative_count; i++) {
        const struct printed_relative *relative = &methods->relatives[i];
        struct mention *callee = &methods->mentions[relative->mention];

        take_total(trace_arc(methods->profile, subject, callee->method)->by_caller, relative,
                   is_lost);
        callee->all_calls = relative->callee_calls;
    }
    methods->relative_count = 0;
}

static void drop_relatives(struct printed_methods *methods)
{
    struct input *in = methods->profile->in;

    if (methods->relative_count) {
        input_loss(in, in->line, "callers or callees that belong to no clear method are left out");
        methods->has_gaps = true;
    }
    methods->relative_count = 0;
}

static void end_block(struct printed_methods *methods, bool is_cut)
{
    if (methods->has_subject)
        link_callees(methods, is_cut);
    drop_relatives(methods);
    methods->has_subject = false;
}

/* Where a rule was lost, the last block's callees run on into this one's callers. */
static void split_at_lost_rule(struct printed_methods *methods, int64_t calls)
{
    size_t first = methods->relative_count;
    const size_t count = first;

    while (first && calls > 0)
        calls -= methods->relatives[--first].total.calls;
    if (calls != 0) {
        drop_relatives(methods);
    } else if (first) {
        methods->relative_count = first;
        link_callees(methods, false);
        methods->relative_count = count - first;
        memmove(methods->relatives, methods->relatives + first,
                (count - first) * sizeof *methods->relatives);
    }
}

static void take_subject(struct printed_methods *methods, const struct trace_line *row)
{
    if (methods->has_subject)
        split_at_lost_rule(methods, row->calls[PLAIN] + row->calls[RECURSIVE]);
    methods->subject = mention_of(methods, LINE_INCLUSIVE, row);
    methods->has_subject = true;
    methods->has_gaps |= row->index != methods->next_index;
    methods->next_index = row->index + 1;

    struct method_cost *cost = cost_of(methods, methods->subject);

    cost->inclusive = row->time;
    memcpy(cost->calls, row->calls, sizeof cost->calls);
    link_callers(methods, row->calls);
}

static void take_relative(struct printed_methods *methods, const struct trace_line *row)
{
    const uint32_t mention = mention_of(methods, LINE_RELATIVE, row);

    RESERVE(methods->relatives, methods->relative_capacity, methods->relative_count + 1);
    methods->relatives[methods->relative_count++] =
        (struct printed_relative){mention, row->kind, {row->calls[0], row->time}, row->calls[1]};
}

static void take_cost(struct printed_methods *methods, enum trace_line_kind kind,
                      const struct trace_line *row)
{
    struct method_cost *cost = cost_of(methods, mention_of(methods, kind, row));

    cost->self = row->time;
    if (kind == LINE_MEMBER) {
        cost->inclusive = row->inclusive;
        memcpy(cost->calls, row->calls, sizeof cost->calls);
    }
}

void methods_line(struct printed_methods *methods, enum trace_line_kind kind,
                  const struct trace_line *row)
{
    switch (kind) {
    case LINE_EXCLUSIVE:
    case LINE_MEMBER:
        take_cost(methods, kind, row);
        break;
    case LINE_INCLUSIVE:
        take_subject(methods, row);
        break;
    case LINE_RELATIVE:
        take_relative(methods, row);
        break;
    case LINE_OUTER_SELF:
        /* It comes right after its method's row. */
        if (methods->has_subject && methods->relative_count == 0)
            cost_of(methods, methods->subject)->outer_self = row->time;
        break;
    case LINE_GROUP:
        buffer_set(&methods->group, row->text);
        break;
    case LINE_THREAD_HEADING:
    case LINE_GROUP_HEADING:
        methods->has_ended = methods->next_index || methods->profile->total == 0;
        end_block(methods, false);
        break;
    case LINE_RULE:
        end_block(methods, false);
        break;
    default:
        break;
    }
}

void methods_gap(struct printed_methods *methods)
{
    methods->has_gaps |= methods->next_index && !methods->has_ended;
    methods->group.size = 0;
    end_block(methods, true);
}

void methods_finish(struct printed_methods *methods)
{
    end_block(methods, true);

    const bool is_whole = methods->has_ended && !methods->has_gaps;

    if (!is_whole && methods->indices.count)
        input_loss(methods->profile->in, 0,
                   "the inclusive profile is not whole, so calls may be missing");
    for (uint32_t i = 0; i < methods->indices.count; i++)
        deduce_cost(cost_of(methods, i), methods->mentions[i].all_calls, is_whole);
    deduce_profile(methods->profile);
    pairs_free(&methods->indices);
    free(methods->mentions);
    names_free(&methods->spellings);
    buffer_free(&methods->group);
    free(methods->relatives);
}
