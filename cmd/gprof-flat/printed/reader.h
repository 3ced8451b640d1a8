/* Printed reports of every layout, whole or pasted. */
#ifndef GPROF_FLAT_PRINTED_READER_H
#define GPROF_FLAT_PRINTED_READER_H

#include "gprof-flat/request.h"

void read_printed(struct input *in, const struct gprof_request *request);

#endif
