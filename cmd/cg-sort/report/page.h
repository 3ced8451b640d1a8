/* What the reports of cg_annotate and callgrind_annotate have in common. */
#ifndef CG_SORT_REPORT_PAGE_H
#define CG_SORT_REPORT_PAGE_H

#include "cg-sort/profile.h"

enum { LABEL_WIDTH = 18 };

/* The events that were recorded. Starts zeroed; the names last until names_free. */
struct events {
    struct span names[LIMIT_EVENTS];
    size_t count;
};

/* Some of them, by place. */
struct event_list {
    size_t items[LIMIT_EVENTS];
    size_t count;
};

/* Takes the first profile's events, into `names`. False if a later one has others. */
bool events_take(struct events *events, struct names *names, const struct cg_profile *profile);

/* `names` is separated by commas, or NULL for all. False, after an error, if one is unknown. */
bool events_choose(struct event_list *list, const struct events *events, const char *names,
                   const char *option);

/* The head's three lines about events. */
void put_event_lists(struct buffer *out, const struct events *events,
                     const struct event_list *shown, const struct event_list *sorted);

void put_rule(struct buffer *out);
void put_title(struct buffer *out, const char *title, struct span name);

/* The start and the end of the warning about a source that is newer than the profile. */
void put_banner_top(struct buffer *out);
void put_banner_doubt(struct buffer *out);

/* The whole warning about costs past the end of a source. */
void put_banner_past_end(struct buffer *out, struct span file);

/* The mark before and after a range of source lines. */
void put_break(struct buffer *out, uint64_t line);

struct line_range {
    uint64_t first, last;
};

/* The context of the cursor's line, joined with each later one's that it overlaps. */
struct line_range range_around(const struct line_cursor *cursor, uint64_t context);

/* Writes the finished report to the output. */
void page_show(struct span text);

#endif
