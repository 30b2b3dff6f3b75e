#include "harness/error.h"

GQuark causeway_error_quark(void) {
    return g_quark_from_static_string("causeway-error");
}

G_GNUC_PRINTF(3, 0)
static void set_error(GError **error, enum exit_status status, const char *format,
                      va_list arguments) {
    g_propagate_error(error,
                      g_error_new_valist(causeway_error_quark(), (int)status, format, arguments));
}

bool bad_input(GError **error, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    set_error(error, EXIT_BAD_INPUT, format, arguments);
    va_end(arguments);
    return false;
}

bool unavailable(GError **error, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    set_error(error, EXIT_UNAVAILABLE, format, arguments);
    va_end(arguments);
    return false;
}
