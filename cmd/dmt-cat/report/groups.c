/* The report's last two sections: exclusive time by class, and by the bare name of the method. */
#include "dmt-cat/report/columns.h"

#include "text/escape.h"

enum method_grouping { BY_CLASS, BY_METHOD };
enum { RULE_WIDTH = 45 };

/* Its members are a chain of places in the report's by_self. */
struct method_group {
    struct span name;
    const struct method *hottest;
    size_t first, last, count;
    int64_t self, calls[CALL_KINDS];
};

struct groups {
    struct names names;
    struct method_group *items;
    size_t capacity;
    size_t *next_member;
};

static void add_member(struct groups *groups, struct span name, const struct report_entry *entry,
                       size_t place)
{
    const size_t count = groups->names.count;
    const uint32_t id = names_add(&groups->names, name);

    RESERVE(groups->items, groups->capacity, groups->names.count);

    struct method_group *group = &groups->items[id];

    if (id == count)
        *group = (struct method_group){name, entry->method, .first = place, .last = place};
    groups->next_member[group->last] = place;
    group->last = place;
    group->count++;
    group->self += entry->cost->self;
    for (size_t kind = 0; kind < CALL_KINDS; kind++)
        group->calls[kind] = group->calls[kind] == UNKNOWN || entry->cost->calls[kind] == UNKNOWN
                                 ? UNKNOWN
                                 : group->calls[kind] + entry->cost->calls[kind];
}

static int compare_groups(const void *first, const void *second)
{
    const struct method_group *a = first, *b = second;
    int order = compare_times(a->self, b->self);

    if (!order)
        order = span_compare(a->hottest->name.class, b->hottest->name.class);
    return order ? order : compare_times(b->hottest->id, a->hottest->id);
}

static struct groups make_groups(const struct trace_report *report, enum method_grouping grouping)
{
    const size_t count = report->profile->method_count;
    struct groups groups = {.next_member = ecalloc(count, sizeof *groups.next_member)};

    for (size_t place = 0; place < count; place++) {
        const struct report_entry *entry = report->by_self[place];
        const struct method_name *name = &entry->method->name;

        if (name->method.size && entry->cost->self != UNKNOWN)
            add_member(&groups, grouping == BY_CLASS ? name->class : name->method, entry, place);
    }
    if (groups.items)
        qsort(groups.items, groups.names.count, sizeof *groups.items, compare_groups);
    return groups;
}

static void put_shares_and_calls(struct buffer *out, int64_t part, int64_t sum, int64_t whole,
                                 const int64_t *calls)
{
    put_char(out, ' ');
    put_share(out, part, whole, 7, 1);
    put_char(out, ' ');
    put_share(out, sum, whole, 7, 1);
    put_char(out, ' ');
    put_calls(out, calls[PLAIN], '+', calls[RECURSIVE]);
    put_char(out, ' ');
}

static void put_members(const struct trace_report *report, const struct groups *groups,
                        const struct method_group *group, enum method_grouping grouping)
{
    struct buffer *out = report->out;
    int64_t sum = 0;

    for (size_t i = 0, place = group->first; i < group->count; i++) {
        const struct report_entry *entry = report->by_self[place];

        sum += entry->cost->self;
        put_figure(out, entry->cost->self, 9);
        put_char(out, ' ');
        put_figure(out, entry->cost->inclusive, 9);
        put_shares_and_calls(out, entry->cost->self, sum, group->self, entry->cost->calls);
        put_index(out, entry, 0);
        put_char(out, ' ');
        put_span(out, span_drop(entry->label, grouping == BY_CLASS ? entry->class_size : 0));
        put_char(out, '\n');
        place = groups->next_member[place];
    }
}

static void put_section(const struct trace_report *report, enum method_grouping grouping,
                        const char *head)
{
    struct groups groups = make_groups(report, grouping);
    struct buffer *out = report->out;
    int64_t sum = 0;

    put_section_start(out);
    put_string(out, head);
    for (size_t i = 0; i < groups.names.count && groups.items[i].self; i++) {
        const struct method_group *group = &groups.items[i];

        sum += group->self;
        put_repeated(out, '-', RULE_WIDTH);
        put_char(out, '\n');
        put_figure(out, group->self, 9);
        put_shares_and_calls(out, group->self, sum, report->profile->total, group->calls);
        put_escaped(out, group->name, ESCAPE_TERMINAL);
        put_char(out, '\n');
        put_members(report, &groups, group, grouping);
    }
    names_free(&groups.names);
    free(groups.items);
    free(groups.next_member);
}

void put_group_sections(const struct trace_report *report)
{
    put_section(report, BY_CLASS,
                "\nExclusive elapsed time for each class, summed over all the methods\n"
                "in the class.\n\n"
                "   Cycles %/total Cumul.%  Calls+Recur  Class\n");
    put_section(report, BY_METHOD,
                "\nExclusive elapsed time for each method, summed over all the classes\n"
                "that contain a method with the same name.\n\n"
                "   Cycles %/total Cumul.%  Calls+Recur  Method\n");
}
