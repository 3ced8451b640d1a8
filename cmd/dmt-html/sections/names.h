/* Functions' names: short where they are listed, and whole in their views. */
#ifndef DMT_HTML_SECTIONS_NAMES_H
#define DMT_HTML_SECTIONS_NAMES_H

#include "dmt-html/sections/markup.h"

/* Returns whether it left anything out. */
bool put_brief_name(struct page_writer *page, struct span name);

/* The same, with the whole name for a tooltip. */
void put_titled_name(struct page_writer *page, struct span name);

/* The frames of a stack cell. */
void put_stack(struct page_writer *page, struct span frames);

/* Its signature, else its file, else its object, in small type. */
void put_qualifier(struct buffer *out, struct function_name name);

/* A function of the current scope, which may be NO_ID. */
static inline bool has_view(const struct page_writer *page, uint32_t function)
{
    return function != NO_ID && page->scope->index.entries[function].place != NO_ID &&
           page->scope->index.entries[function].place < page->rows;
}

/* A name and its qualifier; as a link, if the function has a view. */
void put_reference(struct page_writer *page, uint32_t function, struct function_name name);

/* A table's cell with the same for a function of the current scope. */
void put_function_field(struct page_writer *page, uint32_t function);

#endif
