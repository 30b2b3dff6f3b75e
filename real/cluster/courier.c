#include "real/cluster/courier.h"

#include "harness/locations.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

enum { POLL_MS = 100, FAREWELL_SECONDS = 30, LONGEST_TICK_US = G_USEC_PER_SEC / 2 };

/* Other descriptors stay open, since one of them may be MPI's way to its launcher. */
static bool spawn_relay(struct courier *courier, const char *path, GError **error) {
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends) != 0) {
        return unavailable(error, "cannot make a socket for %s: %s", path, g_strerror(errno));
    }
    g_autoptr(GError) failure = NULL;
    const bool spawned = g_spawn_async_with_fds(
        NULL, (char *[]){(char *)path, NULL}, NULL,
        G_SPAWN_DO_NOT_REAP_CHILD | G_SPAWN_LEAVE_DESCRIPTORS_OPEN, NULL, NULL, &courier->relay,
        ends[1], STDERR_FILENO, STDERR_FILENO, &failure);
    close(ends[1]);
    if (!spawned) {
        close(ends[0]);
        return unavailable(error, "%s", failure->message);
    }
    courier->fd = ends[0];
    return true;
}

static void await_end(struct courier *courier) {
    struct patience patience = {.seconds_left = FAREWELL_SECONDS};
    struct parcel unread;
    while (!courier->is_cut && patience_lasts(&patience)) {
        courier_receive(courier, POLL_MS, &unread);
    }
    if (!courier->is_cut) {
        kill(courier->relay, SIGKILL);
    }
    waitpid(courier->relay, NULL, 0);
    close(courier->fd);
}

bool courier_open(struct courier *courier, struct parcel *welcome, GError **error) {
    g_autofree char *path = locations_module_path("mpi-relay");
    if (!g_file_test(path, G_FILE_TEST_EXISTS)) {
        return unavailable(error,
                           "a run under mpirun or srun needs MPI, and %s is missing; install "
                           "libopenmpi-dev or load the cluster's MPI, and build Causeway again, "
                           "with CAUSEWAY_MPI on",
                           path);
    }
    if (!spawn_relay(courier, path, error)) {
        return false;
    }
    while (!courier_receive(courier, -1, welcome)) {
        if (courier->is_cut) {
            await_end(courier);
            return unavailable(error,
                               "MPI did not start in %s; it must be the launcher's own MPI, and "
                               "srun may need --mpi=pmix",
                               path);
        }
    }
    return true;
}

void courier_send(struct courier *courier, int to, const struct parcel *parcel) {
    struct parcel addressed = *parcel;
    addressed.to = to;
    while (send(courier->fd, &addressed, sizeof addressed, MSG_NOSIGNAL) < 0 && errno == EINTR) {
    }
}

bool courier_receive(struct courier *courier, int timeout_ms, struct parcel *parcel) {
    struct pollfd input = {.fd = courier->fd, .events = POLLIN};
    if (courier->is_cut || poll(&input, 1, timeout_ms) != 1) {
        return false;
    }
    courier->is_cut = recv(courier->fd, parcel, sizeof *parcel, MSG_DONTWAIT) != sizeof *parcel;
    return !courier->is_cut;
}

void courier_finish(struct courier *courier) {
    courier_send(courier, LEADER, &(struct parcel){.kind = PARCEL_FINISH});
    await_end(courier);
}

void courier_abort(struct courier *courier, int status) {
    courier_send(courier, LEADER, &(struct parcel){.kind = PARCEL_ABORT, .number = status});
    await_end(courier);
}

bool patience_lasts(struct patience *patience) {
    const int64_t now_us = g_get_monotonic_time();
    if (patience->looked_at_us != 0) {
        patience->seconds_left -=
            (double)MIN(now_us - patience->looked_at_us, LONGEST_TICK_US) / G_USEC_PER_SEC;
    }
    patience->looked_at_us = now_us;
    return patience->seconds_left > 0;
}
