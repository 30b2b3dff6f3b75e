#include "model/timing/timing.h"

#include "model/timing/scheduler.h"
#include "model/timing/simulation.h"
#include "model/timing/stopwatch.h"

struct question {
    const struct run *run;
    struct platform platform;
};

bool timing_is_available(GError **error) {
    return simulation_load_clock(error) != NULL;
}

static struct run *resolve(const struct scenario *scenario, bool many_rounds, bool lacks_rdma,
                           GError **error) {
    struct scenario *timed = scenario_copy(scenario);
    scenario_set_default(timed, "workload.iterations",
                         many_rounds ? G_STRINGIFY(TIMING_SHARED_GPU_ROUNDS)
                                     : G_STRINGIFY(TIMING_ROUNDS));
    scenario_set_default(timed, "workload.window", "64");
    if (lacks_rdma) {
        /* A real run is refused there, and takes the protocol's fallback. */
        scenario_set_default(timed, "machine.gpudirect_rdma", "false");
    }
    struct run *run = scenario_resolve(timed, error);
    scenario_free(timed);
    return run;
}

static bool shares_a_gpu(const struct run *run) {
    for (int rank = 0; rank < run->rank_count; rank++) {
        if (run_first_on_gpu(run, rank) != rank) {
            return true;
        }
    }
    return false;
}

/* A long program has enough steps in a few rounds, and many might pass the limit on operations. */
static bool needs_many_rounds(const struct run *run) {
    uint64_t operations = 0;
    for (int rank = 0; rank < run->rank_count; rank++) {
        operations += run->program->ranks[rank].operation_count;
    }
    return shares_a_gpu(run) && operations < TIMING_ENOUGH_STEPS;
}

struct run *timing_resolve(const struct scenario *scenario, GError **error) {
    struct run *run = resolve(scenario, false, false, error);
    if (run == NULL) {
        return NULL;
    }
    const bool many_rounds = needs_many_rounds(run);
    const bool lacks_rdma = topology_rdma_nic_count(run->topology) == 0;
    if (many_rounds || lacks_rdma) {
        run_free(run);
        run = resolve(scenario, many_rounds, lacks_rdma, error);
    }
    return run;
}

static bool answer_question(const struct clock *clock, const void *input, void *answer,
                            GError **error) {
    const struct question *question = input;
    return scheduler_run(question->run, &question->platform, clock, answer, error);
}

static bool ask(const struct question *question, struct timing_answer *answer, GError **error) {
    g_autofree char *xml = platform_xml(&question->platform, false);
    return simulation_run(xml, answer_question, question, answer, sizeof *answer, error);
}

bool timing_predict(const struct run *run, const struct profile *profile,
                    struct timing_point *point, GError **error) {
    struct stopwatch stopwatch;
    stopwatch_init(&stopwatch, run->program);
    if (stopwatch.ranks_running == 0) {
        return bad_input(error, "the workload marks no round to time; try `--workload pingpong`");
    }
    struct profile *own = profile == NULL ? profile_choose(NULL, run->topology, error) : NULL;
    if (profile == NULL && own == NULL) {
        return false;
    }
    struct run faultless = *run;
    faultless.faults = 0;
    /* A network that may reorder still sends in order, and that is the schedule to time. */
    faultless.nic_delivery = NIC_DELIVERY_ORDERED;
    struct question question = {&faultless,
                                {run->topology, own != NULL ? own : profile, run->places,
                                 run->rank_count, run->domain_nodes, 0}};
    struct timing_answer answer = {0};
    bool ok = ask(&question, &answer, error);
    /* Every rail makes the platform larger, and few protocols use more than one. */
    if (ok && answer.lacks_rails) {
        question.platform.extra_rails = topology_rail_count(run->topology) - 1;
        ok = ask(&question, &answer, error);
    }
    *point = answer.point;
    profile_free(own);
    return ok;
}
