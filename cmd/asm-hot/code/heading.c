#include "asm-hot/code/heading.h"

#include "text/lex.h"

/* `opening` is " name='". */
static struct span attribute(struct span element, const char *opening)
{
    const char *found = span_find(element, opening);
    struct span rest = found ? span_between(found + strlen(opening), span_end(element)) : SPAN("");

    return lex_until(&rest, '\'');
}

static void set_compiler(struct heading *heading, struct span compiler, struct span level)
{
    if (span_is(compiler, "c1") || span_is(compiler, "c2"))
        compiler = span_is(compiler, "c1") ? SPAN("C1") : SPAN("C2");
    buffer_set(&heading->compiler,
               compiler.size && !span_is(compiler, "n/a") ? compiler : SPAN("native"));
    if (level.size) {
        put_string(&heading->compiler, ", level ");
        put_span(&heading->compiler, level);
    }
}

static void set_method(struct heading *heading, struct span holder, struct span name)
{
    heading->function.size = 0;
    for (size_t i = 0; i < holder.size; i++)
        put_char(&heading->function, (char)(holder.data[i] == '/' ? '.' : holder.data[i]));
    put_string(&heading->function, "::");
    put_span(&heading->function, name);
    buffer_set(&heading->identity, buffer_span(&heading->function));
}

/* The size counts from the nmethod's header, which lies before its entry. */
bool heading_from_element(struct heading *heading, struct span line)
{
    struct span entry = attribute(line, " entry='"), address = attribute(line, " address='");
    struct span size = attribute(line, " size='"), id = attribute(line, " compile_id='");
    struct span method = attribute(line, " method='");
    const struct span holder = lex_word(&method);
    int64_t bytes;

    if (!lex_address(&entry, &heading->start) || !lex_count(&size, &bytes) || holder.size == 0)
        return false;
    if (!lex_address(&address, &heading->end))
        heading->end = heading->start;
    heading->end += (uint64_t)bytes;
    if (!lex_count(&id, &heading->compile_id))
        heading->compile_id = -1;
    set_compiler(heading, attribute(line, " compiler='"), attribute(line, " level='"));
    set_method(heading, holder, lex_word(&method));
    put_span(&heading->identity, method);
    return true;
}

/* After the time and the id come flags, the level if compilation is tiered, and the name. */
bool heading_from_summary(struct heading *heading, struct span line)
{
    struct span level = {0};

    if (!lex_literal(&line, "Compiled method ("))
        return false;

    const struct span compiler = lex_until(&line, ')');

    lex_word(&line);
    lex_blanks(&line);
    if (!lex_count(&line, &heading->compile_id))
        return false;
    for (struct span word; (word = lex_word(&line)).size;) {
        const char *colons = span_find(word, "::");

        if (colons) {
            set_compiler(heading, compiler, level);
            set_method(heading, span_between(word.data, colons),
                       span_between(colons + 2, span_end(word)));
            return true;
        }
        level = is_digit(word.data[0]) ? word : level;
    }
    return false;
}

/* Old JDKs close the range with an opening bracket. */
static bool lex_range(struct span *cursor, struct heading *heading)
{
    return lex_keywords(cursor, "[") && lex_address(cursor, &heading->start) &&
           lex_run(cursor, ", ").size && lex_address(cursor, &heading->end) &&
           lex_run(cursor, "][").size;
}

bool heading_add_range(struct heading *heading, struct span line)
{
    return lex_keywords(&line, "main code") && lex_range(&line, heading);
}

bool heading_from_stub(struct heading *heading, struct span line)
{
    const char *bracket = span_find(line, " [0x");
    struct span rest = bracket ? span_between(bracket, span_end(line)) : SPAN("");
    struct span name = span_take(line, line.size - rest.size);
    const bool is_interpreter = span_ends(line, " bytes");

    /* A compiled method repeats its range in this form, after its signature. */
    if (!lex_range(&rest, heading) || !(is_interpreter || span_ends(line, " bytes)")) ||
        span_find_byte(lex_word(&(struct span){name.data, name.size}), '('))
        return false;
    if (lex_literal(&name, "Decoding ") && span_find_last(name, " 0x"))
        name = span_between(name.data, span_find_last(name, " 0x"));
    lex_literal(&name, "RuntimeStub - ");
    buffer_set(&heading->compiler, is_interpreter ? SPAN("interpreter") : SPAN("runtime stub"));
    buffer_set(&heading->function, name);
    heading->compile_id = -1;
    return true;
}

bool heading_from_comment(struct heading *heading, struct span line)
{
    if (!lex_keywords(&line, "# {method}"))
        return false;
    lex_until(&line, '\'');

    const struct span name = lex_until(&line, '\'');
    const struct span holder = attribute(line, " in '");

    buffer_set(&heading->compiler, SPAN("compiled"));
    set_method(heading, holder, name);
    heading->compile_id = -1;
    return holder.size != 0;
}

void heading_free(struct heading *heading)
{
    buffer_free(&heading->compiler);
    buffer_free(&heading->function);
    buffer_free(&heading->identity);
}
