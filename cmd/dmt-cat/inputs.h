/* From the command line to the readers. */
#ifndef DMT_CAT_INPUTS_H
#define DMT_CAT_INPUTS_H

#include "cli/command.h"
#include "dmt-cat/profile.h"

/* Adds the files at these paths, which may be NULL, to the request; and reads the operands. */
void read_inputs(const struct command *command, struct trace_request request,
                 const char *filters_path, const char *mapping_path);

#endif
