#include "model/machine/pools.h"

#include <inttypes.h>

enum { PEERS_MAX = 8 };

static slot_id pool_slot(struct world *world, enum pool_kind kind, int rank, int gpu) {
    const bool per_node = kind == POOL_PINNED || kind == POOL_SHARED;
    return world_slot(world, KEY_POOL, study_node_leader(world->study, rank), kind,
                      per_node ? 0 : (uint64_t)gpu);
}

slot_id pool_of(struct world *world, enum pool_kind kind, int rank) {
    return pool_slot(world, kind, rank, world->study->run->places[rank].gpu);
}

struct pool_facts {
    uint64_t capacity;
    const char *setting;
};

static struct pool_facts facts_of(const struct study *study, slot_id pool) {
    const struct key key = study_key(study, pool);
    const struct node_settings *node = study_node(study, key.rank);
    const struct pool_facts facts[] = {
        [POOL_DEVICE] = {node->device_memory, "device_memory"},
        [POOL_PINNED] = {node->pinned_memory, "pinned_memory"},
        [POOL_SHARED] = {node->shm_size, "shm_size"},
        [POOL_BAR1] = {node->bar1_size, "bar1_size"},
        [POOL_PEERS] = {PEERS_MAX, "peers"},
    };
    return facts[key.a];
}

bool pool_is_counted(struct host *host, slot_id pool) {
    struct world *world = host->world;
    const bool counted = world->machine->mode.fine || LIST_AT(world->study->lessons.demand, pool) >
                                                          facts_of(world->study, pool).capacity;
    if (counted) {
        host_be_visible(host);
    }
    return counted;
}

static void add_demand(struct world *world, slot_id pool, slot_id subject, uint64_t amount) {
    struct lessons *lessons = &world->study->lessons;
    const slot_id consumer =
        machine_slot(world->machine, (struct key){KEY_CONSUMER, 0, pool, subject, amount});
    if (LIST_AT(lessons->counted, consumer)) {
        return;
    }
    lessons->counted.items[consumer] = true;
    uint64_t *demand = &lessons->demand.items[pool];
    if (__builtin_add_overflow(*demand, amount, demand)) {
        *demand = UINT64_MAX;
    }
    if (*demand > facts_of(world->study, pool).capacity) {
        world_relearn(world);
    }
}

bool pool_take(struct host *host, slot_id pool, slot_id subject, uint64_t amount) {
    struct world *world = host->world;
    if (!pool_is_counted(host, pool)) {
        add_demand(world, pool, subject, amount);
        return true;
    }
    const struct pool_facts facts = facts_of(world->study, pool);
    uint64_t used = 0;
    world_load(world, pool, sizeof used, &used);
    if (amount > facts.capacity - used) {
        context_refuse(&host->context, CW_OK,
                       "it needs %" PRIu64 " bytes, and %" PRIu64 " are left of %s=%" PRIu64,
                       amount, facts.capacity - used, facts.setting, facts.capacity);
        return false;
    }
    used += amount;
    world_store(world, pool, &used, sizeof used);
    return true;
}

void pool_give_back(struct host *host, slot_id pool, uint64_t amount) {
    if (pool_is_counted(host, pool)) {
        uint64_t used = 0;
        world_load(host->world, pool, sizeof used, &used);
        used -= amount;
        world_store(host->world, pool, &used, sizeof used);
    }
}

struct peer_link {
    slot_id users;
    slot_id pools[2];
    bool counted[2];
};

/* False if the limit cannot be reached on this machine. */
static bool find_link(struct host *host, int gpu, int other_gpu, struct peer_link *link) {
    struct world *world = host->world;
    const struct topology *topology = world->study->run->topology;
    if (gpu == other_gpu || topology_has_nvswitch(topology) ||
        topology_gpu_count(topology) <= PEERS_MAX + 1) {
        return false;
    }
    const int leader = study_node_leader(world->study, host_rank(host));
    link->users = world_slot(world, KEY_PEER_LINK, leader, (uint64_t)MIN(gpu, other_gpu),
                             (uint64_t)MAX(gpu, other_gpu));
    for (int end = 0; end < 2; end++) {
        link->pools[end] = pool_slot(world, POOL_PEERS, leader, end == 0 ? gpu : other_gpu);
        link->counted[end] = pool_is_counted(host, link->pools[end]);
    }
    return true;
}

bool peer_link_take(struct host *host, int gpu, int other_gpu) {
    struct peer_link link;
    if (!find_link(host, gpu, other_gpu, &link)) {
        return true;
    }
    const bool counted = link.counted[0] || link.counted[1];
    const uint32_t users = counted ? world_read(host->world, link.users) : 0;
    for (int end = 0; end < 2 && users == 0; end++) {
        if (!pool_take(host, link.pools[end], link.users, 1)) {
            if (end == 1) {
                pool_give_back(host, link.pools[0], 1);
            }
            context_refuse(&host->context, CW_OK, "GPU %d already has %d peers",
                           end == 0 ? gpu : other_gpu, PEERS_MAX);
            return false;
        }
    }
    if (counted) {
        world_write(host->world, link.users, users + 1);
    }
    return true;
}

void peer_link_give_back(struct host *host, int gpu, int other_gpu) {
    struct peer_link link;
    if (!find_link(host, gpu, other_gpu, &link) || !(link.counted[0] || link.counted[1])) {
        return;
    }
    const uint32_t users = world_read(host->world, link.users) - 1;
    world_write(host->world, link.users, users);
    for (int end = 0; end < 2 && users == 0; end++) {
        pool_give_back(host, link.pools[end], 1);
    }
}
