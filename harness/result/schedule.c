#include "harness/result/schedule.h"

struct schedule *schedule_new(void) {
    struct schedule *schedule = g_new0(struct schedule, 1);
    schedule->turns = g_array_new(FALSE, TRUE, sizeof(struct turn));
    return schedule;
}

void schedule_free(struct schedule *schedule) {
    if (schedule == NULL) {
        return;
    }
    g_array_unref(schedule->turns);
    g_free(schedule);
}
