#include "gather.h"

#include "base/limits.h"

#include <inttypes.h>

/* How much of a method's name a row gave. */
enum detail { NO_NAME, WITHOUT_CLASS, WITHOUT_SIGNATURE, WHOLE_NAME };

/* What is known about an index, beside its method's cost. */
struct mention {
    uint32_t method;
    uint32_t spelling; /* of its whole name; NO_ID before there is one */
    enum detail detail;
    int64_t all_calls;
};

struct relative {
    uint32_t mention;
    enum call_kind kind;
    struct tally tally;
    int64_t callee_calls;
};

static const struct cost unknown_cost = {UNKNOWN, UNKNOWN, UNKNOWN, {UNKNOWN, UNKNOWN}};

/* A name may have been cut short, so only a difference counts. */
bool gather_contradicts(const struct gathering *gathering, const struct parsed_line *row)
{
    const uint32_t mention = pairs_find(&gathering->indices, row->index, 0);
    const struct method_name name = parse_method_name(row->text);

    if (mention == NO_ID || gathering->mentions[mention].spelling == NO_ID || !name.method.size)
        return false;

    const struct span known = gathering->spellings.items[gathering->mentions[mention].spelling];

    return !span_equal(known, span_between(row->text.data, span_end(name.method)));
}

static uint32_t new_method(struct profile *profile, const struct parsed_line *row)
{
    uint32_t method = 0;

    while (method < PSEUDO_METHODS && !(span_equal(row->text, profile->methods[method].function) &&
                                        profile->methods[method].id == NO_ID))
        method++;
    if (method == PSEUDO_METHODS)
        method = profile_add_method(profile, row->index, (struct method_name){0});
    profile->methods[method].id = row->index;
    profile->costs[method] = unknown_cost;
    return method;
}

/* Under a class, a row leaves out the class's name. */
static void name_method(struct gathering *gathering, struct mention *mention, enum line_kind kind,
                        struct span text)
{
    struct method_name name = parse_method_name(text);
    enum detail detail = name.method.size ? WHOLE_NAME : text.size ? WITHOUT_SIGNATURE : NO_NAME;

    if (detail == WHOLE_NAME && mention->spelling == NO_ID)
        mention->spelling =
            names_add(&gathering->spellings, span_between(text.data, span_end(name.method)));
    if (kind == LINE_MEMBER && detail == WITHOUT_SIGNATURE) {
        detail = WITHOUT_CLASS;
        if (gathering->group.size) {
            name.method = name.class;
            name.class = buffer_span(&gathering->group);
        }
    }
    if (detail > mention->detail && mention->method >= PSEUDO_METHODS) {
        mention->detail = detail;
        profile_name_method(gathering->profile, mention->method, name);
    }
}

static uint32_t mention_of(struct gathering *gathering, enum line_kind kind,
                           const struct parsed_line *row)
{
    const size_t count = gathering->indices.count;
    const uint32_t mention = pairs_add(&gathering->indices, row->index, 0);

    if (mention == count) {
        RESERVE(gathering->mentions, gathering->mention_capacity, count + 1);
        gathering->mentions[mention] =
            (struct mention){new_method(gathering->profile, row), NO_ID, NO_NAME, UNKNOWN};
    }
    if (gathering->mentions[mention].detail != WHOLE_NAME)
        name_method(gathering, &gathering->mentions[mention], kind, row->text);
    return mention;
}

static struct cost *cost_of(const struct gathering *gathering, uint32_t mention)
{
    return &gathering->profile->costs[gathering->mentions[mention].method];
}

static void link_relatives(struct gathering *gathering, bool are_callers)
{
    const uint32_t subject = gathering->mentions[gathering->subject].method;

    for (size_t i = 0; i < gathering->relative_count; i++) {
        const struct relative *relative = &gathering->relatives[i];
        struct mention *other = &gathering->mentions[relative->mention];

        if (are_callers) {
            profile_arc(gathering->profile, other->method, subject)->by_callee[relative->kind] =
                relative->tally;
        } else {
            profile_arc(gathering->profile, subject, other->method)->by_caller[relative->kind] =
                relative->tally;
            other->all_calls = relative->callee_calls;
        }
    }
    gathering->relative_count = 0;
}

static void drop_relatives(struct gathering *gathering)
{
    struct input *in = gathering->profile->in;

    if (gathering->relative_count) {
        input_note(in, in->line, "callers or callees that belong to no clear method are left out");
        gathering->has_gaps = true;
    }
    gathering->relative_count = 0;
}

static void end_block(struct gathering *gathering)
{
    if (gathering->has_subject)
        link_relatives(gathering, false);
    drop_relatives(gathering);
    gathering->has_subject = false;
}

/* Where a rule was lost, the last block's callees run on into this one's callers. */
static void split_at_lost_rule(struct gathering *gathering, int64_t calls)
{
    size_t first = gathering->relative_count;
    const size_t count = first;

    while (first && calls > 0)
        calls -= gathering->relatives[--first].tally.calls;
    if (calls != 0) {
        drop_relatives(gathering);
    } else if (first) {
        gathering->relative_count = first;
        link_relatives(gathering, false);
        gathering->relative_count = count - first;
        memmove(gathering->relatives, gathering->relatives + first,
                (count - first) * sizeof *gathering->relatives);
    }
}

static void take_subject(struct gathering *gathering, const struct parsed_line *row)
{
    if (gathering->has_subject)
        split_at_lost_rule(gathering, row->calls[PLAIN] + row->calls[RECURSIVE]);
    gathering->subject = mention_of(gathering, LINE_INCLUSIVE, row);
    gathering->has_subject = true;
    gathering->has_gaps |= row->index != gathering->next_index;
    gathering->next_index = row->index + 1;

    struct cost *cost = cost_of(gathering, gathering->subject);

    cost->inclusive = row->time;
    memcpy(cost->calls, row->calls, sizeof cost->calls);
    link_relatives(gathering, true);
}

static void take_relative(struct gathering *gathering, const struct parsed_line *row)
{
    const uint32_t mention = mention_of(gathering, LINE_RELATIVE, row);

    RESERVE(gathering->relatives, gathering->relative_capacity, gathering->relative_count + 1);
    gathering->relatives[gathering->relative_count++] =
        (struct relative){mention, row->kind, {row->calls[0], row->time}, row->calls[1]};
}

static void take_cost(struct gathering *gathering, enum line_kind kind,
                      const struct parsed_line *row)
{
    struct cost *cost = cost_of(gathering, mention_of(gathering, kind, row));

    cost->self = row->time;
    if (kind == LINE_MEMBER) {
        cost->inclusive = row->inclusive;
        memcpy(cost->calls, row->calls, sizeof cost->calls);
    }
}

void gather_line(struct gathering *gathering, enum line_kind kind, const struct parsed_line *row)
{
    switch (kind) {
    case LINE_EXCLUSIVE:
    case LINE_MEMBER:
        take_cost(gathering, kind, row);
        break;
    case LINE_INCLUSIVE:
        take_subject(gathering, row);
        break;
    case LINE_RELATIVE:
        take_relative(gathering, row);
        break;
    case LINE_OUTER_SELF:
        /* It comes right after its method's row. */
        if (gathering->has_subject && gathering->relative_count == 0)
            cost_of(gathering, gathering->subject)->outer_self = row->time;
        break;
    case LINE_GROUP:
        buffer_set(&gathering->group, row->text);
        break;
    case LINE_THREAD_HEADING:
    case LINE_GROUP_HEADING:
        gathering->has_ended = gathering->next_index || gathering->profile->total == 0;
        end_block(gathering);
        break;
    case LINE_RULE:
        end_block(gathering);
        break;
    default:
        break;
    }
}

void gather_gap(struct gathering *gathering)
{
    gathering->has_gaps |= gathering->next_index && !gathering->has_ended;
    gathering->group.size = 0;
    end_block(gathering);
}

static void complete_cost(struct cost *cost, const struct mention *mention, bool has_all_blocks)
{
    if (cost->calls[PLAIN] == UNKNOWN) {
        cost->calls[PLAIN] = mention->all_calls;
        cost->calls[RECURSIVE] = mention->all_calls == 1 ? 0 : UNKNOWN;
    }
    if (cost->self == UNKNOWN && cost->calls[RECURSIVE] == 0)
        cost->self = cost->outer_self;
    /* Only methods without inclusive time have no block. */
    if (cost->inclusive == UNKNOWN && has_all_blocks && cost->self <= 0)
        cost->inclusive = 0;
}

/* An arc that only its caller's block shows is split by the caller's recursion, not the callee's.
 */
static bool complete_arc(struct arc *arc, const struct cost *callee)
{
    struct tally all = arc->by_caller[PLAIN];

    if (arc->by_callee[PLAIN].calls || arc->by_callee[RECURSIVE].calls)
        return true;
    all.calls += arc->by_caller[RECURSIVE].calls;
    if (!count_add(&all.time, arc->by_caller[RECURSIVE].time))
        return false;
    if (callee->calls[RECURSIVE] != 0) {
        arc->by_callee[RECURSIVE].calls = UNKNOWN;
        all.time = all.time ? UNKNOWN : 0;
    }
    arc->by_callee[PLAIN] = all;
    return true;
}

/* Compares the exclusive times with the total. False if they overflow. */
static bool balance(struct profile *profile)
{
    int64_t sum = 0;

    for (size_t i = 0; i < profile->method_count; i++)
        if (profile->costs[i].self != UNKNOWN && !count_add(&sum, profile->costs[i].self))
            return false;
    if (profile->total == UNKNOWN && profile->methods[METHOD_TOPLEVEL].id != NO_ID)
        profile->total = profile->costs[METHOD_TOPLEVEL].inclusive;
    for (size_t i = 0; i < profile->method_count && sum == profile->total; i++)
        if (profile->costs[i].self == UNKNOWN)
            profile->costs[i].self = 0;
    if (profile->total == UNKNOWN) {
        input_note(profile->in, 0, "the excerpt lacks the total, so methods may be missing");
    } else if (sum > profile->total) {
        input_error_at(profile->in, 0, "the methods' times add up to more than the report's total");
    } else if (sum < profile->total) {
        profile->unexplained = profile->total - sum;
        input_note(profile->in, 0, "the rows for %" PRId64 " of %" PRId64 " us are missing",
                   profile->unexplained, profile->total);
    }
    return true;
}

/* Whether the callers of each method account for all its calls. */
static bool has_all_arcs(const struct profile *profile)
{
    int64_t calls = 0;

    for (size_t i = 0; i < profile->arc_ends.count; i++)
        if (profile->costs[profile->arc_ends.items[i].second].inclusive > 0)
            calls += profile->arcs[i].by_callee[PLAIN].calls +
                     profile->arcs[i].by_callee[RECURSIVE].calls;
    for (size_t i = 0; i < profile->method_count; i++)
        if (profile->costs[i].inclusive > 0)
            calls -= profile->costs[i].calls[PLAIN] + profile->costs[i].calls[RECURSIVE];
    return calls == 0;
}

void gather_finish(struct gathering *gathering)
{
    struct profile *profile = gathering->profile;
    bool fits = true;

    end_block(gathering);

    const bool is_whole = gathering->has_ended && !gathering->has_gaps && has_all_arcs(profile);

    if (!is_whole && gathering->indices.count)
        input_note(profile->in, 0, "the inclusive profile is not whole, so calls may be missing");
    for (uint32_t i = 0; i < gathering->indices.count; i++)
        complete_cost(cost_of(gathering, i), &gathering->mentions[i], is_whole);
    for (size_t i = 0; i < profile->arc_ends.count && fits; i++)
        fits = complete_arc(&profile->arcs[i], &profile->costs[profile->arc_ends.items[i].second]);
    if (!fits || !balance(profile)) {
        input_error_at(profile->in, 0, BEYOND_COUNT_LIMIT);
        profile->is_void = true;
    }
    pairs_free(&gathering->indices);
    free(gathering->mentions);
    names_free(&gathering->spellings);
    buffer_free(&gathering->group);
    free(gathering->relatives);
}
