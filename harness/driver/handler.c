#include "harness/driver/handler.h"

#include "harness/driver/perform.h"
#include "harness/driver/transfer.h"

static void enter_path(cw_context *me, int path) {
    me->path = path;
    me->site = (struct site){0};
    me->last_failure.status = CW_OK;
    me->earlier_failure_count = 0;
}

void handler_reset(cw_context *me) {
    enter_path(me, PATH_HARNESS);
    transfer_pool_reset(me->transfers);
}

void handler_begin(cw_context *me, int path) {
    enter_path(me, path);
    if (me->backend->begin_handler != NULL) {
        me->backend->begin_handler(me);
    }
}

static enum finding_kind kind_of_error(cw_status status) {
    const bool exhausted = status == CW_ERROR_OUT_OF_MEMORY || status == CW_ERROR_NO_SPACE ||
                           status == CW_ERROR_BAR1_FULL;
    return exhausted ? FINDING_EXHAUSTED : FINDING_API_ERROR;
}

void handler_end(cw_context *me, const char *handler, cw_status status) {
    if (status == CW_OK) {
        return;
    }
    if (status == CW_DECLINE) {
        context_fail(me, FINDING_MISUSE,
                     "%s returned CW_DECLINE, which only on_send and on_match may do", handler);
    }
    const struct call_failure *failure = call_find_failure(me, status);
    const char *reason = failure != NULL ? failure->reason : "";
    char message[sizeof failure->reason + 128];
    g_snprintf(message, sizeof message, "%s returned %d (%s)%s%s",
               failure != NULL ? failure->function : handler, (int)status, cw_status_name(status),
               reason[0] != '\0' ? ": " : "", reason);
    if (failure != NULL) {
        me->site = failure->site;
    }
    me->backend->fail(me, kind_of_error(status), (int)status, message);
    g_assert_not_reached();
}
