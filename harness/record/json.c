#include "harness/record/json.h"

#include "harness/files.h"

#include <stdlib.h>
#include <string.h>

enum { DIGEST_LETTERS = 32, DOCUMENT_BYTES_MAX = 256 << 20 };

json_t *json_of_text(const char *text) {
    if (text == NULL) {
        return json_null();
    }
    json_t *string = json_string(text);
    if (string == NULL) {
        g_autofree char *valid = g_utf8_make_valid(text, -1);
        string = json_string(valid);
    }
    return string;
}

json_t *json_of_texts(const GPtrArray *texts) {
    json_t *array = json_array();
    for (guint i = 0; i < texts->len; i++) {
        json_array_append_new(array, json_of_text(g_ptr_array_index(texts, i)));
    }
    return array;
}

bool json_read_texts(const json_t *array, GPtrArray *texts) {
    for (size_t i = 0; i < json_array_size(array); i++) {
        const char *text = json_string_value(json_array_get(array, i));
        if (text == NULL) {
            return false;
        }
        g_ptr_array_add(texts, g_strdup(text));
    }
    return json_is_array(array);
}

const char *json_text_at(const json_t *object, const char *key) {
    return json_string_value(json_object_get(object, key));
}

uint64_t json_count_at(const json_t *object, const char *key) {
    return (uint64_t)json_integer_value(json_object_get(object, key));
}

bool json_read(const json_t *json, GError **error, const char *format, ...) {
    json_error_t complaint;
    va_list arguments;
    va_start(arguments, format);
    const int status = json_vunpack_ex((json_t *)json, &complaint, 0, format, arguments);
    va_end(arguments);
    return status == 0 || bad_input(error, "damaged: %s", complaint.text);
}

bool json_check_schema(const json_t *document, GError **error) {
    const json_t *schema = json_object_get(document, "schema");
    if (!json_is_integer(schema)) {
        return bad_input(error, "Causeway did not write this: it has no \"schema\"");
    }
    return json_integer_value(schema) == DOCUMENT_SCHEMA ||
           bad_input(error, "this is schema %lld, and this version of Causeway reads schema %d",
                     (long long)json_integer_value(schema), DOCUMENT_SCHEMA);
}

char *json_digest(const json_t *json) {
    char *text = json_dumps(json, JSON_COMPACT | JSON_SORT_KEYS | JSON_ENCODE_ANY);
    char *digest = g_compute_checksum_for_string(G_CHECKSUM_SHA256, text, -1);
    free(text);
    digest[DIGEST_LETTERS] = '\0';
    return digest;
}

static bool refuse_syntax(const char *path, const GString *text, size_t offset,
                          const json_error_t *complaint, GError **error) {
    int line = MAX(complaint->line, 1);
    for (size_t i = 0; i < offset; i++) {
        line += text->str[i] == '\n';
    }
    return bad_input(error, "%s:%d: not valid JSON: %s", path, line, complaint->text);
}

json_t *json_load_documents(const char *path, GError **error) {
    static const char byte_order_mark[] = "\xEF\xBB\xBF";
    g_autoptr(GString) text = file_read_limited(path, DOCUMENT_BYTES_MAX, error);
    if (text == NULL) {
        return NULL;
    }
    json_auto_t *documents = json_array();
    size_t offset = g_str_has_prefix(text->str, byte_order_mark) ? strlen(byte_order_mark) : 0;
    do {
        json_error_t complaint;
        json_t *document = json_loadb(text->str + offset, text->len - offset,
                                      JSON_DISABLE_EOF_CHECK | JSON_REJECT_DUPLICATES, &complaint);
        if (document == NULL) {
            refuse_syntax(path, text, offset, &complaint, error);
            return NULL;
        }
        json_array_append_new(documents, document);
        offset += (size_t)complaint.position;
        offset += strspn(text->str + offset, " \t\r\n");
    } while (offset < text->len);
    return json_incref(documents);
}
