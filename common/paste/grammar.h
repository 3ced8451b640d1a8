/* What a reader tells the paste layer about the lines of its report. */
#ifndef PASTE_GRAMMAR_H
#define PASTE_GRAMMAR_H

#include "base/span.h"

/* For the sets below; kinds are less than 32. */
#define KIND_BIT(kind) (1U << (kind))
#define KINDS_FROM(kind) (~0U << (kind))

struct paste_grammar {
    /*
     * Which kind of line `body` is, in the reader's own terms, or 0 for none of the report's. The
     * body is trimmed and not empty. This is called on guesses and on lines ahead too, so it must
     * change nothing but what it parses into its context; the last call is for the line delivered.
     * Be strict: a line with a margin still on, or with too much taken off, should give 0.
     */
    int (*classify)(struct span body, void *context);
    unsigned rows;   /* the kinds that hold costs, to which a poster may have added a note */
    unsigned spaced; /* those of them whose text has wide gaps and comments of its own */
    unsigned weak;   /* the kinds that other text often passes for, which prove no margin */
};

/* A grammar at work. */
struct parser {
    const struct paste_grammar *grammar;
    void *context;
};

static inline int parser_classify(const struct parser *parser, struct span text)
{
    const struct span body = span_trim(text);

    return body.size ? parser->grammar->classify(body, parser->context) : 0;
}

static inline bool parser_is_row(const struct parser *parser, int kind)
{
    return parser->grammar->rows & KIND_BIT(kind);
}

static inline bool parser_is_sure(const struct parser *parser, int kind)
{
    return kind && !(parser->grammar->weak & KIND_BIT(kind));
}

#endif
