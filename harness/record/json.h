/* Small additions to jansson that every stored format uses. */
#ifndef HARNESS_RECORD_JSON_H
#define HARNESS_RECORD_JSON_H

#include "harness/error.h"

#include <jansson.h>
#include <stdint.h>

/* The version of every JSON document. */
enum { DOCUMENT_SCHEMA = 1 };

/* Null for a null pointer. Bytes that are not UTF-8 become replacement characters. */
json_t *json_of_text(const char *text);
json_t *json_of_texts(const GPtrArray *texts);

/* Appends copies. False if it is not an array of strings. */
bool json_read_texts(const json_t *array, GPtrArray *texts);

/* The string under a key; null if there is none. */
const char *json_text_at(const json_t *object, const char *key);

/* The size or count under a key; 0 if there is none. */
uint64_t json_count_at(const json_t *object, const char *key);

/* json_unpack, with its complaint as a GError. */
bool json_read(const json_t *json, GError **error, const char *format, ...);

/* Refuses a document of another schema. */
bool json_check_schema(const json_t *document, GError **error);

/* A hash that does not depend on the order of keys. */
char *json_digest(const json_t *json);

/* The documents in a file, one after another, as an array. A byte-order mark is skipped. */
json_t *json_load_documents(const char *path, GError **error);

#endif
