#include "prof-export/places.h"

#include "profile/load/table_kind.h"

static bool begin(struct row_sink *sink, const struct source *source, const struct header *header)
{
    struct function_places *places = (struct function_places *)sink;

    const enum table_kind kind = table_subject(header);

    (void)source;
    places->name_column = header_column(header, "function");
    places->file_column = header_column(header, "file");
    places->object_column = header_column(header, "object");
    return (kind == TABLE_FUNCTIONS || kind == TABLE_GRAPH) &&
           (places->file_column != NO_COLUMN || places->object_column != NO_COLUMN);
}

static uint32_t text_at(struct function_places *places, const struct cell *cells, int column)
{
    const struct span text = cell_text_at(cells, column);

    return names_add(&places->texts, text.size && !span_is(text, UNKNOWN_NAME) ? text : SPAN(""));
}

static void add(struct row_sink *sink, const struct cell *cells, const struct cell *unrenamed)
{
    struct function_places *places = (struct function_places *)sink;
    const size_t count = places->functions.count;

    (void)unrenamed;
    if (names_add(&places->functions, cell_text_at(cells, places->name_column)) == count) {
        RESERVE(places->of, places->capacity, count + 1);
        places->of[count].first = text_at(places, cells, places->file_column);
        places->of[count].second = text_at(places, cells, places->object_column);
    }
}

void places_open(struct function_places *places)
{
    *places = (struct function_places){.sink = {begin, add, .takes_all_rows = true}};
}

void places_close(struct function_places *places)
{
    names_free(&places->functions);
    names_free(&places->texts);
    free(places->of);
}

struct flame_function describe_by_places(struct span frame, void *context)
{
    const struct function_places *places = context;
    struct function_name function = function_name_of(frame);
    const uint32_t id = names_find(&places->functions, function.name);

    if (id != NO_ID && function.name.size == frame.size) {
        function.file = places->texts.items[places->of[id].first];
        function.object = places->texts.items[places->of[id].second];
    }
    return (struct flame_function){function.name, function.file, function.object,
                                   .signature = function.signature};
}
