/* A list through one small cell per send, so that a queue has no capacity to run out of. */
#define CW_WITHOUT_SITES
#include <causeway/paths.h>

struct queued_send {
    cw_request receive;
    cw_request next;
};

void cw_send_queue_push(cw_context *me, cw_send_queue *queue, cw_request send, cw_request receive) {
    CW_STATE(me, struct queued_send, send)->receive = receive;
    if (queue->head == 0) {
        queue->head = send;
    } else {
        CW_STATE(me, struct queued_send, queue->tail)->next = send;
    }
    queue->tail = send;
}

cw_chunk cw_send_queue_take(cw_context *me, cw_send_queue *queue, uint64_t size) {
    struct queued_send *first = CW_STATE(me, struct queued_send, queue->head);
    const cw_transfer *send = cw_transfer_of(me, queue->head);
    const uint64_t left = send->size - queue->taken_bytes;
    const cw_chunk chunk = {.send = send->request,
                            .receive = first->receive,
                            .offset = queue->taken_bytes,
                            .size = cw_min(size, left),
                            .peer = send->peer,
                            .is_last = left <= size};
    queue->taken_bytes += chunk.size;
    if (chunk.is_last) {
        *queue = (cw_send_queue){.head = first->next, .tail = first->next != 0 ? queue->tail : 0};
        *first = (struct queued_send){0};
    }
    return chunk;
}
