#include "model/machine/actors.h"

#include "harness/driver/dispatch.h"
#include "model/machine/calls/calls.h"

#include <inttypes.h>

void actor_await(struct world *world, enum key_kind kind) {
    const slot_id slot = world_slot(world, kind, world->source.key.rank, 0, 0);
    if (world_peek(world, slot) == 0) {
        world_stop_until(world, slot);
    }
    world_order(world, ORDER_ACQUIRE, KNOWER_HOST, slot, 0);
}

static void refuse_forbidden_imports(struct world *world) {
    const struct module *module = world->study->run->protocol_module;
    const char *why = NULL;
    const char *function = module != NULL ? module_forbidden_import(module, &why) : NULL;
    if (function != NULL) {
        world_fail(world, FINDING_MISUSE, "the protocol uses `%s`: %s", function, why);
    }
}

/* on_init and on_finalize run once, with no other handler of the rank to exclude. */
static void run_once(struct host *host, void (*dispatch)(cw_context *)) {
    struct world *world = host->world;
    if (world_peek(world, world->source.slot) != 0) {
        world_stop(world);
    }
    host_begin_step(host);
    host_begin_event(host, 0, true);
    dispatch(&host->context);
    host_end_event(host);
    world_write(world, world->source.slot, 1);
    host_end_step(host);
}

static uint32_t take_item(struct host *host) {
    struct world *world = host->world;
    if (world_head(world, world->source.slot) == 0) {
        world_stop_until(world, world->source.slot);
    }
    return world_pop(world, KNOWER_HOST, world->source.slot);
}

static uint32_t take_message(struct host *host) {
    struct world *world = host->world;
    const struct key lane = world->source.key;
    const uint32_t item = take_item(host);
    const int path = (int)lane.b;
    if (path >= 0 && world->study->run->protocol->paths[path]->lane_depth[lane.c] > 0) {
        /* The sender can tell that there is room now. */
        world->committed = true;
        world_publish(world, KNOWER_HOST,
                      world_slot(world, KEY_LANE_ROOM, 0, world->source.slot, 0), TRAIT_INCIDENTAL);
    }
    return item;
}

static void handle_message(struct host *host, uint32_t event) {
    struct world *world = host->world;
    const struct key lane = world->source.key;
    struct message_item item;
    blobs_unpack(&world->study->blobs, event, sizeof item, &item);
    const size_t size = item.size_plus_one - 1;
    const cw_message message = {(int)lane.a, (uint32_t)lane.c, item.id,
                                cells_lend(host, item.data, size), size};
    dispatch_message(&host->context, (int)lane.b, &message);
}

static void handle_completion(struct host *host, uint32_t event) {
    struct completion_item item;
    blobs_unpack(&host->world->study->blobs, event, sizeof item, &item);
    const struct completion completion = {
        item.handler, item.path, cells_lend(host, item.note, item.note_size), item.note_size};
    dispatch_completion(&host->context, &completion);
}

static void handle_pairing(struct host *host, uint32_t event) {
    struct pairing pairing;
    blobs_unpack(&host->world->study->blobs, event - 1, sizeof pairing, &pairing);
    host->world->origin.peer = pairing.envelope.source;
    dispatch_match(&host->context, cells_lend(host, &pairing, sizeof pairing));
}

static void tell_event(struct host *host, uint32_t event) {
    struct world *world = host->world;
    const struct key key = world->source.key;
    if (key.kind == KEY_LANE) {
        struct message_item item;
        blobs_unpack(&world->study->blobs, event, sizeof item, &item);
        world->origin.path = (int)key.b;
        world_remark(world, STORY_STEP, "handles %s from rank %d",
                     phrase_of_message(world->study->run, &item).text, (int)key.a);
    } else if (key.kind == KEY_COMPLETIONS) {
        world_remark(world, STORY_STEP, "handles a completion of %s",
                     phrase_of_stream(world->narration, key.rank, key.a).text);
    } else if (key.kind == KEY_NIC_COMPLETIONS) {
        world_remark(world, STORY_STEP, "handles a completion of the NIC");
    }
}

static uint32_t take_event(struct host *host) {
    switch (host->world->source.key.kind) {
    case KEY_LANE:
        return take_message(host);
    case KEY_ANNOUNCEMENTS:
        return actor_take_pairing(host);
    case KEY_PROGRESS:
        return 1;
    default:
        return take_item(host);
    }
}

static void handle_event(struct host *host, uint32_t event) {
    switch (host->world->source.key.kind) {
    case KEY_LANE:
        handle_message(host, event);
        break;
    case KEY_ANNOUNCEMENTS:
        handle_pairing(host, event);
        break;
    case KEY_PROGRESS:
        dispatch_progress(&host->context);
        break;
    default:
        handle_completion(host, event);
        break;
    }
}

static void run_handler(struct host *host) {
    struct world *world = host->world;
    const struct key key = world->source.key;
    if (key.kind == KEY_LANE || key.kind == KEY_NIC_COMPLETIONS || key.kind == KEY_ANNOUNCEMENTS) {
        world->origin.peer = (int)key.a;
    }
    const bool resumes = host_begin_step(host);
    actor_await(world, KEY_OPENING);
    host_require_lock(host);
    const uint32_t event = resumes ? host->pause.event : take_event(host);
    if (event != 0) {
        if (!resumes && world_is_narrated(world)) {
            tell_event(host, event);
        }
        host_begin_event(host, event, true);
        handle_event(host, event);
        host_end_event(host);
    }
    host_end_step(host);
}

static void run_source_on_host(struct host *host) {
    struct world *world = host->world;
    switch (world->source.key.kind) {
    case KEY_INIT:
        refuse_forbidden_imports(world);
        run_once(host, dispatch_init);
        break;
    case KEY_FINALIZE:
        run_once(host, dispatch_finalize);
        break;
    case KEY_OPENING:
    case KEY_APPLICATION:
        actor_run_application(host);
        break;
    default:
        run_handler(host);
        break;
    }
}

void actor_run(struct world *world) {
    const struct key key = world->source.key;
    world->host->in_handler = false;
    if (key.kind == KEY_QUIET) {
        world_poke(world, world->machine->quiet, 1);
        world_order(world, ORDER_FORGET_ALL, KNOWER_HOST, 0, 0);
    } else if (key.kind == KEY_STREAM || key.kind == KEY_NIC) {
        work_run_next(world);
    } else if ((key.kind == KEY_FINALIZE) != (world_peek(world, world->machine->quiet) != 0)) {
        /* on_finalize runs only after the quiet point, and nothing else on a host does. */
        world_stop(world);
    } else {
        run_source_on_host(world->host);
    }
}
