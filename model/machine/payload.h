/* Accesses to payload. Each one lists its effects, and on a fine machine also applies them. */
#ifndef MODEL_MACHINE_PAYLOAD_H
#define MODEL_MACHINE_PAYLOAD_H

#include "model/machine/contents.h"
#include "model/machine/spaces.h"

struct accessor {
    struct world *world;
    enum knower knower;
    slot_id agent;
    enum carrier carrier;
};

/* Makes the phase visible on a fine machine. */
struct accessor accessor_of_host(struct host *host);

/* Checks that a view's object and mapping are still there. */
void payload_use(const struct accessor *accessor, const struct view *view);

void payload_copy(const struct accessor *accessor, const struct view *to, const struct view *from,
                  uint64_t size);

/* The first `size` bytes of the view become those from `origin_start` of `origin`. */
void payload_fill(const struct accessor *accessor, enum content_kind kind, const struct view *view,
                  uint64_t size, uint64_t origin, uint64_t origin_start);

/* A check of the same kind. A failed one gives the offset within the view in `mismatch`. Only a
 * fine machine can tell. */
bool payload_check(struct world *world, enum content_kind kind, const struct view *view,
                   uint64_t size, uint64_t origin, uint64_t origin_start,
                   struct mismatch *mismatch);

/* For the whole of an object. */
bool payload_apply_whole(struct world *world, enum content_kind kind, slot_id object,
                         struct mismatch *mismatch);

void payload_note_read(const struct accessor *accessor, const struct view *view, uint64_t size);

/* What a fine machine holds at the start of a view. */
struct piece payload_inspect(const struct accessor *accessor, const struct view *view);

/* For a range in the coordinates of effects. */
struct phrase phrase_of_range(const struct study *study, slot_id object, uint64_t start,
                              uint64_t end);
struct phrase phrase_of_view(const struct study *study, const struct view *view, uint64_t size);

#endif
