#include "tests/trust/reference/referee.h"

#include <string.h>
#include <xxhash.h>

static guint hash_text(gconstpointer text) {
    gsize size = 0;
    const void *data = g_bytes_get_data((GBytes *)text, &size);
    return (guint)XXH3_64bits(data, size);
}

struct referee *referee_new(const struct run *run) {
    g_assert(run->rank_count <= WORLD_RANKS && run->node_count == 1);
    struct referee *referee = g_new0(struct referee, 1);
    referee->run = run;
    referee->tokens = g_hash_table_new(hash_text, g_bytes_equal);
    referee->texts = g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref);
    referee->cell_names = g_array_new(FALSE, FALSE, sizeof(struct cell_name));
    referee->scratch = g_byte_array_new();
    g_ptr_array_add(referee->texts, g_bytes_new_static("", 0));
    for (int rank = 0; rank < run->rank_count; rank++) {
        struct host *host = &referee->hosts[rank];
        context_init(&host->context, &naive_host_backend, run, rank);
        host->referee = referee;
        host->backlog = backlog_new(run->program, rank);
    }
    return referee;
}

void referee_free(struct referee *referee) {
    for (int rank = 0; rank < referee->run->rank_count; rank++) {
        context_clear(&referee->hosts[rank].context);
        backlog_free(referee->hosts[rank].backlog);
    }
    g_array_unref(referee->cell_names);
    g_byte_array_unref(referee->scratch);
    g_hash_table_unref(referee->tokens);
    g_ptr_array_unref(referee->texts);
    g_free(referee);
}

token referee_intern(struct referee *referee, const void *bytes, size_t size) {
    if (size == 0) {
        return 0;
    }
    GBytes *wanted = g_bytes_new_static(bytes, size);
    guint found = GPOINTER_TO_UINT(g_hash_table_lookup(referee->tokens, wanted));
    g_bytes_unref(wanted);
    if (found == 0) {
        found = referee->texts->len;
        if (found > UINT16_MAX) {
            referee_give_up(referee, "too many distinct values");
        }
        GBytes *kept = g_bytes_new_take(g_memdup2(bytes, size), size);
        g_ptr_array_add(referee->texts, kept);
        g_hash_table_insert(referee->tokens, kept, GUINT_TO_POINTER(found));
    }
    return (token)found;
}

const void *referee_text(const struct referee *referee, token text, size_t *size) {
    return g_bytes_get_data(referee->texts->pdata[text], size);
}

void referee_fail(struct referee *referee, enum finding_kind kind, const char *reason) {
    referee->opinion.verdict = VERDICT_FAIL;
    referee->opinion.kind = kind;
    g_strlcpy(referee->opinion.reason, reason, sizeof referee->opinion.reason);
    longjmp(referee->step_over, 1);
}

void referee_give_up(struct referee *referee, const char *reason) {
    referee->opinion.verdict = VERDICT_INCOMPLETE;
    g_strlcpy(referee->opinion.reason, reason, sizeof referee->opinion.reason);
    longjmp(referee->step_over, 1);
}

uint8_t referee_claim(struct referee *referee, uint8_t *count, unsigned limit) {
    if (*count >= limit) {
        referee_give_up(referee, "a table is full");
    }
    return (*count)++;
}

void naive_fifo_push(struct referee *referee, struct fifo *fifo, token item) {
    if (fifo->length == WORLD_QUEUE_LENGTH) {
        referee_give_up(referee, "a queue is full");
    }
    fifo->items[fifo->length++] = item;
}

token naive_fifo_pop(struct fifo *fifo) {
    const token first = fifo->items[0];
    fifo->length--;
    memmove(fifo->items, fifo->items + 1, fifo->length * sizeof first);
    fifo->items[fifo->length] = 0;
    return first;
}
