/* The streams that a rank has. */
#include "model/machine/handles.h"
#include "model/machine/stream_parts.h"

const struct stream default_stream = {.kind = KEY_STREAM, .id = CW_DEFAULT_STREAM};

void streams_require_queues(struct world *world) {
    if (!world->machine->stepwise) {
        world->study->lessons.stepwise_streams = true;
        world_relearn(world);
    }
}

struct stream_list stream_list_of_value(const struct study *study, uint32_t value) {
    const struct blob blob = blobs_get(&study->blobs, value);
    return (struct stream_list){blob.bytes, blob.size / sizeof(cw_stream)};
}

struct stream_list stream_list_of_rank(struct host *host, bool only_blocking) {
    struct world *world = host->world;
    const slot_id slot = world_slot(world, KEY_STREAM_LIST, host_rank(host), only_blocking, 0);
    return stream_list_of_value(world->study, world_read(world, slot));
}

/* Sorted where the order of creation does not matter, so that creations commute. */
static size_t add_to_list(struct host *host, bool only_blocking, cw_stream handle) {
    struct world *world = host->world;
    const bool in_order = world->study->run->protocol->progress_thread ||
                          study_node(world->study, host_rank(host))->hw_queues > 0;
    const slot_id slot = world_slot(world, KEY_STREAM_LIST, host_rank(host), only_blocking, 0);
    const struct stream_list old = stream_list_of_value(world->study, world_peek(world, slot));
    g_autoptr(GArray) list = g_array_new(FALSE, FALSE, sizeof(cw_stream));
    g_array_append_vals(list, old.items, (guint)old.count);
    guint position = list->len;
    while (!in_order && position > 0 && old.items[position - 1] > handle) {
        position--;
    }
    g_array_insert_val(list, position, handle);
    world_touch(world, slot, in_order ? USE_WRITE : USE_ADD);
    world_poke(world, slot,
               blobs_intern(&world->study->blobs, list->data, list->len * sizeof(cw_stream)));
    return list->len;
}

cw_stream stream_create(struct host *host, unsigned options) {
    struct world *world = host->world;
    const cw_stream id = handle_next(host);
    struct handle handle = {.kind = HANDLE_STREAM, .options = options};
    if (world->machine->stepwise) {
        const uint32_t queues = study_node(world->study, host_rank(host))->hw_queues;
        const size_t ordinal = add_to_list(host, false, id);
        handle.hardware_queue = queues > 0 ? (uint32_t)(ordinal % queues) : 0;
        if ((options & CW_STREAM_NON_BLOCKING) == 0) {
            add_to_list(host, true, id);
        }
    }
    handle_store(host, id, &handle);
    if (world->narration != NULL) {
        LIST_ADD(world->narration->streams, (struct created_stream){host_rank(host), id});
    }
    return id;
}

cw_stream stream_of_application(struct host *host, cw_app_stream stream) {
    struct world *world = host->world;
    cw_stream handle = CW_DEFAULT_STREAM;
    if (stream != 0) {
        const slot_id slot = world_slot(world, KEY_APP_STREAM, host_rank(host), stream, 0);
        blobs_unpack(&world->study->blobs, world_peek(world, slot), sizeof handle, &handle);
    }
    return handle;
}

cw_status stream_find(struct host *host, cw_stream handle, struct stream *stream) {
    *stream = default_stream;
    if (handle != CW_DEFAULT_STREAM) {
        struct handle found;
        CW_TRY(handle_find(host, handle, HANDLE_STREAM, &found));
        *stream = (struct stream){KEY_STREAM, handle, (found.options & CW_STREAM_NON_BLOCKING) == 0,
                                  found.hardware_queue};
    }
    return CW_OK;
}
