/* Names for the parts of the machine.
 *
 * Each key gets a small number, its slot, when it is first used. A slot can be three things at
 * once: a component of the state, whose value is one word and starts at zero; a resource in a
 * step's footprint; and a holder of knowledge about which accesses have finished.
 */
#ifndef MODEL_MACHINE_KEYS_H
#define MODEL_MACHINE_KEYS_H

#include <stdint.h>

typedef uint32_t slot_id;

/* Each kind is followed by the meaning of `a`, `b` and `c`, and then by its value. */
enum key_kind {
    KEY_NONE,

    /* Sources of steps. Where one has a queue, that is its value. */
    KEY_INIT,            /* set once every on_init has returned */
    KEY_OPENING,         /* the application before handlers may run; set once they may */
    KEY_APPLICATION,     /* the application after that; set once it has ended */
    KEY_ANNOUNCEMENTS,   /* peer */
    KEY_LANE,            /* peer, path, lane */
    KEY_COMPLETIONS,     /* stream, owner */
    KEY_NIC_COMPLETIONS, /* target, owner */
    KEY_PROGRESS,
    KEY_FINALIZE, /* set once every on_finalize has returned */
    KEY_STREAM,   /* stream, owner */
    KEY_NIC,      /* target, owner */
    KEY_QUIET,    /* set once finalizing may begin */

    KEY_LOCK,      /* the source whose handler holds the rank */
    KEY_PAUSE,     /* source: struct pause */
    KEY_POSITION,  /* twice the application's operation, plus one while it waits there */
    KEY_CONTEXT,   /* set once the application has chosen its device */
    KEY_CELL,      /* type, path, index */
    KEY_POSTED,    /* peer, or -1 for all: a queue of receives */
    KEY_BACKLOG,   /* likewise: a saved struct backlog */
    KEY_REQUEST,   /* operation: set once it is complete */
    KEY_BARRIER,   /* ordinal: set once the application has reached it */
    KEY_GATHERS,   /* scope: how many the rank has entered */
    KEY_GATHERED,  /* scope, ordinal: the rank's share */
    KEY_FAULTS,    /* how many calls have been made to fail */
    KEY_LANE_ROOM, /* lane: a holder only */
    KEY_FLUSH,     /* a holder only */

    KEY_ARENA,        /* arena: its mappings */
    KEY_OBJECT,       /* identity, size, traits: its contents, if those are in the state */
    KEY_BUFFER,       /* buffer: where the application allocated it */
    KEY_SEGMENT,      /* key: its object */
    KEY_PINS,         /* object: its pinned ranges */
    KEY_IMPORTERS,    /* object: how many ranks map it */
    KEY_LIFETIME,     /* enum lifetime_kind, subject, detail: set while it has ended */
    KEY_CONTENTION,   /* slot: a pseudo-object, accessed with that slot */
    KEY_POOL,         /* enum pool_kind, GPU: how much is in use */
    KEY_CONSUMER,     /* pool, subject, amount: a name only */
    KEY_PEER_LINK,    /* GPU, GPU: how many users it has */
    KEY_PEER_ENABLED, /* GPU */
    KEY_FLAG,         /* object, offset: struct flag */
    KEY_FLAG_COUNT,   /* flag, value: a holder of what the store of that value released */
    KEY_FLAG_WRITER,  /* flag: the one source that has counted it up */
    KEY_FLAG_WORDS,   /* object: the offsets that have been used as flags */
    KEY_REGISTRATION, /* key: struct registration */

    KEY_HANDLES,     /* arena: how many it has handed out */
    KEY_HANDLE,      /* handle: struct handle */
    KEY_APP_STREAM,  /* number: its handle */
    KEY_STREAM_LIST, /* whether only the blocking ones: the rank's streams */
    KEY_EVENT,       /* identity, enum event_use: struct event */
    KEY_RECORD,      /* event, record: a holder only */
};

struct key {
    uint32_t kind;
    int32_t rank; /* for something of a node's, its first rank */
    uint64_t a;
    uint64_t b;
    uint64_t c;
};

#endif
