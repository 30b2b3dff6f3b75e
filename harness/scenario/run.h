/* One fully resolved thing to check, time or run. Back ends read it and never change it. */
#ifndef HARNESS_SCENARIO_RUN_H
#define HARNESS_SCENARIO_RUN_H

#include "harness/loader/module.h"
#include "harness/parameters/values.h"
#include "harness/rules/devices.h"
#include "harness/rules/faults.h"
#include "harness/rules/settings.h"
#include "harness/topology/topology.h"
#include "harness/workloads/program.h"

#include <causeway/protocol/descriptor.h>

struct run {
    char *name;
    const cw_protocol *protocol;
    const struct module *protocol_module; /* null for one that is built in */
    struct values *parameters;
    const struct topology *topology;
    int rank_count;
    struct rank_place *places;
    int node_count;
    struct node_settings *nodes;
    int domain_nodes; /* how many nodes each NVLink domain has room for */
    uint32_t faults;
    unsigned fault_calls; /* bits of enum fault_call */
    enum address_layout addresses;
    uint32_t stale_reads;
    enum nic_delivery nic_delivery;
    uint64_t size;
    struct program *program;

    /* What the fields above were made from. */
    char *protocol_source; /* a shipped name or a file, as are the next two */
    char *workload_source;
    char *topology_source;
    const cw_workload *workload;
    const struct module *workload_module;
    struct values *arguments;    /* the workload's */
    struct values **node_values; /* the machine settings of each node */
};

/* For a run that scenario_resolve made. */
void run_free(struct run *run);

/* The lowest rank on the same GPU. */
int run_first_on_gpu(const struct run *run, int rank);

/* Whether IPC works between two GPUs of a node, after its `peer_access` setting. */
bool run_gpus_are_peers(const struct run *run, int node, int gpu, int other_gpu);

/* Whether two ranks are on one node, or on nodes of one NVLink domain. */
bool run_share_domain(const struct run *run, int rank, int other_rank);

/* Whether one GPU can reach the other's memory, on one node or across a domain. */
struct peer_facts run_peer_facts(const struct run *run, struct rank_place here,
                                 struct rank_place there);

/* As topology_path_class, on any nodes: "NET" where only the network joins the two. */
const char *run_path_class(const struct run *run, int rank, int other_rank);

#endif
