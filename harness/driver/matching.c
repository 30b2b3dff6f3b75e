#include "harness/driver/matching.h"

#include "harness/driver/send_order.h"

#include <string.h>

struct backlog {
    GArray *receives;     /* their operations, in the order posted */
    GByteArray *arrivals; /* envelopes, each cut off after its header, in the order of arrival */
    struct send_order order;
};

struct backlog *backlog_new(const struct program *program, int rank) {
    struct backlog *backlog = g_new0(struct backlog, 1);
    backlog->receives = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    backlog->arrivals = g_byte_array_new();
    send_order_init(&backlog->order, program, rank);
    return backlog;
}

void backlog_free(struct backlog *backlog) {
    if (backlog == NULL) {
        return;
    }
    g_array_unref(backlog->receives);
    g_byte_array_unref(backlog->arrivals);
    send_order_clear(&backlog->order);
    g_free(backlog);
}

bool backlog_has_receives(const struct backlog *backlog) {
    return backlog->receives->len > 0;
}

bool backlog_has_arrivals(const struct backlog *backlog) {
    return backlog->arrivals->len > 0;
}

static bool fits(const struct backlog *backlog, uint32_t receive, const struct envelope *envelope) {
    const struct rank_program *ranks = backlog->order.program->ranks;
    return receive_fits(&ranks[backlog->order.rank].operations[receive], envelope->source,
                        &ranks[envelope->source].operations[envelope->send]);
}

/* `earlier` of the backlog's receives were posted before this one. */
static void pair(struct backlog *backlog, uint32_t receive, guint earlier,
                 const struct envelope *envelope, struct pairing *pairing) {
    memcpy(&pairing->envelope, envelope, envelope_size(envelope));
    pairing->receive = receive;
    pairing->expected_send =
        send_order_assign(&backlog->order, (const void *)backlog->receives->data, earlier, receive,
                          (struct send_name){envelope->source, envelope->send});
}

bool backlog_add_receive(struct backlog *backlog, uint32_t operation, struct pairing *pairing) {
    struct envelope envelope;
    for (guint at = 0; at < backlog->arrivals->len; at += (guint)envelope_size(&envelope)) {
        memcpy(&envelope, backlog->arrivals->data + at, offsetof(struct envelope, header));
        if (fits(backlog, operation, &envelope)) {
            memcpy(&envelope, backlog->arrivals->data + at, envelope_size(&envelope));
            g_byte_array_remove_range(backlog->arrivals, at, (guint)envelope_size(&envelope));
            pair(backlog, operation, backlog->receives->len, &envelope, pairing);
            return true;
        }
    }
    g_array_append_val(backlog->receives, operation);
    return false;
}

bool backlog_add_arrival(struct backlog *backlog, const struct envelope *envelope,
                         struct pairing *pairing) {
    for (guint i = 0; i < backlog->receives->len; i++) {
        const uint32_t receive = g_array_index(backlog->receives, uint32_t, i);
        if (fits(backlog, receive, envelope)) {
            g_array_remove_index(backlog->receives, i);
            pair(backlog, receive, i, envelope, pairing);
            return true;
        }
    }
    g_byte_array_append(backlog->arrivals, (const guint8 *)envelope,
                        (guint)envelope_size(envelope));
    return false;
}

/* Saved as three arrays, each after its length, and then the arrivals. */
static void save_array(GArray *array, GByteArray *bytes) {
    g_byte_array_append(bytes, (const guint8 *)&array->len, sizeof array->len);
    if (array->len > 0) {
        g_byte_array_append(bytes, (const guint8 *)array->data,
                            array->len * g_array_get_element_size(array));
    }
}

static const guint8 *load_array(GArray *array, const guint8 *bytes) {
    guint length = 0;
    memcpy(&length, bytes, sizeof length);
    g_array_append_vals(array, bytes + sizeof length, length);
    return bytes + sizeof length + (size_t)length * g_array_get_element_size(array);
}

void backlog_save(const struct backlog *backlog, GByteArray *bytes) {
    g_byte_array_set_size(bytes, 0);
    if (!backlog_has_receives(backlog) && !backlog_has_arrivals(backlog) &&
        backlog->order.settled->len == 0 && backlog->order.early->len == 0) {
        return;
    }
    save_array(backlog->receives, bytes);
    save_array(backlog->order.settled, bytes);
    save_array(backlog->order.early, bytes);
    if (backlog_has_arrivals(backlog)) {
        g_byte_array_append(bytes, backlog->arrivals->data, backlog->arrivals->len);
    }
}

void backlog_load(struct backlog *backlog, const void *bytes, size_t size) {
    g_array_set_size(backlog->receives, 0);
    g_array_set_size(backlog->order.settled, 0);
    g_array_set_size(backlog->order.early, 0);
    g_byte_array_set_size(backlog->arrivals, 0);
    if (size == 0) {
        return;
    }
    const guint8 *next = load_array(backlog->receives, bytes);
    next = load_array(backlog->order.settled, next);
    next = load_array(backlog->order.early, next);
    g_byte_array_append(backlog->arrivals, next, (guint)((const guint8 *)bytes + size - next));
}
