/* Accesses to payload. Each one lists its effects, and has the machine apply them. */
#ifndef MODEL_MACHINE_MEMORY_PAYLOAD_H
#define MODEL_MACHINE_MEMORY_PAYLOAD_H

#include "model/machine/memory/contents.h"
#include "model/machine/memory/objects.h"

struct accessor {
    struct step *step;
    enum side side;
    slot_id agent;
    enum carrier carrier;
};

static inline struct accessor accessor_of_cpu(struct step *step) {
    return (struct accessor){step, SIDE_HOST, step->source.slot, CARRIER_CPU};
}

/* The data of lines lies this far beyond them, packed, where no address reaches. */
#define PAYLOAD_OF_LINES (UINT64_C(1) << 48)

struct payload_operations {
    /* False if the effect is a check that fails. */
    bool (*apply)(struct step *step, const struct content_effect *effect,
                  struct mismatch *mismatch);
    /* Lets the flags in a range know that it is about to be read; or, with `write`, written. */
    void (*meet_flags)(const struct accessor *accessor, slot_id object, uint64_t start,
                       uint64_t end, const struct content_effect *write);
    /* The piece that starts at an offset. */
    struct piece (*piece_at)(struct step *step, slot_id object, uint64_t offset);
};

/* With the contents of every object in the state. */
bool payload_apply_to_state(struct step *step, const struct content_effect *effect,
                            struct mismatch *mismatch);
struct piece payload_piece_in_state(struct step *step, slot_id object, uint64_t offset);

/* Checks that a view's object and mapping are still there. */
void payload_use(const struct accessor *accessor, const struct view *view);

/* And, after that, that it may still be written. */
void payload_use_to_write(const struct accessor *accessor, const struct view *view);

void payload_copy(const struct accessor *accessor, const struct view *to, const struct view *from,
                  uint64_t size);

/* Stores the sums of the 4-byte elements of one or more sources. `to` may be exactly one of them,
 * and it is a `misuse` if it overlaps one otherwise. */
void payload_reduce(const struct accessor *accessor, const struct view *to,
                    const struct view *sources, uint32_t count, uint64_t size);

/* The first `size` bytes of the view become those from `origin_start` of `origin`. */
void payload_fill(const struct accessor *accessor, enum content_kind kind, const struct view *view,
                  uint64_t size, uint64_t origin, uint64_t origin_start);

/* A check of the same kind. A failed one gives the offset within the view in `mismatch`. */
bool payload_check(struct step *step, enum content_kind kind, const struct view *view,
                   uint64_t size, uint64_t origin, uint64_t origin_start,
                   struct mismatch *mismatch);

/* For the whole of an object. */
bool payload_apply_whole(struct step *step, enum content_kind kind, slot_id object,
                         struct mismatch *mismatch);

struct place payload_place(const struct model *model, const struct view *view);

/* For timing. Copies and memsets do this themselves. */
void payload_note_transfer(const struct accessor *accessor, const struct view *to,
                           const struct view *from, uint64_t size);
void payload_note_transfer_from(const struct accessor *accessor, const struct view *to,
                                struct place from, uint64_t size);

void payload_note_read(const struct accessor *accessor, const struct view *view, uint64_t size);

/* What is at the start of a view. */
struct piece payload_inspect(const struct accessor *accessor, const struct view *view);

/* An atomic access to a flag's word; and the bytes that storing to it leaves. */
void payload_note_flag_access(const struct accessor *accessor, enum order_kind kind,
                              const struct view *flag);
void payload_fill_flag(struct step *step, const struct view *flag);

/* For a range in the coordinates of effects. */
struct phrase phrase_of_range(const struct model *model, slot_id object, uint64_t start,
                              uint64_t end);
struct phrase phrase_of_view(const struct model *model, const struct view *view, uint64_t size);

#endif
