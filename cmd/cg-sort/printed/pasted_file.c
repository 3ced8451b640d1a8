/* A Cachegrind or Callgrind file in a post: which lines are the file's. */
#include "cg-sort/printed/reader.h"

#include "paste/raw_file.h"
#include "text/lex.h"

enum { RAW_HEADER = 1, RAW_KEY, RAW_COSTS };

static int classify_raw(struct span body, void *unused)
{
    struct span rest = body;
    const struct span key = lex_run(&rest, LOWER_CASE);

    (void)unused;
    if (lex_peek(rest) == '=')
        return is_one_of(key, "ob fl fi fe fn cob cfi cfl cfn calls jump jcnd jfi jfn") ? RAW_KEY
                                                                                        : 0;
    if (lex_peek(rest) == ':' && is_one_of(key, "summary totals"))
        return RAW_KEY;
    if (lex_peek(rest) == ':')
        return is_one_of(key, "version creator pid thread part cmd desc positions event events")
                   ? RAW_HEADER
                   : 0;
    if (span_is(body, "# callgrind format"))
        return RAW_HEADER;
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
    static const struct pasted_file format = {{classify_raw, .rows = KIND_BIT(RAW_KEY),
                                               .spaced = KIND_BIT(RAW_KEY),
                                               .weak = KIND_BIT(RAW_COSTS)},
                                              KIND_BIT(RAW_HEADER),
                                              "==== NEW PROFILING FILE",
                                              read_file};

    read_pasted_file(in, &format, request);
}
