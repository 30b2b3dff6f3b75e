#include "report/catalog.h"

#include "harness/record/run_json.h"
#include "harness/scenario/descriptors.h"
#include "harness/scenario/machine.h"

#include <string.h>

enum { NAME_COLUMNS = 22, LINE_COLUMNS = 100 };

static json_t *parameter_json(const cw_parameter *parameter) {
    static const char *const types[] = {
        [CW_SIZE] = "size", [CW_COUNT] = "count", [CW_SWITCH] = "switch", [CW_CHOICE] = "choice"};
    g_autofree char *text = parameter_format(parameter, parameter->value);
    g_autofree char *range = parameter_describe_range(parameter);
    json_t *aliases = json_array();
    for (size_t i = 0; parameter->aliases != NULL && parameter->aliases[i] != NULL; i++) {
        json_array_append_new(aliases, json_of_text(parameter->aliases[i]));
    }
    return json_pack("{so ss so so so so so sb}", "name", json_of_text(parameter->name), "type",
                     parameter->type == PARAMETER_SET ? "set" : types[parameter->type], "summary",
                     json_of_text(parameter->summary), "default",
                     value_to_json(parameter, parameter->value), "default_text", json_of_text(text),
                     "range", json_of_text(range), "aliases", aliases, "design", parameter->design);
}

/* Frees the values. */
static json_t *entry_json(const char *name, const char *summary, struct values *values) {
    json_t *parameters = json_array();
    for (size_t i = 0; i < values->count; i++) {
        json_array_append_new(parameters, parameter_json(values->items[i].parameter));
    }
    values_free(values);
    return json_pack("{so so so}", "name", json_of_text(name), "summary",
                     json_of_text(summary != NULL ? summary : ""), "parameters", parameters);
}

json_t *catalog_protocol_json(const cw_protocol *protocol) {
    json_t *entry = entry_json(protocol->name, protocol->summary, protocol_values_new(protocol));
    json_t *paths = json_array();
    for (size_t i = 0; protocol->paths[i] != NULL; i++) {
        json_array_append_new(paths, json_of_text(protocol->paths[i]->name));
    }
    json_object_set_new(entry, "paths", paths);
    return entry;
}

json_t *catalog_workload_json(const cw_workload *workload) {
    return entry_json(workload->name, workload->summary, workload_values_new(workload));
}

json_t *catalog_topology_json(const struct topology *topology) {
    return entry_json(topology_name(topology), topology_description(topology), values_new());
}

json_t *catalog_machine_json(void) {
    struct values *values = values_new();
    values_add(values, machine_settings);
    return entry_json("machine", "For every node, or with a prefix like node1. for one", values);
}

static void append_names(GString *out, const char *before, const json_t *names) {
    for (size_t i = 0; i < json_array_size(names); i++) {
        g_string_append_printf(out, "%s%s", i == 0 ? before : ", ",
                               json_string_value(json_array_get(names, i)));
    }
}

static void append_explained(GString *out, const json_t *entry) {
    const json_t *parameters = json_object_get(entry, "parameters");
    const json_t *paths = json_object_get(entry, "paths");
    append_names(out, "    Paths, in order: ", paths);
    g_string_append(out, paths != NULL ? "\n" : "");
    for (size_t i = 0; i < json_array_size(parameters); i++) {
        const json_t *parameter = json_array_get(parameters, i);
        const char *summary = json_text_at(parameter, "summary");
        g_string_append_printf(out, "    %s=%s  (%s%s", json_text_at(parameter, "name"),
                               json_text_at(parameter, "default_text"),
                               json_is_true(json_object_get(parameter, "design")) ? "design; " : "",
                               json_text_at(parameter, "range"));
        append_names(out, "; also ", json_object_get(parameter, "aliases"));
        g_string_append(out, ")\n");
        if (summary != NULL) {
            g_string_append_printf(out, "        %s\n", summary);
        }
    }
}

/* Leaves out those that `common`, which may be null, has too. */
static void append_defaults(GString *out, const json_t *entry, const json_t *common) {
    const json_t *parameters = json_object_get(entry, "parameters");
    const json_t *said = json_object_get(common, "parameters");
    size_t column = 0;
    for (size_t i = 0; i < json_array_size(parameters); i++) {
        const json_t *parameter = json_array_get(parameters, i);
        g_autofree char *word = g_strdup_printf(" %s=%s", json_text_at(parameter, "name"),
                                                json_text_at(parameter, "default_text"));
        if (json_equal(parameter, json_array_get(said, i))) {
            continue;
        }
        if (column == 0 || column + strlen(word) > LINE_COLUMNS) {
            g_string_append_printf(out, "%s%*s", column > 0 ? "\n" : "", NAME_COLUMNS + 4, "");
            column = NAME_COLUMNS + 4;
        }
        g_string_append(out, word);
        column += strlen(word);
    }
    g_string_append(out, column > 0 ? "\n" : "");
}

static void append_entry(GString *out, const json_t *entry, const json_t *common, bool explained) {
    g_string_append_printf(out, "  %-*s %s\n", NAME_COLUMNS, json_text_at(entry, "name"),
                           json_text_at(entry, "summary"));
    if (explained) {
        append_explained(out, entry);
    } else {
        append_defaults(out, entry, common);
    }
}

void catalog_append_text(GString *out, const json_t *catalog, bool explained) {
    static const char *const sections[][2] = {{"protocols", "Protocols"},
                                              {"workloads", "Workloads"},
                                              {"topologies", "Topologies"},
                                              {"machine", "Machine settings"}};
    json_auto_t *common = catalog_workload_json(
        &(cw_workload){.name = "(all)", .summary = "Arguments that every workload has"});
    for (size_t section = 0; section < G_N_ELEMENTS(sections); section++) {
        const json_t *entries = json_object_get(catalog, sections[section][0]);
        const bool share = !explained && g_str_equal(sections[section][0], "workloads");
        if (entries != NULL) {
            g_string_append_printf(out, "%s%s\n", out->len > 0 ? "\n" : "", sections[section][1]);
        }
        for (size_t i = 0; i < json_array_size(entries); i++) {
            append_entry(out, json_array_get(entries, i), share ? common : NULL, explained);
        }
        if (entries != NULL && share) {
            append_entry(out, common, NULL, false);
        }
    }
}
