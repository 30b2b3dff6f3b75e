/* Collects what a reader finds, trims it to what matters, and numbers it. */
#include "harness/topology/internal.h"

static void part_free(void *data) {
    struct part *part = data;
    g_ptr_array_unref(part->children);
    g_free(part->name);
    g_free(part);
}

struct topology *topology_new(const char *name) {
    struct topology *topology = g_new0(struct topology, 1);
    topology->name = g_strdup(name);
    topology->assumptions = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_add(topology->assumptions, NULL);
    topology->parts = g_ptr_array_new_with_free_func(part_free);
    topology->gpus = g_ptr_array_new();
    topology->nics = g_ptr_array_new();
    topology->root = topology_add_part(topology, NULL, PART_MACHINE);
    return topology;
}

void topology_free(struct topology *topology) {
    if (topology == NULL) {
        return;
    }
    g_free(topology->name);
    g_free(topology->text);
    g_free(topology->description);
    g_free(topology->processor.vendor);
    g_free(topology->processor.name);
    g_ptr_array_unref(topology->assumptions);
    g_ptr_array_unref(topology->parts);
    g_ptr_array_unref(topology->gpus);
    g_ptr_array_unref(topology->nics);
    g_free(topology->pairs);
    g_free(topology);
}

struct part *topology_add_part(struct topology *topology, struct part *parent,
                               enum part_kind kind) {
    struct part *part = g_new(struct part, 1);
    *part = (struct part){
        .kind = kind, .number = -1, .os_id = -1, .parent = parent, .children = g_ptr_array_new()};
    g_ptr_array_add(topology->parts, part);
    if (parent != NULL) {
        g_ptr_array_add(parent->children, part);
    }
    return part;
}

void topology_assume(struct topology *topology, const char *format, ...) {
    enum { MAX_ASSUMPTIONS = 100 };
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *sentence = g_strdup_vprintf(format, arguments);
    va_end(arguments);

    int count = (int)topology->assumptions->len - 1;
    if (count < MAX_ASSUMPTIONS && !g_strv_contains(topology_assumptions(topology), sentence)) {
        g_ptr_array_insert(topology->assumptions, count, g_steal_pointer(&sentence));
    }
}

char *printable_name(const char *text) {
    char *name = g_utf8_make_valid(text, -1);
    for (char *at = name; *at != '\0'; at++) {
        if (g_ascii_iscntrl(*at)) {
            *at = ' ';
        }
    }
    return g_strstrip(name);
}

static bool has_nvidia_gpu(const struct topology *topology) {
    for (guint i = 0; i < topology->parts->len; i++) {
        const struct part *part = topology->parts->pdata[i];
        if (part->kind == PART_GPU && part->id.vendor == VENDOR_NVIDIA) {
            return true;
        }
    }
    return false;
}

/* Beside NVIDIA GPUs, another maker's graphics chip drives the screen, and CUDA skips it. */
static bool is_display_only(struct topology *topology, const struct part *gpu, bool has_nvidia) {
    enum { CLASS_VGA = 0x0300 };
    if (!has_nvidia || gpu->pci_class != CLASS_VGA || gpu->id.vendor == VENDOR_NVIDIA ||
        gpu->id.vendor == 0) {
        return false;
    }
    g_autofree char *bus_id = bus_id_text(gpu->bus_id);
    topology_assume(topology, "The graphics chip at %s only drives a display.", bus_id);
    return true;
}

/* AMD's and Intel's GPUs sit behind a switch on their own die. */
static bool is_part_of_a_gpu(const struct part *part) {
    if (part->kind != PART_SWITCH || part->children->len != 1) {
        return false;
    }
    const struct part *child = part->children->pdata[0];
    uint16_t maker = part->id.vendor == VENDOR_AMD ? VENDOR_ATI : part->id.vendor;
    return child->kind == PART_GPU && maker != 0 && maker == child->id.vendor;
}

/* Returns what stands in the part's place: itself, its GPU, or null. */
static struct part *trim(struct topology *topology, struct part *part, bool has_nvidia) {
    if (part->kind == PART_NIC) {
        return part;
    }
    if (part->kind == PART_GPU) {
        return is_display_only(topology, part, has_nvidia) ? NULL : part;
    }
    guint kept = 0;
    for (guint i = 0; i < part->children->len; i++) {
        struct part *child = trim(topology, part->children->pdata[i], has_nvidia);
        if (child != NULL) {
            child->parent = part;
            part->children->pdata[kept++] = child;
        }
    }
    g_ptr_array_set_size(part->children, (int)kept);

    if (is_part_of_a_gpu(part)) {
        struct part *gpu = part->children->pdata[0];
        gpu->root_port = part->root_port;
        gpu->link_gbs = part->link_gbs;
        return gpu;
    }
    return kept > 0 ? part : NULL;
}

static void collect(struct topology *topology, struct part *part, int *counts) {
    part->number = counts[part->kind]++;
    if (part->kind == PART_GPU) {
        g_ptr_array_add(topology->gpus, part);
    } else if (part->kind == PART_NIC) {
        g_ptr_array_add(topology->nics, part);
    }
    for (guint i = 0; i < part->children->len; i++) {
        collect(topology, part->children->pdata[i], counts);
    }
}

static int compare_bus_ids(const void *left, const void *right) {
    uint64_t first = (*(const struct part *const *)left)->bus_id;
    uint64_t second = (*(const struct part *const *)right)->bus_id;
    return (first > second) - (first < second);
}

static void number_by_bus_id(GPtrArray *devices) {
    g_ptr_array_sort(devices, compare_bus_ids);
    for (guint i = 0; i < devices->len; i++) {
        struct part *device = devices->pdata[i];
        device->number = (int)i;
        if (device->kind == PART_NIC && device->name == NULL) {
            device->name = g_strdup_printf("NIC%u", i);
        }
    }
}

bool topology_number_parts(struct topology *topology, GError **error) {
    int counts[PART_NIC + 1] = {0};
    trim(topology, topology->root, has_nvidia_gpu(topology));
    collect(topology, topology->root, counts);

    int gpus = counts[PART_GPU];
    int nics = counts[PART_NIC];
    if (gpus > TOPOLOGY_MAX_GPUS) {
        return bad_input(error, "%d GPUs are more than the limit of %d", gpus, TOPOLOGY_MAX_GPUS);
    }
    if (nics > TOPOLOGY_MAX_NICS) {
        return bad_input(error, "%d NICs are more than the limit of %d", nics, TOPOLOGY_MAX_NICS);
    }
    number_by_bus_id(topology->gpus);
    number_by_bus_id(topology->nics);
    for (int gpu = 1; gpu < gpus; gpu++) {
        if (topology_gpu_bus_id(topology, gpu) == topology_gpu_bus_id(topology, gpu - 1)) {
            g_autofree char *bus_id = bus_id_text(topology_gpu_bus_id(topology, gpu));
            return bad_input(error, "two GPUs have the bus id %s", bus_id);
        }
    }
    topology->pairs = g_new0(struct pair, (size_t)gpus * (size_t)(gpus + nics));
    return true;
}

void topology_link(struct topology *topology, const struct part *gpu, const struct part *other_gpu,
                   int links) {
    if (gpu == other_gpu || gpu->number < 0 || other_gpu->number < 0) {
        return;
    }
    /* A source may list a link at one end or at both. */
    struct pair *there = topology_pair(topology, gpu, other_gpu);
    there->direct_links = CLAMP(links, there->direct_links, MAX_LINKS_PER_PAIR);
    topology_pair(topology, other_gpu, gpu)->direct_links = there->direct_links;
}
