/* Whether a gmon.out was written by this executable. It names no program, so clues must do. */
#include "gprof-flat/gmon/file.h"

#include <inttypes.h>

/* The C library rounds the ends of the range that it samples by less than this. */
enum { ROUNDING = 16 };

/* mcount records its return address; gprof -s writes the function's own instead. */
bool can_enter_at(const struct executable *executable, const struct symbol *callee,
                  uint64_t address)
{
    enum { DIRECT_CALL = 0xe8, INDIRECT_CALL = 0xff, LONGEST_CALL = 6 };
    const uint64_t offset = address - executable->x86_code_start;

    if (address == callee->address || offset < LONGEST_CALL || offset > executable->x86_code.size)
        return true;

    const unsigned char *next = (const unsigned char *)executable->x86_code.data + offset;

    return next[-5] == DIRECT_CALL || next[-LONGEST_CALL] == INDIRECT_CALL ||
           next[-2] == INDIRECT_CALL;
}

static bool covers_code(const struct executable *executable, const struct gmon_recording *recording)
{
    for (size_t i = 0; i < recording->histogram_count; i++)
        if (recording->histograms[i].low < executable->code_end &&
            recording->histograms[i].high > executable->code_start)
            return true;
    return false;
}

static bool is_as_long(const struct executable *executable, const struct histogram *histogram)
{
    return (histogram->high - histogram->low) - (executable->text_end - executable->start) <
           ROUNDING;
}

static void explain_addresses(struct input *in, const struct executable *executable,
                              const struct histogram *histogram)
{
    if (is_as_long(executable, histogram))
        input_error_at(in, 0,
                       "it holds run-time addresses, outside the code of %s; "
                       "give --load-address 0x%" PRIx64,
                       executable->path, histogram->low);
    else
        input_error_at(in, 0,
                       "its addresses (0x%" PRIx64 " to 0x%" PRIx64 ") are outside the code of %s "
                       "(0x%" PRIx64 " to 0x%" PRIx64 "): that is another executable, or they are "
                       "run-time addresses and need the right --load-address",
                       histogram->low, histogram->high, executable->path, executable->code_start,
                       executable->code_end);
}

static void note_doubts(struct input *in, const struct executable *executable,
                        const struct executable_fit *fit, bool is_from_libc)
{
    if (is_from_libc && fit->odd_callees)
        input_note(in, 0,
                   "%" PRIu64 " of %" PRIu64 " arcs end where %s does not call mcount: it has "
                   "probably been rebuilt, and the names are wrong",
                   fit->odd_callees, fit->arcs, executable->path);
    if (fit->lost_callers + fit->lost_callees)
        input_note(in, 0, "%" PRIu64 " of %" PRIu64 " arcs are left out: an end is in no function",
                   fit->lost_callers + fit->lost_callees, fit->arcs);
}

bool check_fit(struct input *in, const struct executable *executable,
               const struct gmon_recording *recording, const struct executable_fit *fit)
{
    const struct histogram *histogram = recording->histograms;
    /* glibc samples from the executable's first byte to the end of its code. */
    const bool is_from_libc = executable->uses_libc && recording->histogram_count == 1 &&
                              histogram->low == executable->start;

    if (histogram && !covers_code(executable, recording)) {
        explain_addresses(in, executable, histogram);
    } else if (is_from_libc && !is_as_long(executable, histogram)) {
        input_error_at(in, 0,
                       "it does not match %s: another executable or another build wrote it, whose "
                       "code ends at 0x%" PRIx64 ", not 0x%" PRIx64,
                       executable->path, histogram->high, executable->text_end);
    } else if (fit->lost_callees > fit->arcs / 2) {
        input_error_at(in, 0,
                       "it does not match %s: most calls go to no function of that executable; if "
                       "they are run-time addresses, give --load-address",
                       executable->path);
    } else {
        note_doubts(in, executable, fit, is_from_libc);
        return true;
    }
    return false;
}
