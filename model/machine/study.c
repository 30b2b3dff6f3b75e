#include "model/machine/study.h"

enum { BETRAYALS_MAX = 6 };

static uint32_t *find_waits(const struct rank_program *program) {
    uint32_t *awaited_at = g_new0(uint32_t, program->operation_count + 1);
    for (uint32_t i = 0; i < program->operation_count; i++) {
        const struct operation *wait = &program->operations[i];
        for (uint32_t j = 0; wait->kind == OP_WAIT && j < wait->wait.count; j++) {
            uint32_t *first = &awaited_at[program->awaited[wait->wait.first + j]];
            *first = *first != 0 ? *first : i;
        }
    }
    return awaited_at;
}

struct study *study_new(const struct run *run) {
    struct study *study = g_new0(struct study, 1);
    study->run = run;
    study->awaited_at = g_new(uint32_t *, (gsize)run->rank_count);
    for (int rank = 0; rank < run->rank_count; rank++) {
        study->awaited_at[rank] = find_waits(&run->program->ranks[rank]);
    }
    tuples_init(&study->keys, sizeof(struct key) / sizeof(uint32_t));
    blobs_init(&study->blobs);
    queues_init(&study->queues);
    blobs_init(&study->type_names);
    tuples_init(&study->types, 2);
    study->coverage.marks = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    study->coverage.warnings = g_ptr_array_new_with_free_func(g_free);
    tuples_init(&study->coverage.sites, 4);
    return study;
}

void study_free(struct study *study) {
    for (int rank = 0; rank < study->run->rank_count; rank++) {
        g_free(study->awaited_at[rank]);
    }
    g_free(study->awaited_at);
    tuples_clear(&study->keys);
    blobs_clear(&study->blobs);
    queues_clear(&study->queues);
    blobs_clear(&study->type_names);
    tuples_clear(&study->types);
    LIST_FREE(study->type_facts);
    LIST_FREE(study->lessons.contended);
    LIST_FREE(study->lessons.trusted);
    LIST_FREE(study->lessons.demand);
    LIST_FREE(study->lessons.counted);
    g_hash_table_unref(study->coverage.marks);
    g_ptr_array_unref(study->coverage.warnings);
    tuples_clear(&study->coverage.sites);
    g_free(study);
}

bool study_trust(struct study *study, slot_id slot) {
    struct lessons *lessons = &study->lessons;
    const enum key_kind kind = study_key(study, slot).kind;
    if ((kind != KEY_CELL && kind != KEY_ARENA) || LIST_AT(lessons->contended, slot) ||
        lessons->betrayals >= BETRAYALS_MAX) {
        return false;
    }
    LIST_AT(lessons->trusted, slot) = true;
    return true;
}

void study_withdraw_trust(struct study *study) {
    struct lessons *lessons = &study->lessons;
    bool was_wrong = false;
    for (slot_id slot = 0; slot < lessons->trusted.capacity; slot++) {
        was_wrong =
            was_wrong || (lessons->trusted.items[slot] && LIST_AT(lessons->contended, slot));
        lessons->trusted.items[slot] = false;
    }
    lessons->betrayals += was_wrong;
}

void study_reach_site(struct study *study, struct site site, enum call_kind kind) {
    if (site.file == NULL) {
        return;
    }
    struct coverage *coverage = &study->coverage;
    const uint64_t file = (uintptr_t)site.file;
    /* A helper makes calls of several kinds from its caller's one line. */
    const uint32_t tuple[4] = {(uint32_t)file, (uint32_t)(file >> 32), (uint32_t)site.line, kind};
    const uint32_t known = coverage->sites.count;
    if (tuples_intern(&coverage->sites, tuple) == known) {
        coverage->sites_digest +=
            XXH3_64bits_withSeed(site.file, strlen(site.file), (uint64_t)kind << 32 | tuple[2]);
    }
}

void study_warn(struct study *study, const char *message) {
    if (!g_ptr_array_find_with_equal_func(study->coverage.warnings, message, g_str_equal, NULL)) {
        g_ptr_array_add(study->coverage.warnings, g_strdup(message));
    }
}

static gint compare_names(gconstpointer first, gconstpointer second) {
    return strcmp(*(const char *const *)first, *(const char *const *)second);
}

static void report_missed_marks(const struct coverage *coverage, const cw_path *path,
                                struct result *result) {
    for (const char *const *mark = path->marks; mark != NULL && *mark != NULL; mark++) {
        if (!g_hash_table_contains(coverage->marks, *mark) &&
            !g_ptr_array_find_with_equal_func(result->marks_missed, *mark, g_str_equal, NULL)) {
            g_ptr_array_add(result->marks_missed, g_strdup(*mark));
        }
    }
}

void study_report_coverage(const struct study *study, struct result *result) {
    const struct coverage *coverage = &study->coverage;
    const cw_path *const *paths = study->run->protocol->paths;
    for (size_t i = 0; paths[i] != NULL; i++) {
        if (coverage->paths[i]) {
            g_ptr_array_add(result->paths, g_strdup(paths[i]->name));
        }
        report_missed_marks(coverage, paths[i], result);
    }
    GHashTableIter marks;
    gpointer mark = NULL;
    g_hash_table_iter_init(&marks, coverage->marks);
    while (g_hash_table_iter_next(&marks, &mark, NULL)) {
        g_ptr_array_add(result->marks_reached, g_strdup(mark));
    }
    g_ptr_array_sort(result->marks_reached, compare_names);
    for (guint i = 0; i < coverage->warnings->len; i++) {
        result_add_warning(result, g_ptr_array_index(coverage->warnings, i));
    }
    result->calls_digest = coverage->sites_digest;
}

uint64_t study_bytes(const struct study *study) {
    return tuples_bytes(&study->keys) + blobs_bytes(&study->blobs) + queues_bytes(&study->queues);
}

int study_node_leader(const struct study *study, int rank) {
    int leader = 0;
    while (study->run->places[leader].node != study->run->places[rank].node) {
        leader++;
    }
    return leader;
}
