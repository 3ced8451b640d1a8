/* Function names cut down to what tells them apart in the source. */
#ifndef TEXT_SHORTEN_H
#define TEXT_SHORTEN_H

#include "base/buffer.h"

/*
 * Appends the demangled name without return type, template arguments, parameters, ABI tags, hashes,
 * lambda numbers and clone suffixes. What does not parse is kept as it is.
 */
void put_short_name(struct buffer *out, struct span name);

/* How much more than that a name keeps where people read it. Lambdas keep their numbers. */
struct abridgement {
    const char *ellipsis; /* goes into emptied brackets; with NULL, the brackets go too */
    int template_depth;   /* levels of template arguments that stay */
    bool has_parameters;
};

void put_abridged_name(struct buffer *out, struct span name, struct abridgement abridgement);

/* Takes the outermost namespace, class or package of a short name. Empty if it has no more. */
struct span lex_scope(struct span *name);

/* A short name without any of them. */
struct span own_name(struct span name);

/*
 * The word at `offset`, or the next that says something; empty if there is none. With
 * `skips_scopes` it is "Item" for "shop::Item".
 */
struct span telling_word(struct span name, size_t offset, bool skips_scopes);

/* Where room is short: "Map::get" for "java.util.Map::get". */
struct span without_package(struct span name);

#endif
