/* A Cachegrind or Callgrind file in a post: which lines are the file's. */
#include "cg-sort/printed/reader.h"

#include "paste/raw_file.h"
#include "text/lex.h"

enum { RAW_KEY = 1, RAW_COSTS };

static int classify_raw(struct span body, void *unused)
{
    struct span rest = body;
    const struct span key = lex_run(&rest, LOWER_CASE);

    (void)unused;
    if (lex_peek(rest) == '=')
        return is_one_of(key, "ob fl fi fe fn cob cfi cfl cfn calls jump jcnd jfi jfn") ? RAW_KEY
                                                                                        : 0;
    if (lex_peek(rest) == ':')
        return is_one_of(key, "version creator pid thread part cmd desc positions event events "
                              "summary totals")
                   ? RAW_KEY
                   : 0;
    if (span_is(body, "# callgrind format"))
        return RAW_KEY;
    for (struct span word; (word = lex_word(&body)).size;) {
        uint64_t address;

        lex_run(&word, "+-");
        if (!(lex_address(&word, &address) || lex_run(&word, DIGITS "*.").size) || word.size)
            return 0;
    }
    return RAW_COSTS;
}

static void read_file(struct input *in, const void *request)
{
    read_raw(in, request);
}

void read_pasted_profile(struct input *in, const struct cg_request *request)
{
    static const struct paste_grammar grammar = {classify_raw, .weak = KIND_BIT(RAW_COSTS)};

    read_pasted_file(in, &grammar, read_file, request);
}
