/* This process's end of its relay. */
#ifndef REAL_CLUSTER_COURIER_H
#define REAL_CLUSTER_COURIER_H

#include "real/cluster/parcel.h"

struct courier {
    GPid relay;
    int fd;
    bool is_cut; /* the relay has ended */
};

/* Starts the relay, and waits until every rank has done so. */
bool courier_open(struct courier *courier, struct parcel *welcome, GError **error);

void courier_send(struct courier *courier, int to, const struct parcel *parcel);

/* False if none comes in that time, or a signal does. */
bool courier_receive(struct courier *courier, int timeout_ms, struct parcel *parcel);

/* Leaves the job in step with the others, or else ends all of it with that exit status. */
void courier_finish(struct courier *courier);
void courier_abort(struct courier *courier, int status);

/* A time limit that does not run down while the job is suspended. Only `seconds_left` is set. */
struct patience {
    double seconds_left;
    int64_t looked_at_us;
};

/* Call it several times a second. */
bool patience_lasts(struct patience *patience);

#endif
