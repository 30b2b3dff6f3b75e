/* The links that bytes cross, from the topology's tree and the profile's figures. */
#include "harness/rules/domains.h"
#include "harness/topology/tree.h"
#include "model/timing/platform.h"

enum direction { UP, DOWN };

struct router {
    const struct topology *topology;
    const struct profile *profile;
    GArray *links;
    int node;
};

static void link_clear(void *link) {
    g_free(((struct link *)link)->name);
}

static void G_GNUC_PRINTF(3, 4)
    add_link(struct router *router, struct link link, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *name = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    link.name = g_strdup_printf("node%d.%s", router->node, name);
    g_array_append_val(router->links, link);
}

static struct link shared(const struct router *router, enum figure rate) {
    return (struct link){.gbs = router->profile->figures[rate]};
}

static struct link cap(const struct router *router, enum figure rate) {
    return (struct link){.gbs = router->profile->figures[rate], .is_cap = true};
}

static struct link starting(const struct router *router, struct link link, enum figure latency) {
    link.latency_us = profile_latency_on_gpu_us(router->profile, latency);
    return link;
}

/* The ports of one card are functions of one PCI device, and share its link. */
static int card_of(const struct part *nic) {
    for (guint i = 0; i < nic->parent->children->len; i++) {
        const struct part *other = nic->parent->children->pdata[i];
        if (other->kind == PART_NIC && other->bus_id >> 3 == nic->bus_id >> 3) {
            return other->number;
        }
    }
    return nic->number;
}

/* The link between a part and its parent. */
static void add_uplink(struct router *router, const struct part *part, enum direction direction) {
    const char *way = direction == UP ? "up" : "down";
    switch (part->kind) {
    case PART_GPU:
    case PART_SWITCH: {
        const char *kind = part->kind == PART_GPU ? "gpu" : "switch";
        add_link(router, shared(router, FIGURE_PCIE_GBS), "%s%d.pcie.%s", kind, part->number, way);
        add_link(router, shared(router, FIGURE_PCIE_BOTH_WAYS_GBS), "%s%d.pcie", kind,
                 part->number);
        break;
    }
    case PART_NIC:
        add_link(router, shared(router, FIGURE_PCIE_GBS), "nic%d.pcie.%s", card_of(part), way);
        break;
    case PART_SOCKET:
        add_link(router, shared(router, FIGURE_SOCKET_LINK_GBS), "socket%d.%s", part->number,
                 direction == UP ? "out" : "in");
        break;
    default:
        break;
    }
}

static void add_descent(struct router *router, const struct part *top, const struct part *part) {
    if (part != top) {
        add_descent(router, top, part->parent);
        add_uplink(router, part, DOWN);
    }
}

static void add_tree_path(struct router *router, const struct part *from, const struct part *to) {
    const struct part *top = part_common_ancestor(from, to);
    for (; from != top; from = from->parent) {
        add_uplink(router, from, UP);
    }
    add_descent(router, top, to);
}

static void add_memory(struct router *router, const struct part *numa) {
    add_link(router, shared(router, FIGURE_MEMORY_GBS), "numa%d.memory", numa->number);
}

static void add_nvswitch(struct router *router, const struct part *from, const struct part *to,
                         int to_node) {
    const double gbs = router->profile->figures[FIGURE_NVLINK_GBS];
    add_link(router,
             starting(router, (struct link){.gbs = gbs * from->switch_links}, FIGURE_NVLINK_US),
             "gpu%d.nvswitch.up", from->number);
    router->node = to_node;
    add_link(router, (struct link){.gbs = gbs * to->switch_links}, "gpu%d.nvswitch.down",
             to->number);
}

static bool add_nvlink(struct router *router, const struct part *from, const struct part *to) {
    int direct = topology_direct_links(router->topology, from->number, to->number);
    double gbs = router->profile->figures[FIGURE_NVLINK_GBS];
    if (direct > 0) {
        add_link(router, starting(router, (struct link){.gbs = gbs * direct}, FIGURE_NVLINK_US),
                 "gpu%d.nvlink.gpu%d", from->number, to->number);
        return true;
    }
    if (from->switch_links == 0 || to->switch_links == 0) {
        return false;
    }
    add_nvswitch(router, from, to, router->node);
    return true;
}

static void route_between_gpus(struct router *router, const struct part *from,
                               const struct part *to) {
    if (from == to) {
        add_link(router, starting(router, shared(router, FIGURE_D2D_GBS), FIGURE_D2D_US),
                 "gpu%d.engine.local", from->number);
        return;
    }
    if (add_nvlink(router, from, to)) {
        return;
    }
    enum part_kind top = part_common_ancestor(from, to)->kind;
    if (top == PART_SWITCH) {
        add_link(router, starting(router, cap(router, FIGURE_PCIE_GBS), FIGURE_SWITCH_PEER_US),
                 "peer.switch");
    } else if (top == PART_MACHINE) {
        add_link(router,
                 starting(router, cap(router, FIGURE_SOCKET_PEER_GBS), FIGURE_SOCKET_PEER_US),
                 "peer.sockets");
    } else {
        add_link(router,
                 starting(router, cap(router, FIGURE_BRIDGE_PEER_GBS), FIGURE_BRIDGE_PEER_US),
                 "peer.bridge");
    }
    add_tree_path(router, from, to);
}

static void route_host_and_gpu(struct router *router, struct terminal host, struct terminal device,
                               bool to_device) {
    const struct part *gpu = topology_gpu(router->topology, device.place.gpu);
    const struct part *numa =
        part_ancestor(topology_gpu(router->topology, host.place.gpu), PART_NUMA);
    const char *way = to_device ? "in" : "out";
    if (device.kind == TERMINAL_KERNEL) {
        add_link(router, starting(router, shared(router, FIGURE_KERNEL_HOST_GBS), FIGURE_KERNEL_US),
                 "gpu%d.kernel.%s", gpu->number, way);
    } else {
        struct link engine = shared(router, to_device ? FIGURE_H2D_GBS : FIGURE_D2H_GBS);
        add_link(router, starting(router, engine, to_device ? FIGURE_H2D_US : FIGURE_D2H_US),
                 "gpu%d.engine.%s", gpu->number, way);
    }
    if (host.kind == TERMINAL_PAGEABLE) {
        add_link(router, cap(router, to_device ? FIGURE_PAGEABLE_H2D_GBS : FIGURE_PAGEABLE_D2H_GBS),
                 "pageable.%s", way);
    }
    add_memory(router, numa);
    add_tree_path(router, to_device ? numa : gpu, to_device ? gpu : numa);
}

static void route_cpu_copy(struct router *router, const struct part *from, const struct part *to) {
    add_link(router, cap(router, FIGURE_CPU_COPY_GBS), "core");
    add_memory(router, from);
    add_tree_path(router, from, to);
    add_memory(router, to);
}

/* One end's half of a transfer through the network: between the memory and the wire. */
static void route_nic_half(struct router *router, struct terminal end, bool sending) {
    const struct topology *topology = router->topology;
    const struct part *nic =
        topology_nic(topology, topology_rail(topology, end.place.gpu, end.rail));
    const struct part *memory = topology_gpu(topology, end.place.gpu);
    router->node = end.place.node;
    if (end.kind == TERMINAL_NIC_HOST) {
        memory = part_ancestor(memory, PART_NUMA);
        add_memory(router, memory);
    } else if (part_common_ancestor(memory, nic)->kind == PART_MACHINE) {
        add_link(router, cap(router, FIGURE_NIC_SOCKET_GPU_GBS), "gpudirect.sockets");
    } else if (sending) {
        add_link(router, cap(router, FIGURE_NIC_READ_GPU_GBS), "gpudirect.read");
    }
    add_tree_path(router, sending ? memory : nic, sending ? nic : memory);
    struct link wire = {
        .gbs = nic->wire_gbs > 0 ? nic->wire_gbs : router->profile->figures[FIGURE_NIC_GBS],
        .latency_us = router->profile->figures[FIGURE_NIC_US] / 2,
    };
    add_link(router, wire, "nic%d.wire.%s", nic->number, sending ? "out" : "in");
}

static bool is_for_nic(struct terminal terminal) {
    return terminal.kind == TERMINAL_NIC_DEVICE || terminal.kind == TERMINAL_NIC_HOST;
}

static bool is_host_and_gpu(struct terminal host, struct terminal device) {
    if (device.kind == TERMINAL_KERNEL) {
        return host.kind == TERMINAL_HOST;
    }
    return device.kind == TERMINAL_DEVICE &&
           (host.kind == TERMINAL_HOST || host.kind == TERMINAL_PAGEABLE);
}

static void route_within_node(struct router *router, struct terminal from, struct terminal to) {
    const struct part *from_gpu = topology_gpu(router->topology, from.place.gpu);
    const struct part *to_gpu = topology_gpu(router->topology, to.place.gpu);
    if (from.kind == TERMINAL_DEVICE && to.kind == TERMINAL_DEVICE) {
        route_between_gpus(router, from_gpu, to_gpu);
    } else if (from.kind == TERMINAL_HOST && to.kind == TERMINAL_HOST) {
        route_cpu_copy(router, part_ancestor(from_gpu, PART_NUMA),
                       part_ancestor(to_gpu, PART_NUMA));
    } else if (is_host_and_gpu(from, to)) {
        route_host_and_gpu(router, from, to, true);
    } else if (is_host_and_gpu(to, from)) {
        route_host_and_gpu(router, to, from, false);
    }
}

GArray *platform_route(const struct platform *platform, struct terminal from, struct terminal to) {
    struct router router = {platform->topology, platform->profile,
                            g_array_new(FALSE, FALSE, sizeof(struct link)), from.place.node};
    g_array_set_clear_func(router.links, link_clear);
    if (is_for_nic(from) && is_for_nic(to) && from.rail == to.rail &&
        topology_nic_count(platform->topology) > 0) {
        route_nic_half(&router, from, true);
        route_nic_half(&router, to, false);
    } else if (from.place.node == to.place.node) {
        route_within_node(&router, from, to);
    } else if (from.kind == TERMINAL_DEVICE && to.kind == TERMINAL_DEVICE &&
               rule_domain_of(platform->domain_nodes, from.place.node) ==
                   rule_domain_of(platform->domain_nodes, to.place.node)) {
        add_nvswitch(&router, topology_gpu(platform->topology, from.place.gpu),
                     topology_gpu(platform->topology, to.place.gpu), to.place.node);
    }
    return router.links;
}

double route_latency_us(const GArray *route) {
    double latency_us = 0;
    for (guint i = 0; i < route->len; i++) {
        latency_us += g_array_index(route, struct link, i).latency_us;
    }
    return latency_us;
}
