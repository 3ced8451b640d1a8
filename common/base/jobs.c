#include "base/jobs.h"

void in_order(ordered_action *action, void *target, struct span payload)
{
    action(target, payload);
}

bool has_turn(void)
{
    return true;
}

void await_turn(void)
{
}

void job_start(void (*work)(void *argument), void *argument)
{
    work(argument);
}

bool job_can_hand_off(void)
{
    return false;
}

void jobs_finish(void)
{
}
