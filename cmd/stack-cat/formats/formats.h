/* One function, and one file, for each format. Each reads recording->in into the recording. */
#ifndef STACK_CAT_FORMATS_FORMATS_H
#define STACK_CAT_FORMATS_FORMATS_H

#include "stack-cat/recording.h"

void read_bpftrace(struct recording *recording);
void read_dhat(struct recording *recording);
void read_dtrace(struct recording *recording);
void read_folded(struct recording *recording);
void read_perf(struct recording *recording);
void read_perf_report(struct recording *recording);
void read_pprof(struct recording *recording);
void read_speedscope(struct recording *recording);
void read_v8(struct recording *recording);

#endif
