#include "tests/analysis/support_analysis.h"

#include <expat.h>
#include <stdlib.h>
#include <string.h>

static void append_value(GString *text, const json_t *value) {
    if (json_is_string(value)) {
        g_string_append(text, json_string_value(value));
        return;
    }
    char *dumped = json_dumps(value, JSON_ENCODE_ANY | JSON_COMPACT);
    g_string_append(text, dumped != NULL ? dumped : "-");
    free(dumped);
}

const char *table_of(const json_t *array, const char *const *keys) {
    g_autoptr(GString) text = g_string_new(NULL);
    for (size_t i = 0; i < json_array_size(array); i++) {
        g_string_append(text, i > 0 ? "; " : "");
        for (size_t j = 0; keys[j] != NULL; j++) {
            g_string_append(text, j > 0 ? " " : "");
            append_value(text, json_object_get(json_array_get(array, i), keys[j]));
        }
    }
    return g_intern_string(text->str);
}

void assert_is_page(const char *page) {
    XML_Parser parser = XML_ParserCreate(NULL);
    const enum XML_Status status = XML_Parse(parser, page, (int)strlen(page), XML_TRUE);
    const unsigned long line = XML_GetCurrentLineNumber(parser);
    XML_ParserFree(parser);
    ck_assert_msg(status == XML_STATUS_OK, "the page is malformed at line %lu", line);
    ck_assert(!g_regex_match_simple("<script|src=|href=|url\\(|\\b(nan|inf)\\b", page, 0, 0));
    ASSERT_CONTAINS(page, "<svg");
}
