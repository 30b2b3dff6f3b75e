#include "model/machine/kernels/calls.h"

#include "harness/rules/nic.h"
#include "model/machine/engine/order.h"
#include "model/machine/kernels/lines.h"
#include "model/machine/kernels/multicast.h"
#include "model/machine/kernels/ranges.h"
#include "model/machine/memory/pools.h"

#include <inttypes.h>

static void copy(const struct accessor *accessor, const struct block_call *call, const char *verb) {
    struct step *step = accessor->step;
    const struct view to = block_view(step, call, one_row(call->to, call->size), "the destination");
    const struct view from = block_view(step, call, one_row(call->from, call->size), "the source");
    STEP_SAY(step, STORY_STEP, "%s %s to %s%s", verb,
             phrase_of_view(step->model, &from, call->size).text,
             phrase_of_view(step->model, &to, call->size).text,
             to.drops_writes ? ", which is dropped" : "");
    block_credit_path(step);
    payload_copy(accessor, &to, &from, call->size);
}

static void fill(const struct accessor *block, const struct block_call *call) {
    struct step *step = block->step;
    const struct view to = block_view(step, call, one_row(call->to, call->size), "the destination");
    STEP_SAY(step, STORY_STEP, "sets %s to %" PRIu64,
             phrase_of_view(step->model, &to, call->size).text, call->value);
    payload_fill(block, CONTENT_FILL, &to, call->size,
                 origin_make(FROM_MEMSET, 0, (uint32_t)call->value), 0);
}

static void reduce(const struct accessor *block, const struct block_call *call) {
    struct step *step = block->step;
    const struct view to = block_view(step, call, one_row(call->to, call->size), "the destination");
    struct view sources[CW_SOURCES_MAX];
    for (uint32_t i = 0; i < call->source_count; i++) {
        sources[i] = block_view(step, call, one_row(call->sources[i], call->size), "a source");
    }
    STEP_SAY(step, STORY_STEP, "sums %" PRIu32 " sources into %s", call->source_count,
             phrase_of_view(step->model, &to, call->size).text);
    block_credit_path(step);
    payload_reduce(block, &to, sources, call->source_count, call->size);
}

static slot_id own_slot(struct step *step, enum key_kind kind, uint32_t number) {
    return step_slot(step, kind, step->source.key.rank, step->source.slot, number);
}

void block_fence_proxy(struct step *step) {
    step_release(step, SIDE_HOST, own_slot(step, KEY_PROXY, 0), 0);
}

/* It takes effect at once, as an agent of its own. Only the race analysis can tell that it might
 * have been sooner or later, and if that finds no race then the contents are the same. */
static void start_bulk_copy(struct step *step, const struct block_call *call) {
    const slot_id copies = own_slot(step, KEY_BULK, 0);
    const uint32_t number = step_read(step, copies) + 1;
    step_note_weak_order(step, WEAK_BULK_COPY);
    step_write(step, copies, number);
    step_detach_device(step);
    step_acquire(step, SIDE_DEVICE, own_slot(step, KEY_PROXY, 0), 0);
    copy(&(struct accessor){step, SIDE_DEVICE, own_slot(step, KEY_BULK, number), CARRIER_BLOCK},
         call, "starts a bulk copy of");
    step_release(step, SIDE_DEVICE, copies, 0);
}

void block_await_bulk_copies(struct step *step) {
    const slot_id copies = own_slot(step, KEY_BULK, 0);
    if (step_read(step, copies) != 0) {
        STEP_SAY(step, STORY_STEP, "waits for its bulk copies");
        step_write(step, copies, 0);
        step_acquire(step, SIDE_HOST, copies, 0);
        step_pass_on(step, copies, own_slot(step, KEY_PROXY, 0));
    }
}

/* The host flushes for a block, and so for the whole GPU. */
static bool try_wait(const struct atomic *atomic, const struct block_call *call) {
    struct step *step = atomic->by->step;
    const int rank = step->source.key.rank;
    const bool flushes = call->order == CW_ACQUIRE_FLUSH;
    if (flushes) {
        struct refusal why;
        block_obey(step, call, rule_host_flush(model_node(step->model, rank), &why), &why);
        step->model->coverage.flushes_by_host = true;
    }
    if (!told_try_wait(atomic,
                       &(struct flag_wait){.compare = call->compare, .value = call->value})) {
        return false;
    }
    if (flushes) {
        step_release(step, atomic->by->side, step_slot(step, KEY_FLUSH, rank, 0, 0), 0);
    }
    return true;
}

static bool try_atomic(const struct accessor *block, const struct block_call *call,
                       uint64_t *answer) {
    struct step *step = block->step;
    const struct atomic atomic = {block, block_flag_view(step, call, one_row(call->to, call->size)),
                                  call->order, call->scope, false};
    step_note_fact(
        step, (struct fact){.kind = FACT_ATOMIC, .to = payload_place(step->model, &atomic.flag)});
    if (call->kind == BLOCK_STORE) {
        told_store(&atomic, call->value);
        return true;
    }
    step->variant->pools->counts_blocks(step, true);
    if (call->kind == BLOCK_WAIT) {
        return try_wait(&atomic, call);
    }
    if (call->kind == BLOCK_LOAD) {
        *answer = told_load(&atomic);
    } else {
        static const enum update_kind updates[] = {[BLOCK_ADD] = UPDATE_ADD,
                                                   [BLOCK_EXCHANGE] = UPDATE_EXCHANGE,
                                                   [BLOCK_COMPARE_AND_SWAP] = UPDATE_IF_EXPECTED};
        *answer = told_update(
            &atomic, (struct flag_update){updates[call->kind], call->value, call->expected});
    }
    /* Told only if the step turns out to change nothing. */
    STEP_SAY(step, STORY_WAIT, "spins on %s, which holds %" PRIu64,
             phrase_of_flag(step->model, atomic.flag.object, atomic.flag.offset).text, *answer);
    return true;
}

static bool moves_no_bytes(const struct block_call *call) {
    return call->size == 0 && call->kind != BLOCK_FENCE && call->kind != BLOCK_BULK_WAIT &&
           call->kind != BLOCK_PROXY_FENCE && call->kind != BLOCK_NIC_POST &&
           call->kind != BLOCK_NIC_QUIET;
}

bool block_try_call(const struct accessor *block, const struct block_call *call, uint64_t *answer,
                    block_call_function *try_nic_call) {
    struct step *step = block->step;
    struct refusal why;
    block_obey(step, call, rule_block_call(call, &why), &why);
    coverage_reach_site(&step->model->coverage, step->origin.site, CALL_LAUNCH_KERNEL);
    if (moves_no_bytes(call)) {
        return true;
    }
    switch (call->kind) {
    case BLOCK_COPY:
        copy(block, call, "copies");
        break;
    case BLOCK_MEMSET:
        fill(block, call);
        break;
    case BLOCK_REDUCE:
        reduce(block, call);
        break;
    case BLOCK_LOAD:
    case BLOCK_STORE:
    case BLOCK_ADD:
    case BLOCK_EXCHANGE:
    case BLOCK_COMPARE_AND_SWAP:
    case BLOCK_WAIT:
        return try_atomic(block, call, answer);
    case BLOCK_FENCE:
        told_fence(block, call->order, call->scope);
        break;
    case BLOCK_MULTICAST_STORE:
    case BLOCK_MULTICAST_REDUCE:
        multicast_access(block, call);
        break;
    case BLOCK_STORE_LINES:
        lines_store(block, call);
        break;
    case BLOCK_LOAD_LINES:
        step->variant->pools->counts_blocks(step, true);
        return lines_try_load(block, call);
    case BLOCK_BULK_COPY:
        start_bulk_copy(step, call);
        break;
    case BLOCK_BULK_WAIT:
        block_await_bulk_copies(step);
        break;
    case BLOCK_PROXY_FENCE:
        STEP_SAY(step, STORY_STEP, "passes a proxy fence");
        block_fence_proxy(step);
        break;
    case BLOCK_NIC_POST:
    case BLOCK_NIC_QUIET:
        return try_nic_call(block, call, answer);
    case BLOCK_FAIL: /* which the rule never lets through */
        break;
    }
    return true;
}
