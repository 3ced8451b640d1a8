/*
 * A format, known by its content. All tools know all of them (format/registry.h), so that one given
 * another's input can name the right tool, and a consumer can start it.
 */
#ifndef FORMAT_FORMAT_H
#define FORMAT_FORMAT_H

#include "io/input.h"

/* In the order in which formats are tried. */
enum format_evidence {
    /*
     * The file's opening proves it. The head grows as the input arrives, so what is recognised in
     * one must be recognised in every longer one.
     */
    EVIDENCE_OPENING,
    /*
     * A printed report, in a stretch of whole lines. Markup is undone (paste/markup.h), and each
     * run of blanks is one space; margins are still on.
     */
    EVIDENCE_PHRASE,
    /* The shape of the first MiB suggests it, and nothing else fits. */
    EVIDENCE_SHAPE,
    /* The same, but ordinary text may look so too: any other member's profile or table wins. */
    EVIDENCE_HINT,
};

struct format {
    const char *description; /* completes "this is ..." */
    const char *tool;        /* the one that reads it, or NULL */
    enum format_evidence evidence;
    bool (*recognise)(struct span head);
    const char *advice; /* for a consumer's user, if the tool cannot read it alone; else NULL */
};

/* Those that belong to no one reader. */
extern const struct format format_empty, format_tsv, format_loose_tsv, format_elf;

/* How much text before a report is searched. */
enum { FORMAT_SEARCH_BYTES = 256 << 20 };

/*
 * The input's format, or NULL. Consumes only lines that lie far above a printed report. Where
 * several fit, as in a mail with two kinds of report, one of the `own` formats wins. Those end with
 * NULL, and need not be in the registry. With `expects_table`, any other text is a table.
 */
const struct format *format_identify(struct input *in, const struct format *const *own,
                                     bool expects_table);

/* For a reader: whether the text in which its format was just found fits this recogniser too. */
bool format_head_has(struct input *in, bool (*recognise)(struct span head));

/* For recognisers: whether the head holds any of the phrases, which end with NULL. */
bool head_has_any(struct span head, const char *const *phrases);

#endif
