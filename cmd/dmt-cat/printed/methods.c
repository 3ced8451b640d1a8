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

/*
 * An arc has a row for each kind of call, so where rows of a kind are lost, none does not mean 0.
 */
static void take_tally(struct tally *tallies, const struct relative *relative, const bool *is_lost)
{
    const enum call_kind other = relative->kind == PLAIN ? RECURSIVE : PLAIN;

    tallies[relative->kind] = relative->tally;
    if (is_lost[other] && tallies[other].calls == 0)
        tallies[other] = (struct tally){UNKNOWN, UNKNOWN};
}

static void link_callers(struct gathering *gathering, const int64_t *calls)
{
    const uint32_t subject = gathering->mentions[gathering->subject].method;
    const struct relative *callers = gathering->relatives;
    int64_t found[CALL_KINDS] = {0};

    for (size_t i = 0; i < gathering->relative_count; i++)
        found[callers[i].kind] += callers[i].tally.calls;

    const bool is_lost[] = {found[PLAIN] != calls[PLAIN], found[RECURSIVE] != calls[RECURSIVE]};

    for (size_t i = 0; i < gathering->relative_count; i++) {
        const uint32_t caller = gathering->mentions[callers[i].mention].method;

        take_tally(profile_arc(gathering->profile, caller, subject)->by_callee, &callers[i],
                   is_lost);
    }
    gathering->has_gaps |= is_lost[PLAIN] || is_lost[RECURSIVE];
    gathering->relative_count = 0;
}

static void link_callees(struct gathering *gathering, bool is_cut)
{
    const uint32_t subject = gathering->mentions[gathering->subject].method;
    const bool is_lost[] = {false,
                            is_cut && cost_of(gathering, gathering->subject)->calls[RECURSIVE]};

    for (size_t i = 0; i < gathering->relative_count; i++) {
        const struct relative *relative = &gathering->relatives[i];
        struct mention *callee = &gathering->mentions[relative->mention];

        take_tally(profile_arc(gathering->profile, subject, callee->method)->by_caller, relative,
                   is_lost);
        callee->all_calls = relative->callee_calls;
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

static void end_block(struct gathering *gathering, bool is_cut)
{
    if (gathering->has_subject)
        link_callees(gathering, is_cut);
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
        link_callees(gathering, false);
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
    link_callers(gathering, row->calls);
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
        end_block(gathering, false);
        break;
    case LINE_RULE:
        end_block(gathering, false);
        break;
    default:
        break;
    }
}

void gather_gap(struct gathering *gathering)
{
    gathering->has_gaps |= gathering->next_index && !gathering->has_ended;
    gathering->group.size = 0;
    end_block(gathering, true);
}

void gather_finish(struct gathering *gathering)
{
    end_block(gathering, true);

    const bool is_whole = gathering->has_ended && !gathering->has_gaps;

    if (!is_whole && gathering->indices.count)
        input_note(gathering->profile->in, 0,
                   "the inclusive profile is not whole, so calls may be missing");
    for (uint32_t i = 0; i < gathering->indices.count; i++)
        deduce_cost(cost_of(gathering, i), gathering->mentions[i].all_calls, is_whole);
    deduce_profile(gathering->profile);
    pairs_free(&gathering->indices);
    free(gathering->mentions);
    names_free(&gathering->spellings);
    buffer_free(&gathering->group);
    free(gathering->relatives);
}
