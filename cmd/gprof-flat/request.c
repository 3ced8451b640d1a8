#include "gprof-flat/request.h"

#include "base/diag.h"
#include "text/demangle.h"

unsigned request_parts(const struct gprof_request *request, unsigned present, struct span source)
{
    const unsigned asked = request->asked_parts & ~request->refused_parts;

    if (asked & ~present)
        diag_error("%s: it holds no %s", source.data,
                   asked & ~present & PART_FLAT ? "samples for a flat profile" : "call graph");
    return (asked ? asked : ~request->refused_parts) & present;
}

struct span request_name(const struct gprof_request *request, const char *symbol,
                         struct arena *arena)
{
    struct buffer demangled = {0};
    struct span name = span_of(symbol);

    if (request->keeps_mangling || symbol[0] != '_')
        return name;
    put_demangled(&demangled, name);
    name = arena_copy(arena, buffer_span(&demangled));
    buffer_free(&demangled);
    return name;
}
