/* Visits every state, and then asks which of them can still finish. */
#include "tests/trust/reference/referee.h"

#include <string.h>
#include <xxhash.h>

struct visit {
    guint number;
    struct world world;
};

struct edge {
    guint from;
    guint to;
};

struct graph {
    GHashTable *numbers; /* from a state's 64-bit hash, counting from 1 */
    GArray *pending;     /* of struct visit */
    GArray *edges;
    GByteArray *can_finish; /* by number */
};

static bool has_finished(const struct referee *referee) {
    for (int rank = 0; rank < referee->run->rank_count; rank++) {
        if (!referee->world.ranks[rank].finalized) {
            return false;
        }
    }
    return true;
}

static size_t world_size(const struct referee *referee) {
    return offsetof(struct world, ranks) +
           (size_t)referee->run->rank_count * sizeof(struct world_rank);
}

static guint discover(struct graph *graph, const struct referee *referee) {
    gpointer key = GSIZE_TO_POINTER(XXH3_64bits(&referee->world, world_size(referee)));
    guint number = GPOINTER_TO_UINT(g_hash_table_lookup(graph->numbers, key));
    if (number == 0) {
        const uint8_t finished = has_finished(referee);
        number = graph->can_finish->len;
        g_byte_array_append(graph->can_finish, &finished, 1);
        g_hash_table_insert(graph->numbers, key, GUINT_TO_POINTER(number));
        g_array_set_size(graph->pending, graph->pending->len + 1);
        struct visit *visit = &g_array_index(graph->pending, struct visit, graph->pending->len - 1);
        visit->number = number;
        memcpy(&visit->world, &referee->world, world_size(referee));
    }
    return number;
}

static bool try_move(struct referee *referee, const struct move *move) {
    if (setjmp(referee->step_over) != 0) {
        return false;
    }
    naive_move_make(referee, move);
    return true;
}

static void expand(struct graph *graph, struct referee *referee, GArray *moves) {
    const struct visit visit = g_array_index(graph->pending, struct visit, graph->pending->len - 1);
    g_array_set_size(graph->pending, graph->pending->len - 1);
    memcpy(&referee->world, &visit.world, world_size(referee));
    naive_moves_list(referee, moves);
    for (guint i = 0; i < moves->len && referee->opinion.verdict != VERDICT_FAIL; i++) {
        memcpy(&referee->world, &visit.world, world_size(referee));
        if (try_move(referee, &g_array_index(moves, struct move, i))) {
            const struct edge edge = {visit.number, discover(graph, referee)};
            g_array_append_val(graph->edges, edge);
        }
    }
}

static bool every_state_can_finish(struct graph *graph) {
    uint8_t *can_finish = graph->can_finish->data;
    for (bool changed = true; changed;) {
        changed = false;
        for (guint i = graph->edges->len; i-- > 0;) {
            const struct edge *edge = &g_array_index(graph->edges, struct edge, i);
            if (can_finish[edge->to] && !can_finish[edge->from]) {
                can_finish[edge->from] = true;
                changed = true;
            }
        }
    }
    return memchr(can_finish, false, graph->can_finish->len) == NULL;
}

struct opinion reference_check(const struct run *run, uint32_t max_states) {
    struct referee *referee = referee_new(run);
    g_autoptr(GHashTable) numbers = g_hash_table_new(NULL, NULL);
    g_autoptr(GArray) pending = g_array_new(FALSE, FALSE, sizeof(struct visit));
    g_autoptr(GArray) edges = g_array_new(FALSE, FALSE, sizeof(struct edge));
    g_autoptr(GArray) moves = g_array_new(FALSE, FALSE, sizeof(struct move));
    g_autoptr(GByteArray) can_finish = g_byte_array_new();
    struct graph graph = {numbers, pending, edges, can_finish};
    const uint8_t no_state = true;
    g_byte_array_append(can_finish, &no_state, 1);

    referee->opinion.verdict = VERDICT_PASS;
    discover(&graph, referee);
    while (pending->len > 0 && referee->opinion.verdict != VERDICT_FAIL &&
           can_finish->len <= max_states) {
        expand(&graph, referee, moves);
    }

    struct opinion opinion = referee->opinion;
    referee_free(referee);
    if (opinion.verdict != VERDICT_FAIL && pending->len > 0) {
        opinion = (struct opinion){.verdict = VERDICT_INCOMPLETE, .reason = "too many states"};
    } else if (opinion.verdict == VERDICT_PASS && !every_state_can_finish(&graph)) {
        opinion = (struct opinion){VERDICT_FAIL, FINDING_HANG, "the run can never finish", 0};
    }
    opinion.states = can_finish->len - 1;
    return opinion;
}
