#include "dmt-html/sections/names.h"

#include "draw/flame/look.h"
#include "text/lex.h"
#include "text/number.h"
#include "text/shorten.h"

#define ELLIPSIS "\xe2\x80\xa6"

enum { ROOMY_NAME = 72, LONGEST_NAME = 240 };

bool put_brief_name(struct page_writer *page, struct span name)
{
    struct span brief = name;

    /* Parameters tell overloads apart, so they are the last to go. */
    for (int step = 0; step < 2 && brief.size > ROOMY_NAME; step++) {
        page->scratch.size = 0;
        put_abridged_name(&page->scratch, name,
                          (struct abridgement){ELLIPSIS, .has_parameters = !step});
        brief = buffer_span(&page->scratch);
    }

    const size_t size = first_bytes(brief, LONGEST_NAME).size;

    put_text(page->out, span_take(brief, size));
    put_string(page->out, size < brief.size ? ELLIPSIS : "");
    return size < brief.size || !span_equal(brief, name);
}

void put_titled_name(struct page_writer *page, struct span name)
{
    if (name.size > ROOMY_NAME) {
        put_string(page->out, "<span title=\"");
        put_text(page->out, name);
        put_string(page->out, "\">");
    }
    put_brief_name(page, name);
    put_string(page->out, name.size > ROOMY_NAME ? "</span>" : "");
}

void put_stack(struct page_writer *page, struct span frames)
{
    while (frames.size) {
        put_titled_name(page, function_name_of(lex_until(&frames, FRAME_SEPARATOR)).name);
        put_string(page->out, frames.size ? " <i>\xe2\x80\xba</i> " : "");
    }
}

void put_qualifier(struct buffer *out, struct function_name name)
{
    const bool has_file = name.file.size && !span_is(name.file, UNKNOWN_NAME);
    const struct span qualifier =
        name.signature.size ? name.signature : base_name(has_file ? name.file : name.object);

    if (qualifier.size && !span_is(qualifier, UNKNOWN_NAME)) {
        put_string(out, " <small>");
        put_text(out, qualifier);
        put_string(out, "</small>");
    }
}

void put_reference(struct page_writer *page, uint32_t function, struct function_name name)
{
    if (!has_view(page, function)) {
        put_titled_name(page, name.name);
        put_qualifier(page->out, name);
        return;
    }

    const uint32_t number = page->scope->index.entries[function].number;

    open_link(page, "m", number);
    if (page->is_terse) {
        put_char(page->out, '[');
        put_integer(page->out, number, 0);
        put_string(page->out, "]</a>");
    } else {
        put_brief_name(page, name.name);
        put_string(page->out, "</a>");
        put_qualifier(page->out, name);
    }
}

void put_function_field(struct page_writer *page, uint32_t function)
{
    put_string(page->out, "<td class=\"name\">");
    put_reference(page, function, profile_function_name(page->scope->index.profile, function));
}
