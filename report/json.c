#include "report/report.h"

enum { INDENT = 2, SIGNIFICANT_DIGITS = 9 };

json_t *report_json(const GPtrArray *records) {
    json_t *results = json_array();
    for (guint i = 0; i < records->len; i++) {
        json_array_append_new(results, record_to_json(g_ptr_array_index(records, i)));
    }
    return json_pack("{si so}", "schema", DOCUMENT_SCHEMA, "results", results);
}

GPtrArray *report_records_from_json(const json_t *document, GError **error) {
    const json_t *results = json_object_get(document, "results");
    g_autoptr(GPtrArray) records = record_array_new();
    for (size_t i = 0; i < json_array_size(results); i++) {
        struct record *record = record_from_json(json_array_get(results, i), error);
        if (record == NULL) {
            g_prefix_error(error, "result %zu: ", i + 1);
            return NULL;
        }
        g_ptr_array_add(records, record);
    }
    return g_steal_pointer(&records);
}

static int append_piece(const char *piece, size_t size, void *out) {
    g_string_append_len(out, piece, (gssize)size);
    return 0;
}

void report_append_json(GString *out, const json_t *document) {
    json_dump_callback(document, append_piece, out,
                       JSON_INDENT(INDENT) | JSON_REAL_PRECISION(SIGNIFICANT_DIGITS));
    g_string_append_c(out, '\n');
}
