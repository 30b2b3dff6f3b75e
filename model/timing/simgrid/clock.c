/* The only file that links to SimGrid. One actor runs the scheduler, and others carry flows. */
#include "model/timing/clock.h"

#include <glib.h>
#include <math.h>
#include <simgrid/actor.h>
#include <simgrid/engine.h>
#include <simgrid/host.h>
#include <simgrid/semaphore.h>

enum { CARRIER_STACK_KIB = 128 };

static const double us_per_second = 1e6;
static const double precision_us = 1e-6;

struct carrier {
    sg_sem_t has_work;
    sg_host_t from;
    sg_host_t to;
    uint64_t bytes;
    void *tag;
};

static struct {
    void (*body)(void *user);
    void *user;
    GQueue idle_carriers;
    GQueue ended_tags;
    sg_sem_t has_ended;
    unsigned flows;
    double skipped_us; /* time in which nothing flowed passes without SimGrid */
} simulation;

static double now_us(void) {
    return simgrid_get_clock() * us_per_second + simulation.skipped_us;
}

static void carry(int argc, char **argv) {
    (void)argc;
    (void)argv;
    struct carrier *carrier = sg_actor_self_get_data();
    for (;;) {
        sg_sem_acquire(carrier->has_work);
        sg_host_sendto(carrier->from, carrier->to, (double)carrier->bytes);
        g_queue_push_tail(&simulation.ended_tags, carrier->tag);
        g_queue_push_head(&simulation.idle_carriers, carrier);
        sg_sem_release(simulation.has_ended);
    }
}

static struct carrier *new_carrier(void) {
    struct carrier *carrier = g_new0(struct carrier, 1);
    carrier->has_work = sg_sem_init(0);
    sg_actor_t actor = sg_actor_init("carrier", sg_host_self());
    sg_actor_set_data(actor, carrier);
    sg_actor_set_stacksize(actor, CARRIER_STACK_KIB);
    sg_actor_start_(actor, carry, 0, NULL);
    sg_actor_daemonize(actor);
    return carrier;
}

static void start_flow(const char *from, const char *to, uint64_t bytes, void *tag) {
    struct carrier *carrier = g_queue_pop_head(&simulation.idle_carriers);
    if (carrier == NULL) {
        carrier = new_carrier();
    }
    *carrier =
        (struct carrier){carrier->has_work, sg_host_by_name(from), sg_host_by_name(to), bytes, tag};
    simulation.flows++;
    sg_sem_release(carrier->has_work);
}

static void *wait_for_flow(double deadline_us) {
    double left_us = deadline_us - now_us();
    if (simulation.flows == 0 || left_us < precision_us) {
        simulation.skipped_us += MAX(left_us, 0);
        return NULL;
    }
    if (isinf(deadline_us)) {
        sg_sem_acquire(simulation.has_ended);
    } else if (sg_sem_acquire_timeout(simulation.has_ended, left_us / us_per_second) != 0) {
        return NULL;
    }
    simulation.flows--;
    return g_queue_pop_head(&simulation.ended_tags);
}

static void schedule(int argc, char **argv) {
    (void)argc;
    (void)argv;
    simulation.has_ended = sg_sem_init(0);
    simulation.body(simulation.user);
}

static void run(const char *platform_path, void (*body)(void *user), void *user) {
    char *arguments[] = {
        "causeway",
        "--log=root.threshold:error",
#ifdef __SANITIZE_ADDRESS__
        "--cfg=contexts/factory:thread", /* the sanitizer cannot follow SimGrid's own stacks */
#endif
        NULL,
    };
    int count = G_N_ELEMENTS(arguments) - 1;
    simgrid_init(&count, arguments);
    simgrid_load_platform(platform_path);

    simulation.body = body;
    simulation.user = user;
    g_autofree sg_host_t *hosts = sg_host_list();
    sg_actor_create_("scheduler", hosts[0], schedule, 0, NULL);
    simgrid_run();
}

__attribute__((visibility("default"))) const struct clock causeway_clock = {
    .version = CLOCK_VERSION,
    .run = run,
    .now_us = now_us,
    .start_flow = start_flow,
    .wait = wait_for_flow,
};
