/* The one error domain. Codes are the exit statuses that they lead to. */
#ifndef HARNESS_ERROR_H
#define HARNESS_ERROR_H

#include <glib.h>
#include <stdbool.h>

enum exit_status {
    EXIT_PASS = 0,
    EXIT_FINDING = 1,
    EXIT_BAD_INPUT = 2,
    EXIT_INCOMPLETE = 3,
    EXIT_UNAVAILABLE = 4,
};

GQuark causeway_error_quark(void);

/* Both set `error` and return false, so that a caller can return their result. */
bool bad_input(GError **error, const char *format, ...) G_GNUC_PRINTF(2, 3);
bool unavailable(GError **error, const char *format, ...) G_GNUC_PRINTF(2, 3);

#endif
