#include "model/explore/footprints.h"

#include "harness/driver/dispatch.h"
#include "model/machine/narration.h"
#include "model/machine/objects.h"

#include <inttypes.h>

void footprints_init(struct footprints *footprints, struct machine *machine) {
    *footprints =
        (struct footprints){.machine = machine, .identity = ++machine->searches, .version = 1};
}

void footprints_clear(struct footprints *footprints) {
    for (uint32_t slot = 0; slot < footprints->resources.capacity; slot++) {
        LIST_FREE(footprints->resources.items[slot].users);
    }
    LIST_FREE(footprints->resources);
    LIST_FREE(footprints->rivals);
    LIST_FREE(footprints->rival_sources);
    LIST_FREE(footprints->stamps);
}

bool uses_conflict(uint32_t first, uint32_t second) {
    return ((first | second) & USE_WRITE) != 0 || (first & second & (USE_PUSH | USE_POP)) != 0 ||
           ((first & USE_READ) != 0 && uses_change(second)) ||
           ((second & USE_READ) != 0 && uses_change(first));
}

static void learn_touch(struct footprints *footprints, uint32_t source, struct touch touch) {
    struct resource *resource = &LIST_AT(footprints->resources, touch.slot);
    uint32_t position = 0;
    while (position < resource->users.count && resource->users.items[position].source != source) {
        position++;
    }
    if (position == resource->users.count) {
        LIST_ADD(resource->users, (struct user){source, 0});
    }
    const uint32_t added = touch.uses & ~resource->users.items[position].uses;
    if (added == 0) {
        return;
    }
    resource->users.items[position].uses |= added;
    bool matters = resource->was_awaited && uses_change(added);
    for (uint32_t i = 0; i < resource->users.count; i++) {
        matters = matters || (i != position && uses_conflict(added, resource->users.items[i].uses));
    }
    if (matters) {
        footprints->grew = true;
        footprints->version++;
        footprints->rival_sources.count = 0;
    }
}

/* A handler that blocks can keep a source from ever running, and so from being seen to need the
 * rank. Every source therefore reads its rank's lock from the moment that it exists. */
static void learn_new_sources(struct footprints *footprints) {
    const struct machine *machine = footprints->machine;
    for (; footprints->sources_known < machine->sources.count; footprints->sources_known++) {
        const struct source *source = &machine->sources.items[footprints->sources_known];
        const enum key_kind kind = source->key.kind;
        if (source->lock != 0 && kind != KEY_INIT && kind != KEY_OPENING && kind != KEY_FINALIZE) {
            learn_touch(footprints, footprints->sources_known,
                        (struct touch){source->lock, USE_READ});
        }
    }
}

void footprints_learn(struct footprints *footprints, uint32_t source, struct move *move) {
    if (move->learned_by == footprints->identity) {
        return;
    }
    move->learned_by = footprints->identity;
    learn_new_sources(footprints);
    const struct blob blob = blobs_get(&footprints->machine->study->blobs, move->touches);
    const struct touch *touches = blob.bytes;
    for (size_t i = 0; i < blob.size / sizeof *touches; i++) {
        const uint32_t read = (touches[i].uses & USE_SETTLED) != 0 ? USE_READ : 0;
        learn_touch(
            footprints, source,
            (struct touch){touches[i].slot, (touches[i].uses & ~(uint32_t)USE_SETTLED) | read});
    }
}

static void collect_rivals(struct footprints *footprints, struct touch touch) {
    const struct resource *resource = &footprints->resources.items[touch.slot];
    for (uint32_t i = 0; touch.uses != USE_SETTLED && i < resource->users.count; i++) {
        const struct user user = resource->users.items[i];
        if (uses_conflict(touch.uses, user.uses) &&
            LIST_AT(footprints->stamps, user.source) != footprints->stamp) {
            footprints->stamps.items[user.source] = footprints->stamp;
            LIST_ADD(footprints->rival_sources, user.source);
        }
    }
}

struct sources footprints_rivals(struct footprints *footprints, const struct move *move) {
    struct rivals *rivals = &LIST_AT(footprints->rivals, move->touches);
    if (rivals->version != footprints->version) {
        const struct blob blob = blobs_get(&footprints->machine->study->blobs, move->touches);
        const struct touch *touches = blob.bytes;
        rivals->version = footprints->version;
        rivals->first = footprints->rival_sources.count;
        footprints->stamp++;
        for (size_t i = 0; i < blob.size / sizeof *touches; i++) {
            collect_rivals(footprints, touches[i]);
        }
        rivals->count = footprints->rival_sources.count - rivals->first;
    }
    if (rivals->count == 0) {
        return (struct sources){NULL, 0};
    }
    return (struct sources){&footprints->rival_sources.items[rivals->first], rivals->count};
}

/* Sources that run only before or after the rest tie nothing together. */
static uint32_t count_tied(const struct footprints *footprints, const struct resource *resource) {
    uint32_t tied = 0;
    uint32_t uses = 0;
    bool conflicts = false;
    for (uint32_t i = 0; i < resource->users.count; i++) {
        const struct user user = resource->users.items[i];
        const enum key_kind kind = footprints->machine->sources.items[user.source].key.kind;
        if (kind != KEY_INIT && kind != KEY_OPENING && kind != KEY_FINALIZE) {
            conflicts = conflicts || (uses != 0 && uses_conflict(uses, user.uses));
            uses |= user.uses;
            tied++;
        }
    }
    return conflicts ? tied : 0;
}

static struct phrase phrase_of_resource(const struct study *study, struct key key) {
    const cw_protocol *protocol = study->run->protocol;
    switch (key.kind) {
    case KEY_CELL: {
        const uint32_t *type = tuples_get(&study->types, (uint32_t)key.a);
        const struct blob name = blobs_get(&study->type_names, type[0]);
        return phrase_of("the cell %.*s[%" PRIu64 "]", (int)name.size, (const char *)name.bytes,
                         key.b);
    }
    case KEY_LANE:
        return phrase_of("lane %" PRIu64 " of the %s path from rank %d", key.c,
                         protocol_path_name(protocol, (int)key.b), (int)key.a);
    case KEY_STREAM:
    case KEY_COMPLETIONS:
        return phrase_of(key.a == CW_DEFAULT_STREAM ? "the default stream" : "a shared stream");
    case KEY_LOCK:
        return phrase_of("a handler that blocks, polls or uses flags");
    case KEY_FLAG:
        return phrase_of("a flag in %s", phrase_of_object(study, (slot_id)key.a).text);
    default:
        return phrase_of("%s", "");
    }
}

char *footprints_describe_knot(const struct footprints *footprints) {
    const struct study *study = footprints->machine->study;
    char *knot = NULL;
    uint32_t most = 1;
    for (slot_id slot = 0; slot < footprints->resources.capacity; slot++) {
        const uint32_t tied = count_tied(footprints, &footprints->resources.items[slot]);
        if (tied <= most) {
            continue;
        }
        const struct key key = study_key(study, slot);
        const struct phrase resource = phrase_of_resource(study, key);
        if (resource.text[0] != '\0') {
            most = tied;
            g_free(knot);
            knot = g_strdup_printf("on rank %d, %s ties the most sources together (%" PRIu32 ")",
                                   key.rank, resource.text, tied);
        }
    }
    return knot;
}
