#include "model/witness/guide.h"

#include "model/machine/host.h"

/* The outcome that makes the most of the same decisions, and no others. */
static const struct outcome *most_alike(const struct move *move, uint64_t decisions) {
    const struct outcome *best = &move->outcomes[0];
    for (uint32_t i = 1; i < move->outcome_count; i++) {
        const struct outcome *outcome = &move->outcomes[i];
        if ((outcome->decisions & ~decisions) == 0 &&
            __builtin_popcountll(outcome->decisions) > __builtin_popcountll(best->decisions)) {
            best = outcome;
        }
    }
    return best;
}

/* Where the fast machine ran work at once, so does the guide. */
static void run_queued_work(struct walk *walk) {
    const struct machine *machine = walk->machine;
    for (bool moved = true; moved;) {
        moved = false;
        for (uint32_t source = 0; source < machine->sources.count && !walk_has_failed(walk);
             source++) {
            const enum key_kind kind = machine->sources.items[source].key.kind;
            const struct move *move =
                kind == KEY_STREAM || kind == KEY_NIC ? walk_move(walk, source) : NULL;
            if (move != NULL) {
                walk_take(walk, &move->outcomes[0]);
                moved = true;
            }
        }
    }
}

static bool has_caught_up(const struct progress *fine, const struct progress *fast) {
    if (!fine->paused || fine->polled) {
        return true;
    }
    return fast->paused && !fast->polled &&
           (fine->operation > fast->operation ||
            (fine->operation == fast->operation && fine->calls >= fast->calls));
}

static void follow_step(struct walk *walk, const struct machine *fast, const struct outcome *step) {
    struct key key = fast->sources.items[step->source].key;
    if (key.kind == KEY_COMPLETIONS || key.kind == KEY_NIC_COMPLETIONS) {
        key.b = OWNER_APPLICATION;
    }
    const uint32_t source =
        machine_source_number(walk->machine, machine_source(walk->machine, key));
    for (bool is_behind = true; is_behind && !walk_has_failed(walk);) {
        const struct move *move = walk_move(walk, source);
        if (move == NULL) {
            return;
        }
        const struct outcome *taken = most_alike(move, step->decisions);
        walk_take(walk, taken);
        if (!fast->stepwise) {
            run_queued_work(walk);
        }
        is_behind = !has_caught_up(&taken->progress, &step->progress);
    }
}

void guide_follow(struct walk *walk, const struct machine *fast, const step_list *path) {
    for (uint32_t i = 0; i < path->count && !walk_has_failed(walk); i++) {
        follow_step(walk, fast, path->items[i]);
    }
}
