#include "analysis/knob.h"

#include "harness/scenario/limits.h"

#include <inttypes.h>

enum { COUNT_MAX = 65536 };

static const char *const prefixes[] = {
    [KNOB_PROTOCOL] = "protocol.", [KNOB_WORKLOAD] = "workload.", [KNOB_MACHINE] = "machine."};

GStrv knob_keys(const struct knob *knob, const struct run *run) {
    GPtrArray *keys = g_ptr_array_new();
    g_ptr_array_add(keys, g_strconcat(prefixes[knob->scope], knob->parameter->name, NULL));
    for (int node = 0; knob->scope == KNOB_MACHINE && node < run->node_count; node++) {
        g_ptr_array_add(keys, g_strdup_printf("node%d.%s", node, knob->parameter->name));
    }
    g_ptr_array_add(keys, NULL);
    return (GStrv)g_ptr_array_free(keys, FALSE);
}

void knob_set(const struct knob *knob, const struct run *run, uint64_t value,
              struct scenario *scenario) {
    g_auto(GStrv) keys = knob_keys(knob, run);
    g_autofree char *text = parameter_format(knob->parameter, value);
    for (char **key = keys; *key != NULL; key++) {
        scenario_set(scenario, *key, text);
    }
}

uint64_t knob_maximum(const struct knob *knob) {
    const cw_parameter *parameter = knob->parameter;
    if (parameter->type == CW_SWITCH) {
        return 1;
    }
    if (parameter->type == CW_CHOICE) {
        return g_strv_length((char **)parameter->choices) - 1;
    }
    if (parameter->maximum != 0) {
        return MIN(parameter->maximum, INT64_MAX);
    }
    return MAX(parameter->type == CW_SIZE ? SCENARIO_MESSAGE_BYTES_MAX : COUNT_MAX,
               parameter->minimum);
}

char *knob_name(const struct knob *knob, const struct run *run) {
    const char *name = knob->parameter->name;
    const bool hidden =
        (knob->scope > KNOB_PROTOCOL && values_lookup(run->parameters, name) != NULL) ||
        (knob->scope > KNOB_WORKLOAD && values_lookup(run->arguments, name) != NULL);
    return g_strconcat(hidden ? prefixes[knob->scope] : "", name, NULL);
}

char *knob_spelling(const struct knob *knob, const struct run *run, uint64_t value) {
    const cw_parameter *parameter = knob->parameter;
    const char *alias = parameter->aliases != NULL ? parameter->aliases[0] : NULL;
    g_autofree char *name = alias != NULL ? g_strdup(alias) : knob_name(knob, run);
    /* The libraries that aliases come from take plain numbers. */
    g_autofree char *text = alias != NULL && parameter->type != CW_CHOICE
                                ? g_strdup_printf("%" PRIu64, value)
                                : parameter_format(parameter, value);
    return g_strconcat(name, "=", text, NULL);
}
