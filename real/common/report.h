/* What a rank tells whoever watches the run. A report is plain data and is written in one piece,
 * so any thread or signal handler may send one, and any transport may carry it. */
#ifndef REAL_COMMON_REPORT_H
#define REAL_COMMON_REPORT_H

#include "harness/driver/context.h"

enum report_type {
    REPORT_ALIVE,       /* count: the rank's progress so far. Ends a list of its waits */
    REPORT_WAIT,        /* actor, peer, path, where, text; count: the wait's enum wait_interest */
    REPORT_NOTE,        /* text: belongs to the rank's next finding */
    REPORT_FINDING,     /* kind, peer, code, path, where, text. Ends the run */
    REPORT_SUSPICION,   /* a finding after which the run goes on, to show its effect on the bytes */
    REPORT_UNAVAILABLE, /* text; code: EXIT_BAD_INPUT if the protocol is at fault */
    REPORT_WARNING,     /* text */
    REPORT_DEVICE,      /* text: what the rank runs on */
    REPORT_PORT,        /* text: the rank's way to the network; see real/network/directory.h */
    REPORT_PATH,        /* text: it moved bytes */
    REPORT_MARK,        /* text; count: 0 when first reached, and the total at the end */
    REPORT_LOG,         /* text */
    REPORT_UNFORCED,    /* text: which step of the schedule cannot be forced, and why */
    REPORT_TIMING,      /* seconds, count: bytes, legs */
    REPORT_FAULT,       /* one was injected */
    REPORT_REQUEST_ERROR, /* code, path, where; count, peer, legs: its struct finished_request */
    REPORT_DONE,
};

/* A hang is located at the most telling wait. */
enum wait_interest {
    WAIT_FOR_OTHERS,
    WAIT_IN_APPLICATION,
    WAIT_IN_COLLECTIVE,
    WAIT_IN_PROTOCOL,
    WAIT_IN_KERNEL,
    WAIT_IN_ENDLESS_LOOP,
};

struct rank_report {
    enum report_type type;
    enum finding_kind kind;
    int32_t rank;
    int32_t peer;
    int32_t code;
    uint64_t count;
    uint64_t legs;
    double seconds;
    char actor[32];
    char path[64];
    char where[256];
    char text[1024];
};

/* Sets where this process's reports go. */
void report_connect(int fd, int rank);

struct rank_report report_new(enum report_type type, const char *format, ...) G_GNUC_PRINTF(2, 3);
void report_locate(struct rank_report *report, const struct site *site);

/* Where the protocol made a call, for a finding that comes after it has returned. */
struct call_origin {
    struct site site;
    int path;
};

void report_attribute(struct rank_report *report, const struct run *run,
                      const struct call_origin *origin);

void report_send(const struct rank_report *report);

/* Makes and sends a report that is only text. */
void report_text(enum report_type type, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Sends a report that ends the rank's part, and waits to be stopped: other ranks may still be using
 * this one's memory. */
_Noreturn void report_last(const struct rank_report *report);

/* The same with a REPORT_UNAVAILABLE: the rank cannot go on here, and has no finding. */
_Noreturn void report_unavailable(const char *format, ...) G_GNUC_PRINTF(1, 2);

#endif
