#include "model/machine/streams/nic_work.h"

#include "model/machine/flags/flags.h"
#include "model/machine/streams/completions.h"

#include <inttypes.h>

static struct nic_atomic atomic_of(const struct model *model, uint32_t value) {
    struct nic_atomic atomic;
    blobs_unpack(&model->blobs, value, sizeof atomic, &atomic);
    return atomic;
}

void nic_work_fail_copy(const struct accessor *nic, const struct view *to, const struct view *from,
                        uint64_t size) {
    payload_use(nic, from);
    payload_note_read(nic, from, size);
    payload_fill(nic, CONTENT_FILL, to, size, origin_make(FROM_FAILED_TRANSFER, 0, 0), 0);
}

/* Gives the value from before, unless it only sets the flag. */
static uint64_t access_flag(const struct accessor *nic, const struct view *flag,
                            const struct nic_atomic *asked) {
    static const enum update_kind updates[] = {[CW_NIC_SET] = UPDATE_EXCHANGE,
                                               [CW_NIC_ADD] = UPDATE_ADD,
                                               [CW_NIC_COMPARE_AND_SWAP] = UPDATE_IF_EXPECTED};
    const bool reads = asked->action == CW_NIC_READ;
    const cw_order of_fetch = reads ? CW_ACQUIRE : CW_ACQUIRE_RELEASE;
    const struct atomic atomic =
        atomic_in_system(nic, flag, asked->fetches ? of_fetch : CW_RELEASE);
    if (asked->action == CW_NIC_SET && !asked->fetches) {
        flag_store(&atomic, asked->operand);
        return 0;
    }
    const struct flag_operations *flags = nic->step->variant->flags;
    const bool counts = reads || (asked->action == CW_NIC_ADD && asked->operand != 0);
    uint64_t before = 0;
    if (counts && flags->try_add != NULL &&
        flags->try_add(&atomic, reads ? 0 : asked->operand, &before)) {
        return before;
    }
    return reads ? flag_load(&atomic)
                 : flag_update(&atomic, (struct flag_update){updates[asked->action], asked->operand,
                                                             asked->expected});
}

static uint32_t item_with_value(struct model *model, uint32_t packed, uint64_t value) {
    struct completion_item item;
    blobs_unpack(&model->blobs, packed, sizeof item, &item);
    item.value = value;
    return blobs_pack(&model->blobs, &item, sizeof item);
}

void nic_work_run_atomic(const struct accessor *nic, const struct view *flag, uint32_t atomic,
                         slot_id completions) {
    struct step *step = nic->step;
    struct nic_atomic asked = atomic_of(step->model, atomic);
    if (!asked.follows_bytes) {
        payload_note_transfer_from(
            nic, flag, (struct place){.rank = step->origin.rank, .memory = CW_HOST}, flag->block);
    }
    const uint64_t before = asked.fault != NIC_FAULT_MIDWAY ? access_flag(nic, flag, &asked) : 0;
    if (asked.fetches && asked.fault == NIC_NO_FAULT) {
        STEP_SAY(step, STORY_STEP, "finds %" PRIu64 " there", before);
        asked.item = item_with_value(step->model, asked.item, before);
    }
    if (completions != 0) {
        step_push(step, nic->side, completions, asked.item);
    }
}

static struct phrase phrase_of_action(const struct nic_atomic *atomic) {
    switch ((cw_nic_action)atomic->action) {
    case CW_NIC_SET:
        return phrase_of("stores %" PRIu64 " to", atomic->operand);
    case CW_NIC_ADD:
        return phrase_of("adds %" PRIu64 " to", atomic->operand);
    case CW_NIC_COMPARE_AND_SWAP:
        return phrase_of("swaps %" PRIu64 " for %" PRIu64 " in", atomic->expected, atomic->operand);
    case CW_NIC_READ:
        break;
    }
    return phrase_of("reads");
}

struct phrase phrase_of_nic_atomic(const struct model *model, const struct view *flag,
                                   uint32_t atomic) {
    static const char *const faults[] = {
        [NIC_NO_FAULT] = "",
        [NIC_FAULT_MIDWAY] = ", which is lost (an injected fault)",
        [NIC_FAULT_AT_END] = ", which takes effect but reports an error (an injected fault)"};
    const struct nic_atomic asked = atomic_of(model, atomic);
    return phrase_of("%s that %s %s%s", asked.fetches ? "an atomic" : "a signal",
                     phrase_of_action(&asked).text,
                     phrase_of_flag(model, flag->object, flag->offset).text, faults[asked.fault]);
}
