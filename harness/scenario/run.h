/* One fully resolved thing to check, time or run. Back ends read it and never change it. */
#ifndef HARNESS_SCENARIO_RUN_H
#define HARNESS_SCENARIO_RUN_H

#include "harness/loader/module.h"
#include "harness/scenario/values.h"
#include "harness/topology/topology.h"
#include "harness/workloads/program.h"

#include <causeway/protocol/descriptor.h>

enum fault_call { FAULT_REGISTER = 1, FAULT_OPEN = 2, FAULT_ALLOCATE = 4 };
enum peer_access { PEER_ACCESS_AUTO, PEER_ACCESS_ALL, PEER_ACCESS_NONE };

struct node_settings {
    uint64_t shm_size;
    uint64_t device_memory; /* of each GPU */
    uint64_t pinned_memory;
    uint64_t bar1_size; /* of each GPU */
    uint32_t hw_queues; /* per rank; 0 gives every stream its own */
    enum peer_access peer_access;
    bool nic_interop;      /* the NIC may use host memory that CUDA pinned */
    bool gpudirect_rdma;   /* device memory can be registered */
    bool nic_write_order;  /* the GPU sees NIC writes without a flush */
    bool old_ipc_driver;   /* overlapping IPC mappings are refused with 208 */
    bool isolate_devices;  /* each rank sees only its own GPU, as device 0 */
    bool drop_peer_writes; /* peer access is reported, but writes to a peer vanish */
};

struct rank_place {
    int node;
    int gpu;
};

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
    uint32_t faults;
    unsigned fault_calls; /* bits of enum fault_call */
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

/* Whether IPC works between two GPUs of a node, after its `peer_access` setting. */
bool run_gpus_are_peers(const struct run *run, int node, int gpu, int other_gpu);

#endif
