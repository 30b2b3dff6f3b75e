#include "analysis/eager/crossover.h"

#include "analysis/forecast.h"

#include <math.h>

enum {
    HALVINGS = 4,       /* of the octave that holds the crossover */
    SLACK_BYTES = 4096, /* for a header that the limit's minimum does not show */
};

#define LARGEST_SIZE_MIN (4 * CW_MIB)

struct race {
    const struct eager_question *question;
    json_t *curves[2]; /* eager, rendezvous */
    const char *failure;
};

/* With all the shared memory that it may need: whether a limit fits is another question. */
static const char *time_size(const struct eager_question *question, bool eager, uint64_t size,
                             struct timing_point *point) {
    const uint64_t header_bytes = eager_header_bytes(question);
    const uint64_t limit = MIN(size + header_bytes + SLACK_BYTES, knob_maximum(&question->limit));
    const struct knob shared = eager_shared_memory(question);
    g_autoptr(owned_scenario) scenario = eager_scenario(question, eager ? limit : header_bytes);
    knob_set(&shared, question->run, knob_maximum(&shared), scenario);
    scenario_choose_size(scenario, size);
    return forecast(scenario, question->profile, point);
}

/* The logarithm of how many times faster eager is; not a number if either way cannot be timed. */
static double eager_gain(struct race *race, uint64_t size, bool keep_points) {
    static const char *const names[] = {"eager", "rendezvous"};
    double latency_us[2] = {NAN, NAN};
    for (size_t way = 0; way < 2; way++) {
        struct timing_point point = {0};
        const char *failure = time_size(race->question, way == 0, size, &point);
        if (failure != NULL) {
            g_autofree char *text =
                g_strdup_printf("%s sends cannot be timed: %s", names[way], failure);
            race->failure = race->failure != NULL ? race->failure : g_intern_string(text);
            continue;
        }
        latency_us[way] = point.latency_us;
        if (keep_points) {
            json_array_append_new(race->curves[way],
                                  json_pack("{sI sf sf ss}", "size", (json_int_t)size, "latency_us",
                                            point.latency_us, "bandwidth_mbs", point.bandwidth_mbs,
                                            "name", names[way]));
        }
    }
    return log(latency_us[1] / latency_us[0]);
}

static uint64_t narrow_down(struct race *race, uint64_t faster, uint64_t slower) {
    for (int i = 0; i < HALVINGS && slower - faster > 1; i++) {
        const uint64_t middle = faster + (slower - faster) / 2;
        if (eager_gain(race, middle, false) > 0) {
            faster = middle;
        } else {
            slower = middle;
        }
    }
    return faster;
}

/* The curves may cross more than once, and one limit has to serve all sizes. So it goes where the
 * gains up to it add up to the most. */
struct crossover crossover_find(const struct eager_question *question, json_t *points) {
    json_auto_t *rendezvous = json_array();
    struct crossover crossover = {0};
    struct race race = {question, {points, rendezvous}, NULL};
    const uint64_t fitting = knob_maximum(&question->limit) - eager_header_bytes(question);
    const uint64_t largest = MIN(MAX(question->run->size, LARGEST_SIZE_MIN), fitting);
    uint64_t last_timed = 0;
    double sum = 0;
    double best_sum = 0;
    for (uint64_t size = 1; size <= largest; size *= 2) {
        const double gain = eager_gain(&race, size, true);
        if (isnan(gain)) {
            continue;
        }
        last_timed = size;
        sum += gain;
        if (sum > best_sum) {
            best_sum = sum;
            crossover.size = size;
        }
    }
    json_array_extend(points, rendezvous);
    if (last_timed == 0) {
        crossover.missing = race.failure != NULL ? race.failure : "no message fits the limit";
    } else if (crossover.size == last_timed) {
        crossover.is_open = true;
    } else if (crossover.size > 0) {
        crossover.size = narrow_down(&race, crossover.size, 2 * crossover.size);
    }
    return crossover;
}
