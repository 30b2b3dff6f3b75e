#include "model/timing/stamps.h"

#include "model/store/list.h"

struct mirror {
    LIST(struct stamp) stamps; /* promised ones come last */
    uint32_t head;
    uint32_t promised;
};

struct stamps {
    GHashTable *mirrors; /* by slot */
};

static void mirror_free(void *data) {
    struct mirror *mirror = data;
    LIST_FREE(mirror->stamps);
    g_free(mirror);
}

struct stamps *stamps_new(void) {
    struct stamps *stamps = g_new(struct stamps, 1);
    stamps->mirrors = g_hash_table_new_full(NULL, NULL, NULL, mirror_free);
    return stamps;
}

void stamps_free(struct stamps *stamps) {
    g_hash_table_unref(stamps->mirrors);
    g_free(stamps);
}

static struct mirror *mirror_of(const struct stamps *stamps, slot_id queue) {
    struct mirror *mirror = g_hash_table_lookup(stamps->mirrors, GUINT_TO_POINTER(queue));
    if (mirror == NULL) {
        mirror = g_new0(struct mirror, 1);
        g_hash_table_insert(stamps->mirrors, GUINT_TO_POINTER(queue), mirror);
    }
    return mirror;
}

struct stamp stamps_needed(const struct stamps *stamps, const struct transition *step) {
    struct stamp latest = stamp_at(0);
    for (uint32_t i = 0; i < step->change_count; i++) {
        if (step->changes[i].kind != CHANGE_POP) {
            continue;
        }
        const struct mirror *mirror = mirror_of(stamps, step->changes[i].slot);
        if (mirror->head < mirror->stamps.count) {
            const struct stamp *stamp = &mirror->stamps.items[mirror->head];
            latest.ready_us = MAX(latest.ready_us, stamp->ready_us);
            latest.submission = stamp->submission.work != 0 ? stamp->submission : latest.submission;
        }
    }
    return latest;
}

void stamps_promise(struct stamps *stamps, slot_id queue, struct stamp stamp) {
    struct mirror *mirror = mirror_of(stamps, queue);
    LIST_ADD(mirror->stamps, stamp);
    mirror->promised++;
}

void stamps_apply(struct stamps *stamps, const struct transition *step, double otherwise_us) {
    for (uint32_t i = 0; i < step->change_count; i++) {
        const struct change change = step->changes[i];
        if (change.kind == CHANGE_SET) {
            continue;
        }
        struct mirror *mirror = mirror_of(stamps, change.slot);
        if (change.kind == CHANGE_POP) {
            if (++mirror->head >= mirror->stamps.count) {
                mirror->head = mirror->stamps.count = 0;
            }
        } else if (mirror->promised > 0) {
            mirror->promised--;
        } else {
            LIST_ADD(mirror->stamps, stamp_at(otherwise_us));
        }
    }
}
