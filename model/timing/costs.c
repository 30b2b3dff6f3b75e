#include "model/timing/costs.h"

#include "model/timing/caches.h"
#include "model/timing/call_figures.h"

struct route {
    char *from;
    char *to;
    double latency_us;
    bool exists;
};

struct costs {
    const struct run *run;
    const struct platform *platform;
    const double *figures;
    GHashTable *routes;
    struct caches *caches;
};

static void route_free(void *data) {
    struct route *route = data;
    g_free(route->from);
    g_free(route->to);
    g_free(route);
}

struct costs *costs_new(const struct run *run, const struct platform *platform) {
    struct costs *costs = g_new(struct costs, 1);
    *costs = (struct costs){.run = run,
                            .platform = platform,
                            .figures = platform->profile->figures,
                            .routes = g_hash_table_new_full(NULL, NULL, NULL, route_free),
                            .caches = caches_new(platform->profile)};
    return costs;
}

void costs_free(struct costs *costs) {
    g_hash_table_unref(costs->routes);
    caches_free(costs->caches);
    g_free(costs);
}

static double cost_of_call_us(const struct costs *costs, enum call_kind call) {
    const enum figure figure = figure_of_call(call);
    return figure == FIGURE_FREE ? 0 : costs->figures[figure];
}

double costs_of_made_call_us(const struct costs *costs, const struct fact *call,
                             bool uses_ipc_event) {
    const enum figure of_ipc =
        call->call == CALL_EVENT_RECORD ? FIGURE_IPC_RECORD_US : FIGURE_IPC_WAIT_US;
    const double call_us =
        uses_ipc_event ? costs->figures[of_ipc] : cost_of_call_us(costs, call->call);
    return call->has_failed ? MIN(call_us, costs->figures[FIGURE_QUERY_US]) : call_us;
}

double costs_of_submission_us(const struct costs *costs, struct submission submission,
                              uint64_t bytes) {
    if (submission.is_local_copy) {
        return costs->figures[FIGURE_LAUNCH_US] - costs->figures[FIGURE_ENQUEUE_US];
    }
    return submission.is_inline
               ? profile_time_us(costs->platform->profile, FIGURE_INLINE_GBS, bytes)
               : 0;
}

double costs_of_message_us(const struct costs *costs, int from_rank, int to_rank) {
    const struct rank_place *places = costs->run->places;
    if (from_rank == to_rank) {
        return 0;
    }
    return costs->figures[places[from_rank].node == places[to_rank].node ? FIGURE_MESSAGE_US
                                                                         : FIGURE_NIC_US];
}

static double successful_query_us(const struct costs *costs) {
    return MIN(costs->figures[FIGURE_QUERY_US], costs->figures[FIGURE_NOTICE_US]);
}

double costs_of_step_us(const struct costs *costs, enum key_kind source) {
    return costs->figures[FIGURE_STEP_US] +
           (source == KEY_COMPLETIONS ? successful_query_us(costs) : 0);
}

double costs_of_notice_us(const struct costs *costs, enum carrier carrier, bool by_handler) {
    if (carrier == CARRIER_NIC) {
        return costs->figures[FIGURE_MESSAGE_US];
    }
    return costs->figures[FIGURE_NOTICE_US] - (by_handler ? successful_query_us(costs) : 0);
}

static enum terminal_kind terminal_kind_of(struct place end, struct place other_end,
                                           enum carrier carrier, bool by_kernel) {
    if (carrier == CARRIER_NIC) {
        return end.memory == CW_DEVICE ? TERMINAL_NIC_DEVICE : TERMINAL_NIC_HOST;
    }
    if (end.memory == CW_DEVICE) {
        return by_kernel && other_end.memory != CW_DEVICE ? TERMINAL_KERNEL : TERMINAL_DEVICE;
    }
    return end.memory == CW_HOST && other_end.memory == CW_DEVICE ? TERMINAL_PAGEABLE
                                                                  : TERMINAL_HOST;
}

static const struct route *route_of(struct costs *costs, const struct fact *transfer,
                                    bool by_kernel) {
    const struct rank_place *places = costs->run->places;
    const struct terminal from = {
        places[transfer->from.rank],
        terminal_kind_of(transfer->from, transfer->to, transfer->carrier, by_kernel),
        transfer->rail};
    const struct terminal to = {
        places[transfer->to.rank],
        terminal_kind_of(transfer->to, transfer->from, transfer->carrier, by_kernel),
        transfer->rail};
    const unsigned ranks =
        (transfer->rail * CW_RANKS_MAX + (unsigned)transfer->from.rank) * CW_RANKS_MAX +
        (unsigned)transfer->to.rank;
    const unsigned key = (ranks * TERMINAL_KIND_COUNT + from.kind) * TERMINAL_KIND_COUNT + to.kind;

    struct route *route = g_hash_table_lookup(costs->routes, GUINT_TO_POINTER(key));
    if (route == NULL) {
        g_autoptr(GArray) links = platform_route(costs->platform, from, to);
        route = g_new(struct route, 1);
        *route = (struct route){terminal_name(from), terminal_name(to), route_latency_us(links),
                                links->len > 0};
        g_hash_table_insert(costs->routes, GUINT_TO_POINTER(key), route);
    }
    return route;
}

static double kernel_latency_us(const struct costs *costs) {
    return profile_latency_on_gpu_us(costs->platform->profile, FIGURE_KERNEL_US);
}

static double latency_of_copy_us(const struct costs *costs, struct submission submission,
                                 const struct fact *transfer, const struct route *route) {
    if (call_launches(submission.call)) {
        return kernel_latency_us(costs);
    }
    return submission.is_inline && transfer->to.memory == CW_DEVICE
               ? profile_latency_on_gpu_us(costs->platform->profile, FIGURE_INLINE_US)
               : route->latency_us;
}

struct charge costs_charge(struct costs *costs, struct submission submission,
                           const struct narration *step) {
    struct charge charge = {0};
    if (submission.call == CALL_STREAM_WAIT_FLAG || submission.call == CALL_STREAM_SET_FLAG) {
        charge.latency_us = costs->figures[FIGURE_STREAM_FLAG_US];
    }
    if (submission_is_ipc_record(submission)) {
        charge.latency_us = costs->figures[FIGURE_STREAM_RECORD_US];
    }
    if (submission.call == CALL_LAUNCH_KERNEL) {
        /* Its stream takes two steps for it: one to start the blocks, and one when they have ended.
         */
        return (struct charge){.latency_us = kernel_latency_us(costs) / 2};
    }
    for (uint32_t i = 0; i < step->facts.count; i++) {
        const struct fact *fact = &step->facts.items[i];
        const struct route *route = fact->kind == FACT_TRANSFER
                                        ? route_of(costs, fact, call_launches(submission.call))
                                        : NULL;
        if (route == NULL || !route->exists) {
            continue;
        }
        /* Only a host's step can have several, all by the CPU. They take the first one's route. */
        if (charge.flow.from == NULL) {
            charge = (struct charge){latency_of_copy_us(costs, submission, fact, route),
                                     {route->from, route->to, 0}};
        }
        const struct cached_part cached = caches_follow(costs->caches, fact, submission.engine);
        charge.latency_us += cached.time_us;
        charge.flow.bytes += fact->bytes - cached.bytes;
    }
    return charge;
}

struct charge costs_charge_block(struct costs *costs, int rank, const struct narration *step) {
    struct charge charge = {0};
    bool is_local = true;
    for (uint32_t i = 0; i < step->facts.count; i++) {
        struct fact fact = step->facts.items[i];
        if (fact.kind == FACT_QUEUED) { /* for the NIC, by way of the host's proxy */
            charge.latency_us = costs->figures[FIGURE_MESSAGE_US];
        }
        if (fact.kind == FACT_ATOMIC) {
            fact.from = (struct place){.rank = rank, .memory = CW_DEVICE};
            charge.latency_us = costs->figures[FIGURE_MESSAGE_US];
        } else if (fact.kind != FACT_TRANSFER) {
            continue;
        }
        /* The sources of a sum all take the route of the first that leaves the GPU. */
        const struct route *route = route_of(costs, &fact, true);
        const bool leaves_gpu =
            fact.from.rank != fact.to.rank || fact.from.memory != fact.to.memory;
        if (route->exists && is_local) {
            is_local = !leaves_gpu;
            charge.flow.from = route->from;
            charge.flow.to = route->to;
        }
        charge.flow.bytes += route->exists ? fact.bytes : 0;
    }
    return charge;
}
