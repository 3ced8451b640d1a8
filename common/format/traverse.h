/* Every input that an operand holds: a file or a pipe, or the members of folders and archives. */
#ifndef FORMAT_TRAVERSE_H
#define FORMAT_TRAVERSE_H

#include "io/input.h"

#include <stdatomic.h>

struct input_settings {
    struct pattern *member; /* NULL for all */
    const char *columns;    /* names for a table without a header, or NULL */
    const char *output;     /* the file being written, which is no member of a folder; or NULL */
    bool head_only;         /* completion reads just the start of the inputs */
};

enum traversal_mode {
    READ_IN_JOBS, /* side by side (base/jobs.h); the traversal must last until they are done */
    READ_IN_TURN,
    /* These leave what is wrong with a member for its reader to say. */
    LOOK,
    LOOK_SILENTLY, /* and what is wrong with an archive too */
    LOOK_NO_FURTHER,
};

/* The first member of its user, who sets the first four. A visit may change the way of looking. */
struct traversal {
    const char *path; /* the operand's; borrowed */
    const struct input_settings *settings;
    enum traversal_mode mode;
    /* The input is decoded, is no archive, is picked by --member, and stays the traversal's. */
    void (*visit)(struct traversal *traversal, struct input *in, bool is_member);
    atomic_bool has_members, has_failed;
    bool names_member, has_found_it; /* the path is ARCHIVE:MEMBER */
};

/* With `may_overlap`, a lone file is read in a job too, so that the next operand can start. */
void traverse_path(struct traversal *traversal, bool may_overlap);

/* The same for an input that is open and not yet decoded, which it takes over. */
void traverse_input(struct traversal *traversal, struct input *in);

#endif
