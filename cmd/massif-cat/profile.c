#include "massif-cat/profile.h"

#include "text/lex.h"

void heap_open(struct heap_profile *profile, struct input *in, const struct heap_request *request)
{
    *profile = (struct heap_profile){in, request->settings, .declared_snapshots = UNKNOWN};
    if (input_begin_report(in))
        request->attach(profile);
}

void heap_close(struct heap_profile *profile)
{
    for (size_t i = 0; i < profile->sink_count; i++)
        profile->sinks[i]->close(profile->sinks[i]);
    buffer_free(&profile->command);
    buffer_free(&profile->description);
    buffer_free(&profile->time_unit);
}

void heap_begin(const struct heap_profile *profile, const struct snapshot *snapshot)
{
    for (size_t i = 0; i < profile->sink_count; i++)
        if (profile->sinks[i]->begin)
            profile->sinks[i]->begin(profile->sinks[i], snapshot);
}

void heap_end(const struct heap_profile *profile, bool is_whole)
{
    for (size_t i = 0; i < profile->sink_count; i++)
        if (profile->sinks[i]->end)
            profile->sinks[i]->end(profile->sinks[i], is_whole);
}

bool snapshot_add_up(struct snapshot *snapshot)
{
    snapshot->total = snapshot->heap;
    return count_add(&snapshot->total, snapshot->extra) &&
           count_add(&snapshot->total, snapshot->stacks);
}

void snapshot_name_metric(struct snapshot *snapshot, struct span root_text)
{
    const struct span name = lex_word(&root_text);

    if (name.size && name.size < sizeof snapshot->metric && lex_keywords(&root_text, ": "))
        memcpy(snapshot->metric, name.data, name.size);
}
