/* Printed reports of every layout, whole or pasted. */
#ifndef PRINTED_H
#define PRINTED_H

#include "request.h"

void read_printed(struct input *in, const struct request *request);

#endif
