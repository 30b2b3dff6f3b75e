/* Flag words. Their values are part of the state, and every access to one is a step. */
#ifndef MODEL_MACHINE_FLAGS_H
#define MODEL_MACHINE_FLAGS_H

#include "model/machine/payload.h"

/* False, having learned nothing, if the comparison does not hold. */
bool flag_try_wait(const struct accessor *accessor, const struct view *flag, cw_compare compare,
                   uint32_t value, cw_order order);
uint32_t flag_load(const struct accessor *accessor, const struct view *flag, cw_order order);
void flag_store(const struct accessor *accessor, const struct view *flag, uint32_t value,
                cw_order order);
uint32_t flag_add(const struct accessor *accessor, const struct view *flag, uint32_t amount,
                  cw_order order);

/* For narration. */
uint32_t flag_peek(struct world *world, const struct view *flag);
struct phrase phrase_of_flag(const struct study *study, const struct view *flag);

/* Reports misuse if the range holds a word that has been used as a flag. */
void flags_refuse_overwrite(struct world *world, slot_id object, uint64_t start, uint64_t end);

#endif
