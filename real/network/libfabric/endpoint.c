/* A port as one reliable datagram endpoint, with one completion queue. It lasts as long as the
 * rank's process. */
#include "real/common/pages.h"
#include "real/network/libfabric/offer.h"

#include <rdma/fi_cm.h>
#include <rdma/fi_domain.h>
#include <rdma/fi_endpoint.h>
#include <rdma/fi_errno.h>
#include <rdma/fi_rma.h>

enum { COMPLETIONS_PER_READ = 32 };

G_STATIC_ASSERT(sizeof(struct fi_context2) <= offsetof(struct port_operation, verb));

struct port {
    struct fi_info *info;
    struct fid_fabric *fabric;
    struct fid_domain *domain;
    struct fid_av *peers;
    struct fid_cq *completions;
    struct fid_ep *endpoint;
    int wait_fd;
    uint64_t last_key;
};

static bool succeeds(ssize_t status, const char *call, char *problem) {
    if (status != 0) {
        g_snprintf(problem, PORT_TEXT_BYTES, "%s: %s", call, fi_strerror((int)-status));
    }
    return status == 0;
}

#define TRY(function, ...) succeeds(function(__VA_ARGS__), #function, problem)

static bool has_mr_mode(const struct port *port, int mode) {
    return (port->info->domain_attr->mr_mode & mode) != 0;
}

/* Not every provider has a descriptor to sleep on. */
static bool open_completions(struct port *port, char *problem) {
    struct fi_cq_attr attributes = {.format = FI_CQ_FORMAT_MSG, .wait_obj = FI_WAIT_FD};
    if (fi_cq_open(port->domain, &attributes, &port->completions, NULL) == 0) {
        if (fi_control(&port->completions->fid, FI_GETWAIT, &port->wait_fd) == 0) {
            return true;
        }
        fi_close(&port->completions->fid);
    }
    port->wait_fd = -1;
    attributes.wait_obj = FI_WAIT_NONE;
    return TRY(fi_cq_open, port->domain, &attributes, &port->completions, NULL);
}

static bool open_endpoint(struct port *port, struct port_address *address, char *problem) {
    struct fi_av_attr peer_attributes = {.type = port->info->domain_attr->av_type};
    size_t address_size = sizeof address->bytes;
    return TRY(fi_fabric, port->info->fabric_attr, &port->fabric, NULL) &&
           TRY(fi_domain, port->fabric, port->info, &port->domain, NULL) &&
           TRY(fi_av_open, port->domain, &peer_attributes, &port->peers, NULL) &&
           open_completions(port, problem) &&
           TRY(fi_endpoint, port->domain, port->info, &port->endpoint, NULL) &&
           TRY(fi_ep_bind, port->endpoint, &port->peers->fid, 0) &&
           TRY(fi_ep_bind, port->endpoint, &port->completions->fid, FI_TRANSMIT | FI_RECV) &&
           TRY(fi_enable, port->endpoint) &&
           TRY(fi_getname, &port->endpoint->fid, address->bytes, &address_size);
}

static struct port *open_port(enum port_reach reach, struct port_facts *facts, char *problem) {
    struct port port = {.info = offer_choose(reach, problem)};
    if (port.info == NULL || !open_endpoint(&port, &facts->address, problem)) {
        return NULL;
    }
    g_snprintf(facts->name, sizeof facts->name, "%s on %s", port.info->fabric_attr->prov_name,
               port.info->domain_attr->name);
    facts->reaches_devices = (port.info->caps & FI_HMEM) != 0;
    facts->largest_transfer = port.info->ep_attr->max_msg_size;
    return g_memdup2(&port, sizeof port);
}

static bool add_peer(struct port *port, const struct port_address *address, uint64_t *peer,
                     char *problem) {
    const int inserted = fi_av_insert(port->peers, address->bytes, 1, peer, 0, NULL);
    return inserted == 1 || succeeds(inserted < 0 ? inserted : -FI_EINVAL, "fi_av_insert", problem);
}

static bool region_open(struct port *port, uint64_t address, uint64_t size, int cuda_device,
                        struct port_region *region, char *problem) {
    const struct iovec range = {pages_pointer(address), size};
    struct fi_mr_attr attributes = {
        .mr_iov = &range,
        .iov_count = 1,
        .access = FI_SEND | FI_RECV | FI_READ | FI_WRITE | FI_REMOTE_READ | FI_REMOTE_WRITE,
        .requested_key = ++port->last_key, /* ignored under FI_MR_PROV_KEY */
    };
    if (cuda_device != PORT_HOST_MEMORY) {
        attributes.iface = FI_HMEM_CUDA;
        attributes.device.cuda = cuda_device;
    }
    struct fid_mr *handle = NULL;
    if (!TRY(fi_mr_regattr, port->domain, &attributes, 0, &handle)) {
        return false;
    }
    if (has_mr_mode(port, FI_MR_ENDPOINT) &&
        !(TRY(fi_mr_bind, handle, &port->endpoint->fid, 0) && TRY(fi_mr_enable, handle))) {
        fi_close(&handle->fid);
        return false;
    }
    *region = (struct port_region){handle, fi_mr_key(handle)};
    return true;
}

static void region_close(struct port_region *region) {
    fi_close(&((struct fid_mr *)region->handle)->fid);
}

/* The descriptor is always given, which satisfies FI_MR_LOCAL and FI_MR_HMEM. */
static ssize_t start(struct port *port, struct port_operation *operation) {
    const struct iovec local = {pages_pointer(operation->local), operation->size};
    void *descriptor = fi_mr_desc(operation->local_region->handle);
    if (operation->verb == PORT_RECEIVE) {
        return fi_recv(port->endpoint, local.iov_base, local.iov_len, descriptor, FI_ADDR_UNSPEC,
                       operation);
    }
    if (operation->verb == PORT_SEND) {
        const struct fi_msg message = {&local, &descriptor, 1, operation->peer, operation, 0};
        return fi_sendmsg(port->endpoint, &message, FI_COMPLETION | FI_INJECT_COMPLETE);
    }
    const uint64_t origin = has_mr_mode(port, FI_MR_VIRT_ADDR) ? 0 : operation->remote_base;
    const struct fi_rma_iov remote = {operation->remote - origin, operation->size,
                                      operation->remote_key};
    const struct fi_msg_rma transfer = {.msg_iov = &local,
                                        .desc = &descriptor,
                                        .iov_count = 1,
                                        .addr = operation->peer,
                                        .rma_iov = &remote,
                                        .rma_iov_count = 1,
                                        .context = operation};
    /* A read always completes on delivery. */
    return operation->verb == PORT_PUT
               ? fi_writemsg(port->endpoint, &transfer, FI_COMPLETION | FI_DELIVERY_COMPLETE)
               : fi_readmsg(port->endpoint, &transfer, FI_COMPLETION);
}

static void post(struct port *port, struct port_operation *operation, char *problem) {
    const ssize_t status = start(port, operation);
    if (status != -FI_EAGAIN) {
        operation->state = succeeds(status, "posting it", problem) ? PORT_POSTED : PORT_FAILED;
    }
}

static bool take_failure(struct port *port, char *problem) {
    struct fi_cq_err_entry failure = {0};
    if (fi_cq_readerr(port->completions, &failure, 0) != 1 || failure.op_context == NULL) {
        return false;
    }
    ((struct port_operation *)failure.op_context)->state = PORT_FAILED;
    g_strlcpy(problem, fi_strerror(failure.err), PORT_TEXT_BYTES);
    return true;
}

static bool progress(struct port *port, char *problem) {
    struct fi_cq_msg_entry entries[COMPLETIONS_PER_READ];
    const ssize_t count = fi_cq_read(port->completions, entries, COMPLETIONS_PER_READ);
    if (count == -FI_EAVAIL) {
        return take_failure(port, problem);
    }
    for (ssize_t i = 0; i < count; i++) {
        struct port_operation *operation = entries[i].op_context;
        operation->state = PORT_DONE;
        if (operation->verb == PORT_RECEIVE) {
            operation->size = entries[i].len;
        }
    }
    return count > 0;
}

static bool may_sleep(struct port *port, int *fd) {
    struct fid *queue = &port->completions->fid;
    *fd = port->wait_fd;
    return port->wait_fd < 0 || fi_trywait(port->fabric, &queue, 1) != -FI_EAGAIN;
}

__attribute__((visibility("default"))) const struct port_calls causeway_port = {
    .version = PORT_VERSION,
    .open = open_port,
    .add_peer = add_peer,
    .region_open = region_open,
    .region_close = region_close,
    .post = post,
    .progress = progress,
    .may_sleep = may_sleep,
};
