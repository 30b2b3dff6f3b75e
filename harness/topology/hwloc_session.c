#include "harness/topology/hwloc_session.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/lsan_interface.h>
#endif

enum { TRIAL_SECONDS = 10, MAX_OS_INDEX = 1000000 };

/* The rest (page types, CPU kinds, memory attributes, support flags) differs between versions. */
static bool is_needed(const struct xml_element *element) {
    if (xml_is(element, "info")) {
        return xml_is(element->parent, "object");
    }
    if (g_str_has_prefix(element->name, "distances2")) {
        const char *name = xml_attribute(element, "name");
        return g_strcmp0(name, "NVLinkBandwidth") == 0 || g_strcmp0(name, "XGMIBandwidth") == 0;
    }
    return xml_is(element, "object") || xml_is(element, "indexes") || xml_is(element, "u64values");
}

/* libhwloc's own parser knows only some escapes, and stops at an attribute with another. */
static void write_escaped(GString *out, const char *text) {
    for (; *text != '\0'; text++) {
        g_string_append_c(out, strchr("<>&\"", *text) != NULL ? ' ' : *text);
    }
}

static void write_attributes(GString *out, const struct xml_element *element) {
    for (char **attribute = element->attributes; *attribute != NULL; attribute += 2) {
        const char *name = attribute[0];
        const char *value = attribute[1];
        if (strcmp(name, "id") == 0 && g_str_has_prefix(value, "obj") &&
            xml_attribute(element, "gp_index") == NULL) {
            name = "gp_index";
            value += strlen("obj");
        } else if (strcmp(name, "id") == 0 || strcmp(name, "length") == 0) {
            continue;
        } else if (strcmp(name, "osdev_type") == 0) {
            value = "0"; /* its meaning changed in version 3, so we go by names */
        } else if (strcmp(name, "kind") == 0 && !xml_is(element, "object")) {
            value = "9"; /* so did these bits: a bandwidth, from the system */
        } else if (strcmp(name, "version") == 0 && g_str_has_prefix(value, "3.")) {
            value = "2.0";
        }
        g_string_append_printf(out, " %s=\"", name);
        write_escaped(out, value);
        g_string_append_c(out, '"');
    }
}

/* Plain XML with no comments, as libhwloc reads it without its libxml plugin. */
static void write_element(GString *out, const struct xml_element *element) {
    g_string_append_printf(out, "<%s", element->name);
    write_attributes(out, element);
    if (element->text != NULL && (xml_is(element, "indexes") || xml_is(element, "u64values"))) {
        g_string_append_printf(out, " length=\"%zu\">", element->text->len);
        write_escaped(out, element->text->str);
    } else {
        g_string_append_c(out, '>');
    }
    for (guint i = 0; i < element->children->len; i++) {
        if (is_needed(element->children->pdata[i])) {
            write_element(out, element->children->pdata[i]);
        }
    }
    g_string_append_printf(out, "</%s>\n", element->name);
}

static bool load_everything(hwloc_topology_t machine) {
    return hwloc_topology_set_flags(machine, HWLOC_TOPOLOGY_FLAG_INCLUDE_DISALLOWED) == 0 &&
           hwloc_topology_set_io_types_filter(machine, HWLOC_TYPE_FILTER_KEEP_ALL) == 0 &&
           hwloc_topology_load(machine) == 0;
}

/* Returns the value before, which the caller frees. Null stands for no value. */
static char *swap_variable(const char *name, const char *value) {
    char *before = g_strdup(g_getenv(name));
    if (value != NULL) {
        g_setenv(name, value, TRUE);
    } else {
        g_unsetenv(name);
    }
    return before;
}

/* The plugins only discover hardware, and loading them takes longer than the rest of a check. */
static hwloc_topology_t load_buffer(const GString *xml) {
    g_autofree char *plugins = swap_variable("HWLOC_PLUGINS_PATH", "");
    g_autofree char *hidden = swap_variable("HWLOC_HIDE_ERRORS", "2");
    hwloc_topology_t machine = NULL;
    if (hwloc_topology_init(&machine) == 0 &&
        (hwloc_topology_set_xmlbuffer(machine, xml->str, (int)xml->len + 1) != 0 ||
         !load_everything(machine))) {
        g_clear_pointer(&machine, hwloc_topology_destroy);
    }
    g_free(swap_variable("HWLOC_PLUGINS_PATH", plugins));
    g_free(swap_variable("HWLOC_HIDE_ERRORS", hidden));
    return machine;
}

static _Noreturn void run_trial(const GString *xml, int success_pipe) {
    static const int fatal[] = {SIGSEGV, SIGBUS, SIGABRT, SIGFPE, SIGALRM};
    for (size_t i = 0; i < G_N_ELEMENTS(fatal); i++) {
        signal(fatal[i], SIG_DFL);
    }
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    dup2(open("/dev/null", O_WRONLY | O_CLOEXEC), STDERR_FILENO);
    alarm(TRIAL_SECONDS);

    hwloc_topology_t machine = load_buffer(xml);
    if (machine == NULL) {
        _exit(1);
    }
    hwloc_topology_destroy(machine);
    _exit(write(success_pipe, "", 1) == 1 ? 0 : 1);
}

/* libhwloc asserts or crashes on some damaged files, so a child process tries first. */
static bool survives_trial(const GString *xml) {
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0) {
        return false;
    }
    pid_t child = fork();
    if (child == 0) {
        run_trial(xml, ends[1]);
    }
    close(ends[1]);
    char success = 0;
    bool survived = TEMP_FAILURE_RETRY(read(ends[0], &success, 1)) == 1;
    close(ends[0]);
    if (child > 0) {
        TEMP_FAILURE_RETRY(waitpid(child, NULL, 0));
    }
    return survived;
}

/* libhwloc makes bitmaps as long as the highest of these numbers. */
static bool check_indexes(const struct xml_element *element, GError **error) {
    const char *type = xml_attribute(element, "type");
    const char *index = xml_attribute(element, "os_index");
    if (index != NULL && (g_strcmp0(type, "PU") == 0 || g_strcmp0(type, "NUMANode") == 0) &&
        g_ascii_strtoull(index, NULL, 10) > MAX_OS_INDEX) {
        return bad_input(error, "line %d: os_index is above the limit of %d", element->line,
                         MAX_OS_INDEX);
    }
    for (guint i = 0; i < element->children->len; i++) {
        if (!check_indexes(element->children->pdata[i], error)) {
            return false;
        }
    }
    return true;
}

hwloc_topology_t session_load(const struct xml_element *root, bool trusted, GError **error) {
    if (!check_indexes(root, error)) {
        return NULL;
    }
    g_autoptr(GString) xml = g_string_new(NULL);
    write_element(xml, root);
    hwloc_topology_t machine = trusted || survives_trial(xml) ? load_buffer(xml) : NULL;
    if (machine == NULL) {
        bad_input(error, "libhwloc cannot load this XML; `HWLOC_XML_VERBOSE=1 lstopo -i FILE` "
                         "says why");
    }
    return machine;
}

/* These two start the CUDA driver, after which no rank could be forked from this process. */
static bool load_without_cuda(hwloc_topology_t machine) {
    hwloc_topology_set_components(machine, HWLOC_TOPOLOGY_COMPONENTS_FLAG_BLACKLIST, "cuda");
    hwloc_topology_set_components(machine, HWLOC_TOPOLOGY_COMPONENTS_FLAG_BLACKLIST, "opencl");
    return load_everything(machine);
}

/* The PCI plugin leaks a little, and is unloaded before a suppression could name it. */
static bool discover(hwloc_topology_t *machine) {
#ifdef __SANITIZE_ADDRESS__
    __lsan_disable();
#endif
    bool ok = hwloc_topology_init(machine) == 0 && load_without_cuda(*machine);
#ifdef __SANITIZE_ADDRESS__
    __lsan_enable();
#endif
    return ok;
}

char *session_describe_here(GError **error) {
    hwloc_topology_t machine = NULL;
    char *buffer = NULL;
    int length = 0;
    char *text = NULL;
    if (discover(&machine) && hwloc_topology_export_xmlbuffer(machine, &buffer, &length, 0) == 0) {
        text = g_utf8_make_valid(buffer, -1);
        hwloc_free_xmlbuffer(machine, buffer);
    } else {
        unavailable(error, "libhwloc cannot examine this machine: %s", g_strerror(errno));
    }
    if (machine != NULL) {
        hwloc_topology_destroy(machine);
    }
    return text;
}
