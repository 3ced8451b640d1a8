#include "format/walk.h"

#include "base/diag.h"
#include "base/jobs.h"
#include "base/memory.h"
#include "format/operand.h"
#include "table/write/rows.h"

#include <inttypes.h>

enum { MOST_READERS = 24 };

struct operand {
    struct traversal traversal;
    char *path;
    uint64_t wanted_report;
    const struct reader *readers;
    void *context;
    atomic_bool has_fitting_member;
    /* Members in other formats; written only with the turn. */
    uint64_t skipped;
    const struct format *skipped_format; /* of one that another tool reads */
};

static void count_skipped(void *target, struct span payload)
{
    struct operand *operand = target;
    const struct format *format;

    memcpy(&format, payload.data, payload.size);
    operand->skipped++;
    if (format && format->tool)
        operand->skipped_format = format;
}

static void explain_wrong_format(const struct input *in)
{
    if (!in->format)
        diag_error("%s: not a profile or report that %s reads", in->name, diag_program());
    else if (in->format->tool && strcmp(in->format->tool, diag_program()) == 0)
        diag_error("%s: this is %s, which is read by itself, as in '%s %s'", in->name,
                   in->format->description, in->format->tool, in->name);
    else if (in->format->tool)
        diag_error("%s: this is %s; use %s", in->name, in->format->description, in->format->tool);
    else
        diag_error("%s: this is %s", in->name, in->format->description);
}

static const struct reader *choose_reader(struct input *in, const struct operand *operand)
{
    const struct format *own[MOST_READERS + 1] = {0};

    for (size_t i = 0; operand->readers[i].format && i < MOST_READERS; i++)
        own[i] = operand->readers[i].format;
    in->format = format_identify(in, own, operand->traversal.settings->columns != NULL);
    for (size_t i = 0; own[i]; i++)
        if (own[i] == in->format)
            return &operand->readers[i];
    return NULL;
}

static void add_meta(const struct input *in, const char *key, const char *value)
{
    struct rows *meta = value ? rows_open(chosen_view("meta"), NULL) : NULL;

    if (meta)
        rows_add_meta(meta, key, cell_string(value), in->source);
    rows_close(meta);
}

static void add_loss_to_meta(struct input *in)
{
    add_meta(in, META_INCOMPLETE, in->loss);
}

static void read_profile(struct traversal *traversal, struct input *in, bool is_member)
{
    struct operand *operand = (struct operand *)traversal;
    const struct reader *reader = choose_reader(in, operand);

    in->end_report = add_loss_to_meta;
    if (is_member && (!reader || in->format == &format_empty))
        add_meta(in, META_SKIPPED, in->format ? in->format->description : "not a profile");
    if (reader) {
        operand->has_fitting_member = true;
        in->wanted_report = operand->wanted_report;
        reader->read(in, operand->context);
    } else if (!input_is_broken(in) && is_member) {
        in_order(count_skipped, operand, (struct span){(const char *)&in->format, sizeof(void *)});
    } else if (!input_is_broken(in)) {
        explain_wrong_format(in);
    }
}

static void conclude(void *target, struct span unused)
{
    struct operand *operand = target;
    const struct traversal *traversal = &operand->traversal;
    const struct format *other = operand->skipped_format;
    const bool has_nothing =
        traversal->has_members && !operand->has_fitting_member && !traversal->has_failed;

    (void)unused;
    if (has_nothing && other)
        diag_error("%s: no member is for %s, but one is %s; use %s", operand->path, diag_program(),
                   other->description, other->tool);
    else if (has_nothing)
        diag_error("%s: no member %sis a profile or report that %s reads", operand->path,
                   traversal->settings->member ? "that --member picks " : "", diag_program());
    else if (operand->skipped)
        diag_warning(operand->path, "skipped %" PRIu64 " %s", operand->skipped,
                     operand->skipped == 1 ? "member in another format"
                                           : "members in other formats");
    free(operand->path);
    free(operand);
}

void walk(const char *const *operands, size_t count, const struct input_settings *settings,
          const struct reader *readers, void *context)
{
    for (size_t i = 0; i == 0 || i < count; i++) {
        struct operand *operand = emalloc(sizeof *operand);
        uint64_t report;
        char *path = span_duplicate(operand_path(count ? operands[i] : "-", &report));

        *operand = (struct operand){{path, settings, READ_IN_JOBS, .visit = read_profile},
                                    path,
                                    report,
                                    readers,
                                    .context = context};
        traverse_path(&operand->traversal, i + 1 < count);
        in_order(conclude, operand, SPAN(""));
    }
    jobs_finish();
}
