#include "harness/litmus/litmus.h"

const struct litmus_group *const litmus_groups[] = {
    &litmus_copies, &litmus_sync_memops, &litmus_streams, &litmus_events,
    &litmus_flags,  &litmus_ipc,         &litmus_nic,     NULL,
};
