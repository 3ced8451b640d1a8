#include "dmt-html/model/book.h"

#include "dmt-html/model/flames.h"

#include <stdio.h>

/* Of the whole page. */
enum { MOST_SCOPES = 120 };

void book_open(struct book *book, const struct command *command)
{
    *book = (struct book){.command = command};
    facts_open(&book->facts);
}

void book_close(struct book *book)
{
    book_drop_chapters(book, 0);
    for (size_t i = 0; i < book->sheet_count; i++)
        sheet_close(book->sheets[i]);
    facts_close(&book->facts);
    names_free(&book->losses);
    names_free(&book->texts);
    free(book->sheets);
    free(book->chapters);
}

struct sheet *book_add_sheet(struct book *book, const struct header *header)
{
    /* NOLINTNEXTLINE(bugprone-sizeof-expression): the elements are pointers */
    RESERVE(book->sheets, book->sheet_capacity, book->sheet_count + 1);
    return book->sheets[book->sheet_count++] = sheet_open(header);
}

static struct span keep(struct book *book, struct span text)
{
    const uint32_t id = names_add(&book->texts, text);

    return book->texts.items[id];
}

struct chapter *book_add_chapter(struct book *book, struct span source, struct span benchmark)
{
    struct chapter *chapter = chapter_open(keep(book, source), keep(book, benchmark));

    /* NOLINTNEXTLINE(bugprone-sizeof-expression): the elements are pointers */
    RESERVE(book->chapters, book->capacity, book->count + 1);
    return book->chapters[book->count++] = chapter;
}

void book_add_losses(struct book *book, const struct facts *facts)
{
    struct buffer text = {0};

    for (uint32_t i = 0; i < facts->sources.count; i++) {
        buffer_set(&text, facts->sources.items[i]);
        put_string(&text, ": ");
        put_span(&text, facts->texts.items[facts->of[i].loss]);
        if (facts->of[i].loss)
            names_add(&book->losses, buffer_span(&text));
    }
    buffer_free(&text);
}

struct chapter *book_chapter_for_runs(struct book *book)
{
    const struct command *command = book->command;

    if (book->count > 1) {
        struct chapter *chapter = book_add_chapter(
            book, span_of(command->operand_count == 1 ? command->operands[0] : "All runs"),
            SPAN(""));

        memmove(book->chapters + 1, book->chapters, (book->count - 1) * sizeof(struct chapter *));
        book->chapters[0] = chapter;
        strcpy(chapter->prefix, "all-");
    }
    return book->chapters[0];
}

void book_drop_chapters(struct book *book, size_t first)
{
    while (book->count > first)
        chapter_close(book->chapters[--book->count]);
}

void book_finish(struct book *book)
{
    const struct settings *settings = book->command->settings;

    facts_finish(&book->facts);
    book_add_losses(book, &book->facts);
    for (size_t i = 0, number = 0; i < book->count; i++) {
        struct chapter *chapter = book->chapters[i];

        if (!*chapter->prefix && number++)
            snprintf(chapter->prefix, sizeof chapter->prefix, "p%zu-", number);
        if (chapter->first)
            continue;
        chapter_finish(chapter, settings, 1 + MOST_SCOPES / book->count);
        draw_flames(chapter, &settings->stacks, BYTES_OF_FLAMES / book->count);
    }
}
