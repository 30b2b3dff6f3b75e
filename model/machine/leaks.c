/* What a finished run has left open. */
#include "model/machine/calls/calls.h"

static bool leak_at(int rank, struct birthplace birthplace, const char *message,
                    struct failure *leak) {
    *leak = (struct failure){
        .kind = FINDING_LEAK,
        .origin = {rank, -1, birthplace.path, {birthplace.file, birthplace.line}},
    };
    g_strlcpy(leak->message, message, sizeof leak->message);
    return true;
}

static bool find_in_slot(const struct study *study, struct key key, uint32_t value,
                         struct failure *leak) {
    if (key.kind == KEY_REGISTRATION) {
        struct registration registration;
        blobs_unpack(&study->blobs, value, sizeof registration, &registration);
        const struct phrase object = phrase_of_object(study, (slot_id)registration.object);
        return leak_at(key.rank, registration.birthplace,
                       phrase_of("the NIC registration of %s is never ended", object.text).text,
                       leak);
    }
    const struct mappings mappings =
        key.kind == KEY_ARENA ? mappings_of_value(study, value) : (struct mappings){0};
    for (size_t i = 0; i < mappings.count; i++) {
        if (mappings.items[i].opens > 0) {
            const struct phrase object = phrase_of_object(study, mappings.items[i].object);
            return leak_at(key.rank, mappings.items[i].birthplace,
                           phrase_of("the mapping of %s is never closed", object.text).text, leak);
        }
    }
    return false;
}

static bool find_request(const struct run *run, int rank, struct failure *leak) {
    const struct rank_program *program = &run->program->ranks[rank];
    for (uint32_t i = 0; i < program->operation_count; i++) {
        const struct operation *operation = &program->operations[i];
        if ((operation->kind == OP_SEND || operation->kind == OP_RECEIVE) &&
            !operation->message.awaited) {
            const struct phrase request = phrase_of_request(run, rank, i);
            return leak_at(rank, (struct birthplace){.path = PATH_HARNESS},
                           phrase_of("the application never waits for its %s", request.text).text,
                           leak);
        }
    }
    return false;
}

bool machine_find_leak(const struct machine *machine, struct failure *leak) {
    const struct study *study = machine->study;
    for (slot_id slot = 0; slot < machine->values.count; slot++) {
        const uint32_t value = machine->values.items[slot];
        if (value != 0 && find_in_slot(study, study_key(study, slot), value, leak)) {
            return true;
        }
    }
    for (int rank = 0; rank < study->run->rank_count; rank++) {
        if (find_request(study->run, rank, leak)) {
            return true;
        }
    }
    return false;
}
