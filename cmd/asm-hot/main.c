/* asm-hot: hot instructions, loops and inlining, from reports and from raw samples. */
#include "readers.h"
#include "views.h"

#include "cli/command.h"
#include "io/walk.h"

/* clang-format off */
static const struct tool asm_hot = {
    "asm-hot", "[FILE]...",
    "Find hot instructions, loops and inlined methods in JMH perfasm reports, perf annotate "
    "output and raw samples.",
    (const struct option_group *const[]){
        &view_options, &table_options, &filter_options, &stack_options,
        &input_options, &general_options, NULL},
    views,
    NULL,
};
/* clang-format on */

int main(int argc, char **argv)
{
    static const struct reader readers[] = {
        {&format_perfasm, read_perfasm},
        {&format_perf_annotate, read_annotate},
        {0},
    };
    const struct command *command = command_start(&asm_hot, argc, argv);
    struct consumer consumer = {write_views, true, true};

    walk(command->operands, command->operand_count, readers, &consumer);
    return command_finish();
}
