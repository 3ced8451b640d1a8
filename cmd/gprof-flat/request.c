#include "gprof-flat/request.h"

#include "base/diag.h"
#include "text/demangle.h"

unsigned request_parts(const struct gprof_request *request, unsigned present, struct span source)
{
    const unsigned lacking = request->asked_parts & ~present & (PART_FLAT | PART_GRAPH);

    if (lacking)
        diag_error("%s: it holds no %s", source.data,
                   lacking & PART_FLAT ? "samples for a flat profile" : "call graph");
    return (request->asked_parts ? request->asked_parts : ~request->refused_parts) & present;
}

struct span request_name(const struct gprof_request *request, const char *symbol,
                         struct arena *arena)
{
    struct buffer demangled = {0};

    if (request->views && request->style == STYLE_AUTO)
        put_demangled(&demangled, span_of(symbol));
    else
        put_demangled_as(&demangled, span_of(symbol), (enum mangling_style)request->style);

    const struct span name = arena_copy(arena, buffer_span(&demangled));

    buffer_free(&demangled);
    return name;
}
