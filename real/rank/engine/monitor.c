#include "real/rank/engine/monitor.h"

#include "harness/driver/route.h"
#include "harness/driver/transfer.h"
#include "harness/termination.h"
#include "real/common/leftovers.h"
#include "real/rank/kernels/kernels.h"

#include <inttypes.h>
#include <unistd.h>

enum { BEAT_US = 100000, REQUESTS_TO_NAME = 4, SETUP_BEATS_MAX = 600 };

static void send_wait(struct rank_report *report, enum wait_interest interest, int peer) {
    g_strlcpy(report->actor, "host", sizeof report->actor);
    report->count = interest;
    report->peer = peer;
    report_send(report);
}

static void describe_handler(const struct rank_process *self) {
    const struct rank_status *status = &self->status;
    const struct site site = {status->file, status->line};
    const int call = status->call;
    const int peer = call == CALL_GATHER ? status->peer : -1;
    struct rank_report report;
    if (call == CALL_GATHER) {
        report = report_new(REPORT_WAIT, "waits in a collective for rank %d", peer);
    } else if (status->polling) {
        report = report_new(REPORT_WAIT, "polls, and the condition never holds");
    } else if (call >= 0) {
        report = report_new(REPORT_WAIT, "is blocked in %s", call_name((enum call_kind)call));
    } else {
        report = report_new(REPORT_WAIT, "is in a handler that does not return, or that runs again "
                                         "and again");
    }
    if (site.file != NULL) {
        report_attribute(&report, self->context.run, &(struct call_origin){site, status->path});
    }
    send_wait(&report, call == CALL_GATHER ? WAIT_IN_COLLECTIVE : WAIT_IN_PROTOCOL, peer);
}

static struct rank_report report_wait_for(const struct rank_program *program, uint32_t index) {
    const struct operation *request = &program->operations[index];
    if (request->kind == OP_COLLECTIVE) {
        return report_new(REPORT_WAIT, "waits for %s", request_describe(program, index).text);
    }
    const bool sends = request->kind == OP_SEND;
    char peer[32] = "any rank";
    if (request->message.peer != CW_ANY_SOURCE) {
        g_snprintf(peer, sizeof peer, "rank %d", request->message.peer);
    }
    return report_new(REPORT_WAIT, "waits for its %s of %" PRIu64 " bytes %s %s",
                      sends ? "send" : "receive", request->span.size, sends ? "to" : "from", peer);
}

static void describe_requests(const struct requests *requests, const struct operation *wait) {
    const struct rank_process *self = requests->self;
    unsigned named = 0;
    for (uint32_t i = 0; i < wait->wait.count && named < REQUESTS_TO_NAME; i++) {
        const uint32_t index = self->program->awaited[wait->wait.first + i];
        if (requests_is_complete(requests, index)) {
            continue;
        }
        struct rank_report report = report_wait_for(self->program, index);
        const struct route route = self->context.routes[index];
        const struct phrase stage =
            route_describe(self->context.run, self->program->operations[index].kind, &route);
        g_strlcat(report.text, ": ", sizeof report.text);
        g_strlcat(report.text, stage.text, sizeof report.text);
        send_wait(&report, WAIT_IN_APPLICATION, self->program->operations[index].message.peer);
        named++;
    }
}

static const char *operation_phrase(const struct operation *operation) {
    switch (operation->kind) {
    case OP_STREAM_SYNCHRONIZE:
        return "is blocked in the application's stream synchronisation";
    case OP_FREE:
        return "is blocked in the application's free";
    case OP_BARRIER:
        return "waits in the application's barrier";
    case OP_ROUND_BEGIN:
    case OP_ROUND_END:
        return "waits for the other ranks to begin or end the timed rounds";
    default:
        return "is blocked in an operation of the application's";
    }
}

static void describe_application(const struct requests *requests) {
    const struct rank_process *self = requests->self;
    const uint32_t index = self->status.operation;
    const int peer = self->status.peer;
    if (self->status.setting_up) {
        struct rank_report report =
            report_new(REPORT_WAIT, "is setting up its device or its buffers");
        send_wait(&report, WAIT_IN_APPLICATION, -1);
    } else if (index == self->program->operation_count) {
        struct rank_report report =
            report_new(REPORT_WAIT, "has ended its application, and waits for %s",
                       peer >= 0 ? "the other ranks" : "its streams and handlers to go idle");
        send_wait(&report, peer >= 0 ? WAIT_FOR_OTHERS : WAIT_IN_APPLICATION, peer);
    } else if (self->program->operations[index].kind == OP_WAIT) {
        describe_requests(requests, &self->program->operations[index]);
    } else {
        struct rank_report report =
            report_new(REPORT_WAIT, "%s", operation_phrase(&self->program->operations[index]));
        send_wait(&report, WAIT_IN_APPLICATION, peer);
    }
}

static void describe_paused_lane(const struct rank_process *self) {
    const uint32_t paused = self->status.paused_lane;
    if (paused != 0) {
        const int peer = (int)((paused - 1) / CW_LANES);
        struct rank_report report =
            report_new(REPORT_WAIT, "has a message from rank %d in lane %u, which is paused", peer,
                       (paused - 1) % CW_LANES);
        send_wait(&report, WAIT_IN_APPLICATION, peer);
    }
}

static void pass_on_last_word(const struct rank_process *self) {
    const uint64_t record = self->memory->header->simulator.last_word;
    const struct rank_report *report = node_memory_record(self->memory, record);
    if (record != 0 && (report->rank < 0 || report->rank == self->context.rank)) {
        report_last(report);
    }
}

static void *beat(void *data) {
    const struct requests *requests = data;
    struct rank_process *self = requests->self;
    unsigned setup_beats = 0;
    while (!self->status.done || self->status.stopping) {
        if (self->status.stopping) {
            /* The launcher would do this, but it may have been killed. */
            leftovers_remove(getpid());
            self->adapter->abandon();
            termination_exit_on(SIGTERM);
        }
        pass_on_last_word(self);
        setup_beats = self->status.setting_up ? setup_beats + 1 : 0;
        if (setup_beats > 0 && setup_beats < SETUP_BEATS_MAX) {
            process_note_progress(self);
        }
        struct rank_report alive = report_new(REPORT_ALIVE, "%s", "");
        alive.count = self->status.progress + self->memory->header->simulator.moves;
        if (self->status.in_handler) {
            describe_handler(self);
        } else {
            describe_application(requests);
            describe_paused_lane(self);
        }
        kernels_report_waits();
        report_send(&alive);
        g_usleep(BEAT_US);
    }
    return NULL;
}

void monitor_start(const struct requests *requests) {
    g_thread_unref(g_thread_new("monitor", beat, (void *)requests));
}
