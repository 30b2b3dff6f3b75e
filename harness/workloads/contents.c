#include "harness/workloads/contents.h"

#include "harness/workloads/span.h"

/* Forgetting the oldest write only means that its span is produced again before it is sent. */
enum { REMEMBERED_WRITES_MAX = 2 * APP_OUTSTANDING_MAX };

static const cw_span *written_span(const cw_app *app, guint position) {
    return &app_operation(app, number_at(app->writes, position))->span;
}

void contents_record_write(cw_app *app, uint32_t operation) {
    const struct operation *write = app_operation(app, operation);
    if (write->span.size == 0) {
        return;
    }
    bool hides_earlier = false;
    for (guint i = app->writes->len; i-- > 0;) {
        uint64_t offset = 0;
        if (span_contains(&write->span, written_span(app, i), &offset)) {
            g_array_remove_index(app->writes, i);
        } else {
            hides_earlier = hides_earlier || spans_overlap(&write->span, written_span(app, i));
        }
    }
    if (write->kind == OP_PRODUCE || hides_earlier) {
        g_array_append_val(app->writes, operation);
    }
    if (app->writes->len > REMEMBERED_WRITES_MAX) {
        g_array_remove_index(app->writes, 0);
    }
}

void contents_forget_buffer(cw_app *app, cw_app_buffer buffer) {
    for (guint i = app->writes->len; i-- > 0;) {
        if (written_span(app, i)->buffer == buffer) {
            g_array_remove_index(app->writes, i);
        }
    }
}

bool contents_last_write(const cw_app *app, const cw_span *span, uint32_t *operation) {
    for (guint i = app->writes->len; i-- > 0;) {
        if (spans_overlap(span, written_span(app, i))) {
            *operation = number_at(app->writes, i);
            return true;
        }
    }
    return false;
}
