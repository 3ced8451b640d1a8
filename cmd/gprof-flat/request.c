#include "gprof-flat/request.h"

#include "base/diag.h"
#include "text/demangle.h"

#include <inttypes.h>

unsigned request_parts(const struct gprof_request *request, unsigned present, struct span source)
{
    const unsigned lacking = request->asked_parts & ~present & (PART_FLAT | PART_GRAPH);

    if (lacking)
        diag_error("%s: it holds no %s", source.data,
                   lacking & PART_FLAT ? "samples for a flat profile" : "call graph");
    return (request->asked_parts ? request->asked_parts : ~request->refused_parts) & present;
}

struct span *request_names(const struct gprof_request *request, const struct gprof_graph *graph,
                           struct arena *arena)
{
    struct span *names = ecalloc(graph->node_count, sizeof *names);
    struct buffer name = {0};

    for (uint32_t id = 0; id < graph->node_count; id++, name.size = 0) {
        const struct gprof_node *node = &graph->nodes[id];

        if (!graph_shows(graph, id, request->with_unused))
            continue;
        if (!node->name)
            put_format(&name, "<cycle %" PRIu32 " as a whole>", node->cycle);
        else if (request->views && request->style == STYLE_AUTO)
            put_demangled(&name, span_of(node->name));
        else
            put_demangled_as(&name, span_of(node->name), (enum mangling_style)request->style);
        names[id] = arena_copy(arena, buffer_span(&name));
    }
    buffer_free(&name);
    return names;
}
