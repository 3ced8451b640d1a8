/* speedscope's JSON: one sampled profile, in which each stack is a weighted sample. */
#include "prof-export/writers.h"

#include "io/output.h"
#include "text/escape.h"
#include "text/number.h"

static void put_frames(struct buffer *out, const struct call_tree *tree)
{
    for (uint32_t i = 0; i < tree->frame_count; i++) {
        put_json_string(out, i ? ",\n{\"name\":" : "\n{\"name\":", tree->frames[i]);
        put_char(out, '}');
    }
}

static void put_samples(struct buffer *out, const struct call_tree *tree)
{
    size_t *lengths = ecalloc(tree->height + 1UL, sizeof *lengths); /* of the path, by depth */
    struct buffer path = {0};
    const char *opening = "\n[";

    for (const struct branch *branch = tree->branches; branch < tree->branches + tree->count;
         branch++) {
        path.size = lengths[branch->depth];
        put_string(&path, branch->depth ? "," : "");
        put_integer(&path, branch->frame, 0);
        lengths[branch->depth + 1] = path.size;
        if (branch->self) {
            put_string(out, opening);
            put_span(out, buffer_span(&path));
            put_char(out, ']');
            opening = ",\n[";
        }
    }
    buffer_free(&path);
    free(lengths);
}

static void put_weights(struct buffer *out, const struct call_tree *tree, int64_t factor)
{
    const char *separator = "";

    for (size_t i = 0; i < tree->count; i++) {
        if (tree->branches[i].self) {
            put_string(out, separator);
            put_integer(out, tree->branches[i].self * factor, 0);
            separator = ",";
        }
    }
}

void write_speedscope(const struct document *document)
{
    const struct call_tree *tree = document->tree;
    const struct whole_measure *whole = &document->whole;
    struct buffer name = {0}, *out = output();

    put_format(&name, "%s in %s", whole->name, document->title);
    put_string(out, "{\"$schema\":\"https://www.speedscope.app/file-format-schema.json\",\n"
                    "\"exporter\":\"prof-export@" PROFPIPE_VERSION "\",\n");
    put_json_string(out, "\"name\":", span_of(document->title));
    put_string(out, ",\n\"shared\":{\"frames\":[");
    put_frames(out, tree);
    put_json_string(out, "]},\n\"profiles\":[{\"type\":\"sampled\",\"name\":", buffer_span(&name));
    put_json_string(out, ",\"unit\":", span_of(whole->unit ? whole->unit : "none"));
    put_string(out, ",\"startValue\":0,\"endValue\":");
    put_integer(out, tree->total * whole->factor, 0);
    put_string(out, ",\n\"samples\":[");
    put_samples(out, tree);
    put_string(out, "],\n\"weights\":[");
    put_weights(out, tree, whole->factor);
    put_string(out, "]}]}\n");
    buffer_free(&name);
}
