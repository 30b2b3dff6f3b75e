#include "model/machine/flags.h"

#include <inttypes.h>

struct flag {
    uint32_t value;
    uint32_t is_stored; /* always 0 in a shared segment, whose flags start at zero */
};

struct phrase phrase_of_flag(const struct study *study, const struct view *flag) {
    return phrase_of("the flag at byte %" PRIu64 " of %s", flag->offset,
                     phrase_of_object(study, flag->object).text);
}

static slot_id words_slot(struct world *world, slot_id object) {
    return world_slot(world, KEY_FLAG_WORDS, object_of(world->study, object).rank, object, 0);
}

void flags_refuse_overwrite(struct world *world, slot_id object, uint64_t start, uint64_t end) {
    const struct blob blob =
        blobs_get(&world->study->blobs, world_peek(world, words_slot(world, object)));
    const uint64_t *offsets = blob.bytes;
    for (size_t i = 0; i < blob.size / sizeof *offsets; i++) {
        if (offsets[i] < end && start < offsets[i] + sizeof(uint32_t)) {
            world_fail(world, FINDING_MISUSE,
                       "a copy or memset writes over the flag at byte %" PRIu64
                       " of %s: use a flag store",
                       offsets[i], phrase_of_object(world->study, object).text);
        }
    }
}

static void remember_word(struct world *world, const struct view *flag) {
    const slot_id slot = words_slot(world, flag->object);
    const struct blob old = blobs_get(&world->study->blobs, world_peek(world, slot));
    const uint64_t *offsets = old.bytes;
    const guint count = (guint)(old.size / sizeof *offsets);
    guint position = 0;
    while (position < count && offsets[position] < flag->offset) {
        position++;
    }
    if (position == count || offsets[position] != flag->offset) {
        g_autoptr(GArray) words = g_array_new(FALSE, FALSE, sizeof *offsets);
        g_array_append_vals(words, offsets, count);
        g_array_insert_val(words, position, flag->offset);
        world_poke(world, slot,
                   blobs_intern(&world->study->blobs, words->data, words->len * sizeof *offsets));
    }
}

static slot_id flag_slot(struct world *world, const struct view *flag) {
    return world_slot(world, KEY_FLAG, object_of(world->study, flag->object).rank, flag->object,
                      flag->offset);
}

static bool starts_at_zero(const struct world *world, const struct view *flag) {
    return object_of(world->study, flag->object).role == OBJECT_SEGMENT;
}

uint32_t flag_peek(struct world *world, const struct view *flag) {
    struct flag state;
    world_load(world, flag_slot(world, flag), sizeof state, &state);
    return state.value;
}

static uint32_t read_value(const struct accessor *accessor, const struct view *flag) {
    struct world *world = accessor->world;
    struct flag state;
    payload_use(accessor, flag);
    world_load(world, flag_slot(world, flag), sizeof state, &state);
    if (!state.is_stored && !starts_at_zero(world, flag)) {
        world_fail(world, FINDING_MISUSE, "%s is read before anything was stored to it",
                   phrase_of_flag(world->study, flag).text);
    }
    return state.value;
}

/* The flag's own footprint covers its holders'. */
static void learn(const struct accessor *accessor, slot_id holder, cw_order order) {
    struct world *world = accessor->world;
    if ((order & CW_ACQUIRE) == 0) {
        world_note_weak_order(world, WEAK_RELAXED_FLAG);
        return;
    }
    world_order(world, ORDER_ACQUIRE, accessor->knower, holder, 0);
    if (accessor->carrier == CARRIER_STREAM && order != CW_ACQUIRE_FLUSH) {
        const slot_id flush = world_slot(world, KEY_FLUSH, world->origin.rank, 0, 0);
        world_touch(world, flush, USE_READ);
        LIST_LAST(world->orders).traits = TRAIT_UNFLUSHED;
        LIST_LAST(world->orders).agent = flush;
    }
}

/* A fast machine assumes that a flag in a shared segment is a counter: one source stores 1, 2, 3
 * and so on to it, releasing each time. A wait for at least some value then commutes with later
 * stores, and learns no less than the store of that value released. */
static bool is_counter(struct world *world, const struct view *flag) {
    const slot_id slot = flag_slot(world, flag);
    return !world->machine->mode.fine && starts_at_zero(world, flag) &&
           !LIST_AT(world->study->lessons.contended, slot);
}

static void count_up(const struct accessor *accessor, const struct view *flag, uint32_t value,
                     cw_order order) {
    struct world *world = accessor->world;
    const slot_id slot = flag_slot(world, flag);
    const slot_id writer =
        world_slot(world, KEY_FLAG_WRITER, study_key(world->study, slot).rank, slot, 0);
    const slot_id earlier_writer = world_peek(world, writer);
    if (value != flag_peek(world, flag) + 1 || (order & CW_RELEASE) == 0 ||
        (earlier_writer != 0 && earlier_writer != world->source.slot)) {
        world->study->lessons.contended.items[slot] = true;
        world_relearn(world);
    }
    world_poke(world, writer, world->source.slot);
    world_order(world, ORDER_PUBLISH, accessor->knower,
                world_slot(world, KEY_FLAG_COUNT, 0, slot, value), 0);
}

static bool try_wait_for_count(const struct accessor *accessor, const struct view *flag,
                               uint32_t value, cw_order order) {
    struct world *world = accessor->world;
    const slot_id slot = flag_slot(world, flag);
    struct flag state;
    payload_use(accessor, flag);
    blobs_unpack(&world->study->blobs, world_peek(world, slot), sizeof state, &state);
    if (state.value < value) {
        LIST_ADD(world->waits, slot);
        return false;
    }
    learn(accessor, world_slot(world, KEY_FLAG_COUNT, 0, slot, value), order);
    return true;
}

static void write_value(const struct accessor *accessor, const struct view *flag, uint32_t value,
                        cw_order order) {
    struct world *world = accessor->world;
    const slot_id slot = flag_slot(world, flag);
    const struct flag state = {value, !starts_at_zero(world, flag)};
    if (is_counter(world, flag)) {
        count_up(accessor, flag, value, order);
    }
    remember_word(world, flag);
    world_stress_remark(world);
    world_store(world, slot, &state, sizeof state);
    if ((order & CW_RELEASE) != 0) {
        world_order(world, ORDER_PUBLISH, accessor->knower, slot, 0);
    } else {
        world_note_weak_order(world, WEAK_RELAXED_FLAG);
    }
}

uint32_t flag_load(const struct accessor *accessor, const struct view *flag, cw_order order) {
    const uint32_t value = read_value(accessor, flag);
    learn(accessor, flag_slot(accessor->world, flag), order);
    return value;
}

bool flag_try_wait(const struct accessor *accessor, const struct view *flag, cw_compare compare,
                   uint32_t value, cw_order order) {
    if (compare == CW_AT_LEAST && value <= INT32_MAX && is_counter(accessor->world, flag)) {
        return try_wait_for_count(accessor, flag, value, order);
    }
    const uint32_t found = read_value(accessor, flag);
    const bool holds = compare == CW_EQUAL ? found == value : (int32_t)(found - value) >= 0;
    if (holds) {
        learn(accessor, flag_slot(accessor->world, flag), order);
    } else if (accessor->world->narration != NULL) {
        accessor->world->narration->waits_in_vain = (int32_t)(found - value) > 0;
    }
    return holds;
}

void flag_store(const struct accessor *accessor, const struct view *flag, uint32_t value,
                cw_order order) {
    payload_use(accessor, flag);
    if (!flag->drops_writes) {
        world_order(accessor->world, ORDER_CLEAR, accessor->knower,
                    flag_slot(accessor->world, flag), 0);
        write_value(accessor, flag, value, order);
    }
}

/* Unlike a store, it keeps what earlier writers released. */
uint32_t flag_add(const struct accessor *accessor, const struct view *flag, uint32_t amount,
                  cw_order order) {
    const uint32_t before = flag_load(accessor, flag, order);
    write_value(accessor, flag, before + amount, order);
    return before;
}
