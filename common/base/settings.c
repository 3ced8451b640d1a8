#include "base/settings.h"

struct settings settings = {.program = "profpipe", .top = UINT64_MAX};
