#include "report/markup.h"

#include <string.h>

static const char replacement[] = "\xEF\xBF\xBD";

/* Text is escaped first, so a reference here is one that GLib wrote for a control character. */
static size_t control_reference_length(const char *text) {
    const char *end = g_str_has_prefix(text, "&#x") ? strchr(text, ';') : NULL;
    return end != NULL && g_ascii_strtoull(text + strlen("&#x"), NULL, 16) < ' '
               ? (size_t)(end + 1 - text)
               : 0;
}

void markup_append(GString *out, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *escaped = g_markup_vprintf_escaped(format, arguments);
    va_end(arguments);
    g_autofree char *valid = g_utf8_make_valid(escaped, -1);
    for (const char *next = valid; *next != '\0';) {
        const size_t reference = control_reference_length(next);
        const gunichar letter = g_utf8_get_char(next);
        const size_t length = reference > 0 ? reference : (size_t)(g_utf8_next_char(next) - next);
        if (reference > 0 || letter == 0xFFFE || letter == 0xFFFF) {
            g_string_append(out, replacement);
        } else {
            g_string_append_len(out, next, (gssize)length);
        }
        next += length;
    }
}
