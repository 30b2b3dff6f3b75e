#include "model/timing/simulation.h"

#include "harness/locations.h"

#include <dlfcn.h>
#include <errno.h>
#include <signal.h>
#include <stdalign.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

/* In memory that the child shares. */
struct reply {
    bool finished;
    int error_code; /* 0 for success */
    char message[2048];
    alignas(max_align_t) char answer[];
};

struct job {
    const struct clock *clock;
    simulation_body body;
    const void *input;
    struct reply *reply;
};

const struct clock *simulation_load_clock(GError **error) {
    g_autofree char *path = locations_module_path("simgrid-clock.so");
    if (!g_file_test(path, G_FILE_TEST_EXISTS)) {
        unavailable(error,
                    "timing needs SimGrid, and %s is missing; install libsimgrid-dev and "
                    "build Causeway again",
                    path);
        return NULL;
    }
    void *module = dlopen(path, RTLD_LAZY | RTLD_LOCAL);
    if (module == NULL) {
        unavailable(error, "timing needs SimGrid, which cannot be loaded: %s", dlerror());
        return NULL;
    }
    const struct clock *clock = dlsym(module, "causeway_clock");
    if (clock == NULL || clock->version != CLOCK_VERSION) {
        unavailable(error, "%s is from another version of Causeway", path);
        return NULL;
    }
    return clock;
}

static void run_body(void *user) {
    const struct job *job = user;
    GError *error = NULL;
    signal(SIGINT, SIG_DFL); /* SimGrid's handler would list its actors */
    if (!job->body(job->clock, job->input, job->reply->answer, &error)) {
        job->reply->error_code = error->code;
        g_strlcpy(job->reply->message, error->message, sizeof job->reply->message);
    }
    job->reply->finished = true;
    _exit(0);
}

static _Noreturn void run_child(const char *platform_xml, struct job *job) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);

    /* SimGrid reads platforms only from files. */
    int file = memfd_create("platform.xml", 0);
    size_t size = strlen(platform_xml);
    if (file >= 0 && write(file, platform_xml, size) == (ssize_t)size) {
        g_autofree char *path = g_strdup_printf("/proc/self/fd/%d", file);
        job->clock->run(path, run_body, job);
    }
    _exit(1);
}

static bool read_reply(const struct reply *reply, int status, GError **error) {
    if (!reply->finished) {
        g_set_error(error, causeway_error_quark(), EXIT_INCOMPLETE,
                    "the simulation ended early: %s",
                    WIFSIGNALED(status) ? g_strsignal(WTERMSIG(status)) : "it exited");
        return false;
    }
    if (reply->error_code != 0) {
        g_set_error_literal(error, causeway_error_quark(), reply->error_code, reply->message);
        return false;
    }
    return true;
}

bool simulation_run(const char *platform_xml, simulation_body body, const void *input, void *answer,
                    size_t answer_size, GError **error) {
    const struct clock *clock = simulation_load_clock(error);
    if (clock == NULL) {
        return false;
    }
    size_t size = sizeof(struct reply) + answer_size;
    struct reply *reply =
        mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (reply == MAP_FAILED) {
        return unavailable(error, "cannot start the simulation: %s", g_strerror(errno));
    }
    pid_t child = fork();
    if (child == 0) {
        run_child(platform_xml, &(struct job){clock, body, input, reply});
    }
    int status = 0;
    bool ok = child > 0 || unavailable(error, "cannot start the simulation: %s", g_strerror(errno));
    if (ok) {
        TEMP_FAILURE_RETRY(waitpid(child, &status, 0));
        ok = read_reply(reply, status, error);
        memcpy(answer, reply->answer, answer_size);
    }
    munmap(reply, size);
    return ok;
}
