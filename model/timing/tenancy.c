/* A turn ends when its rank has no more work, or with a time slice if another has some. A kernel
 * that spins counts as work. */
#include "model/timing/tenancy.h"

#include <math.h>

#define SHORTEST_SLICE_US 1.0

/* What one rank wants of the multiprocessors. */
struct demand {
    double due_us; /* of its earliest work that has not started; infinite for none */
    bool is_running;
    bool continues; /* a stream of its is at a step that may lead to more work */
};

void tenancies_init(struct timeline *timeline) {
    for (int rank = 0; rank < timeline->run->rank_count; rank++) {
        const int first = timeline_first_on_gpu(timeline, rank);
        timeline->gpus[first].tenancy =
            (struct tenancy){.is_shared = first != rank, .holder = NO_TENANT};
        timeline->shares_gpus |= first != rank;
    }
}

static bool survey(const struct timeline *timeline, struct demand *demands) {
    bool has_waiters = false;
    for (int rank = 0; rank < timeline->run->rank_count; rank++) {
        demands[rank] = (struct demand){.due_us = timeline->kernels[rank] > 0 ? 0 : INFINITY};
    }
    for (uint32_t source = 0; source < timeline->actors.count; source++) {
        const struct actor *actor = &timeline->actors.items[source];
        if (actor->phase == PHASE_DISABLED) {
            continue;
        }
        const struct key key = timeline_key(timeline, source);
        struct demand *demand = &demands[key.rank];
        if (actor->phase != PHASE_READY) {
            demand->is_running |= actor->engine == ENGINE_MULTIPROCESSORS;
            demand->continues |= actor->engine == ENGINE_NONE && key.kind == KEY_STREAM;
        } else if (actor->engine == ENGINE_MULTIPROCESSORS) {
            demand->due_us = MIN(demand->due_us, actor->due_us);
            has_waiters = true;
        } else if (actor->engine == ENGINE_NONE && key.kind == KEY_STREAM) {
            demand->continues |= actor->due_us <= timeline->now_us;
        }
    }
    return has_waiters;
}

/* The next after the holder with work that is due, or else the one whose work comes first. */
static int find_rival(const struct timeline *timeline, int gpu, const struct demand *demands) {
    const int holder = timeline->gpus[gpu].tenancy.holder;
    const int count = timeline->run->rank_count;
    int rival = NO_TENANT;
    for (int i = 1; i <= count; i++) {
        const int rank = (holder + i) % count;
        if (rank != holder && timeline_first_on_gpu(timeline, rank) == gpu &&
            (rival == NO_TENANT ||
             MAX(demands[rank].due_us, timeline->now_us) < demands[rival].due_us)) {
            rival = rank;
            if (demands[rank].due_us <= timeline->now_us) {
                break;
            }
        }
    }
    return rival;
}

static void begin_turn(const struct timeline *timeline, struct tenancy *tenancy, int rank,
                       double due_us) {
    const bool switches = tenancy->holder != NO_TENANT && tenancy->holder != rank;
    tenancy->since_us = MAX(due_us, timeline->now_us) +
                        (switches ? timeline->figures[FIGURE_CONTEXT_SWITCH_US] : 0);
    tenancy->holder = rank;
    tenancy->is_in_turn = true;
    tenancy->yields = false;
}

/* Slices follow each other until one ends with a rival waiting. */
static double end_of_slice_us(const struct timeline *timeline, const struct tenancy *tenancy,
                              double rival_due_us) {
    const double slice_us = MAX(timeline->figures[FIGURE_TIME_SLICE_US], SHORTEST_SLICE_US);
    return tenancy->since_us +
           slice_us * MAX(1, ceil((rival_due_us - tenancy->since_us) / slice_us));
}

/* Returns when to look again. */
static double update(struct timeline *timeline, int gpu, const struct demand *demands) {
    struct tenancy *tenancy = &timeline->gpus[gpu].tenancy;
    const double now_us = timeline->now_us;
    const struct demand own = tenancy->holder != NO_TENANT ? demands[tenancy->holder]
                                                           : (struct demand){.due_us = INFINITY};
    const int rival = find_rival(timeline, gpu, demands);
    const double rival_due_us = demands[rival].due_us;
    tenancy->is_in_turn &=
        own.is_running || own.continues || own.due_us <= now_us || now_us < tenancy->since_us;
    tenancy->admits = false;
    const bool yields = tenancy->yields && !own.is_running && rival_due_us <= now_us;
    if (tenancy->is_in_turn) {
        const double end_us = end_of_slice_us(timeline, tenancy, rival_due_us);
        tenancy->admits = now_us < end_us && !yields;
        if (tenancy->admits || own.is_running) {
            return tenancy->admits ? end_us : INFINITY;
        }
        begin_turn(timeline, tenancy, rival, rival_due_us);
    } else if (MIN(own.due_us, rival_due_us) > now_us) {
        return MIN(own.due_us, rival_due_us);
    } else if (!yields && own.due_us <= rival_due_us) {
        begin_turn(timeline, tenancy, tenancy->holder, own.due_us);
    } else {
        begin_turn(timeline, tenancy, rival, rival_due_us);
    }
    return update(timeline, gpu, demands);
}

struct tenancy_review tenancies_update(struct timeline *timeline) {
    struct tenancy_review review = {.time_us = INFINITY};
    if (!timeline->shares_gpus) {
        return review;
    }
    struct demand demands[CW_RANKS_MAX];
    review.has_waiters = survey(timeline, demands);
    for (int gpu = 0; gpu < timeline->run->rank_count; gpu++) {
        if (timeline->gpus[gpu].tenancy.is_shared) {
            const double time_us = update(timeline, gpu, demands);
            timeline->gpus[gpu].tenancy.yields = false;
            review.time_us = MIN(review.time_us, time_us);
        }
    }
    return review;
}
