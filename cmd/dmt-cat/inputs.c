#include "dmt-cat/inputs.h"

#include "dmt-cat/detect.h"
#include "dmt-cat/filters.h"
#include "dmt-cat/mapping.h"
#include "format/walk.h"

void read_inputs(const struct command *command, struct trace_request request,
                 const char *filters_path, const char *mapping_path)
{
    static const struct reader readers[] = {
        {&format_method_trace, read_binary},
        {&format_text_trace, read_textual},
        {&format_trace_report, read_printed},
        {0},
    };
    struct filters filters = {0};
    struct name_mapping *mapping = mapping_path ? mapping_read(mapping_path) : NULL;

    request.filters = filters_path ? &filters : NULL;
    request.mapping = mapping;
    request.settings = command->settings;
    if ((!mapping_path || mapping) && (!filters_path || filters_read(&filters, filters_path)))
        walk(command->operands, command->operand_count, &command->settings->input, readers,
             &request);
    filters_free(&filters);
    mapping_free(mapping);
}
