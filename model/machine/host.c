#include "model/machine/host.h"

#include "model/machine/guard.h"

enum { PAUSED_CALLS_MAX = 10000 };

struct host *host_new(struct world *world) {
    struct host *host = g_new0(struct host, 1);
    host->world = world;
    context_init(&host->context, &model_backend, world->study->run, 0);
    cells_init(&host->cells);
    return host;
}

void host_free(struct host *host) {
    context_clear(&host->context);
    cells_clear(&host->cells);
    LIST_FREE(host->answers);
    g_free(host);
}

void host_locate(struct host *host) {
    if (host->in_handler) {
        host->world->origin.site = host->context.site;
        host->world->origin.path = host->context.path;
    }
}

bool host_begin_step(struct host *host) {
    struct world *world = host->world;
    const struct source *source = &world->source;
    host->context.rank = source->key.rank;
    host->in_handler = false;
    host->takes_lock = false;
    blobs_unpack(&world->study->blobs, world_peek(world, source->pause), sizeof host->pause,
                 &host->pause);
    world->committed = world->machine->mode.fine && !host->pause.is_paused;
    world_order(world, ORDER_ACQUIRE, KNOWER_HOST, source->slot, 0);
    return host->pause.is_paused;
}

static void publish_knowledge(struct host *host) {
    struct world *world = host->world;
    world_order(world, ORDER_PUBLISH, KNOWER_HOST, world->source.slot, 0);
    if (host->takes_lock) {
        world_publish(world, KNOWER_HOST, world->source.lock, TRAIT_INCIDENTAL);
    }
}

void host_end_step(struct host *host) {
    struct world *world = host->world;
    if (world_peek(world, world->source.pause) != 0) {
        world_write(world, world->source.pause, 0);
    }
    if (host->takes_lock && world_peek(world, world->source.lock) != 0) {
        world_write(world, world->source.lock, 0);
    }
    publish_knowledge(host);
}

void host_require_lock(struct host *host) {
    struct world *world = host->world;
    const struct machine *machine = world->machine;
    const slot_id holder = world_read(world, world->source.lock);
    if (holder != 0 && holder != world->source.slot) {
        world_stop_until(world,
                         machine->sources.items[machine_source_number(machine, holder)].pause);
    }
    host->takes_lock = true;
    world_acquire(world, KNOWER_HOST, world->source.lock, TRAIT_INCIDENTAL);
}

static void recall_answers(struct host *host) {
    const struct queues *queues = &host->world->study->queues;
    uint32_t rest = host->pause.answers;
    host->answers.count = queues_facts(queues, rest)->length;
    LIST_RESERVE(host->answers, host->answers.count);
    for (uint32_t i = host->answers.count; i > 0; i--) {
        host->answers.items[i - 1] = queues_last(queues, rest);
        rest = queues_without_last(queues, rest);
    }
}

void host_begin_event(struct host *host, uint32_t event, bool in_handler) {
    host->pause.event = event;
    host->in_handler = in_handler;
    host->owner = in_handler ? OWNER_NO_CELL : OWNER_APPLICATION;
    host->context.site = (struct site){NULL, 0};
    host->context.path = PATH_HARNESS;
    host->calls = 0;
    host->is_live = !host->pause.is_paused;
    host->phase = 0;
    host->phases_done = host->pause.phase;
    host->phase_start = world_checkpoint(host->world);
    memset(host->questions, 0, sizeof host->questions);
    host->world->progress.calls = 0;
    recall_answers(host);
    cells_begin(&host->cells);
}

void host_end_event(struct host *host) {
    struct world *world = host->world;
    guard_set_in_protocol(false);
    host_locate(host);
    if (host->calls < host->answers.count) {
        world_fail(world, FINDING_MISUSE,
                   "a handler made fewer calls when it was run again with the same answers: it "
                   "depends on something other than its cells");
    }
    if (host->in_handler) {
        cells_commit(host);
    }
    if (world->narration != NULL) {
        world->narration->calls_finished += host->calls;
    }
    host->pause = (struct pause){0};
    host->in_handler = false;
    world->origin.site = (struct site){NULL, 0};
    world->origin.path = PATH_HARNESS;
}

bool host_phase(struct host *host) {
    if (host->phase++ < host->phases_done) {
        return false;
    }
    host->phases_done = host->phase - 1;
    host->phase_start = world_checkpoint(host->world);
    return true;
}

static void store_answers(struct host *host) {
    struct queues *queues = &host->world->study->queues;
    uint32_t *stored = &host->pause.answers;
    /* Resuming costs as much as the calls so far, so an endless loop has to be stopped early. */
    if (host->answers.count > PAUSED_CALLS_MAX) {
        world_give_up(host->world, "one handler waited again after more than %d calls",
                      PAUSED_CALLS_MAX);
    }
    while (queues_facts(queues, *stored)->length > host->answers.count) {
        *stored = queues_without_last(queues, *stored);
    }
    for (uint32_t i = queues_facts(queues, *stored)->length; i < host->answers.count; i++) {
        *stored = queues_push(queues, *stored, host->answers.items[i]);
    }
}

static _Noreturn void pause_here(struct host *host) {
    struct world *world = host->world;
    world_roll_back(world, &host->phase_start);
    cells_check_module(host);
    host->pause.is_paused = true;
    host->pause.phase = host->phases_done;
    store_answers(host);
    world_write(world, world->source.pause,
                blobs_pack(&world->study->blobs, &host->pause, sizeof host->pause));
    if (host->takes_lock) {
        world_write(world, world->source.lock, world->source.slot);
    }
    publish_knowledge(host);
    world->progress.paused = true;
    world->progress.calls = host->answers.count;
    if (world->narration != NULL && host->in_handler) {
        world->narration->calls_open = world->progress.calls + (host->phases_done > 0);
    }
    world_stop(world);
}

void host_be_visible(struct host *host) {
    if (host->phase_start.committed) {
        pause_here(host);
    }
    host->world->committed = true;
}

void host_share(struct host *host, slot_id slot, enum order_kind access) {
    struct world *world = host->world;
    if (world->machine->mode.fine) {
        host_be_visible(host);
        return;
    }
    const slot_id contention = world_slot(world, KEY_CONTENTION, 0, slot, 0);
    if (LIST_AT(world->study->lessons.contended, contention)) {
        host_be_visible(host);
        return;
    }
    world_access_word(world, access, KNOWER_HOST, world->source.slot, contention, TRAIT_CONTENTION);
}

void host_may_block(struct host *host) {
    if (host->takes_lock) {
        world_touch(host->world, host->world->source.lock, USE_WRITE);
    }
}

void host_block(struct host *host, slot_id slot) {
    if (slot != 0) {
        LIST_ADD(host->world->waits, slot);
    }
    pause_here(host);
}

bool host_fault(struct host *host, enum fault_call call) {
    struct world *world = host->world;
    const struct run *run = world->study->run;
    if (run->faults == 0 || (run->fault_calls & call) == 0 || !host->in_handler) {
        return false;
    }
    /* No footprint: which calls fail matters, but not the order in which they use up the budget. */
    const slot_id budget = world_slot(world, KEY_FAULTS, 0, 0, 0);
    const uint32_t used = world_peek(world, budget);
    if (used >= run->faults || world_choose(world, 2) == 0) {
        return false;
    }
    world_poke(world, budget, used + 1);
    return true;
}
