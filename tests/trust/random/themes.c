#include "tests/trust/random/themes.h"

#include <causeway/types.h>

#define HASWELL "with topology=haswell-k80; with peer_access=all"
#define HGX "with topology=hgx-h100"
#define MAP_V0 "reserve v0; map v0; allow v0"
#define UNMAP_V0 "unmap v0; unreserve v0"
#define RACK "with topology=gb200-nvl72; with nodes=2"

static const struct theme themes[] = {
    /* Copies. */
    {CW_NAMES("copy_async _ _ _", "copy_async _ _ _; when_done _ _", "memset_async _ _", "sync _",
              "memset_async _ _; sync _", "copy _ _", "cpu_copy _ _", "kernel _ _ _", "memset _",
              "copy_2d _ _ _"),
     CW_NAMES("with drop_peer_writes=true", "with stream_depth=1", "with late_context=true",
              "with gpus=1")},
    /* Events. */
    {CW_NAMES("memset_async _ _; record _ _", "wait_event _ _; memset_async _ _", "sync_event _",
              "record _ _", "query_event _; ! stop", "poll_event _", "copy _ _", "sync_device"),
     CW_NAMES("with stream_depth=2", "with peer_access=none", "with late_context=true")},
    /* Graphs. */
    {CW_NAMES("capture s1; copy_async _ _ s1; end_capture s1; launch_graph _",
              "capture s3; memset_async _ s3; when_done s3 _; end_capture s3; launch_graph _; "
              "launch_graph _",
              "capture s1; record e0 s1; wait_event e0 s2; memset_async _ s2; copy_async _ _ s1; "
              "record e1 s2; wait_event e1 s1; end_capture s1; launch_graph _",
              "capture s1; memset_async _ s1; record e0 s1; wait_event e0 s2; kernel _ _ s2; "
              "record e0 s2; wait_event e0 s1; end_capture s1; launch_graph _",
              "capture s1; wait_node s1 _; memset_async _ s1; record_node s1 _; end_capture s1; "
              "launch_graph _",
              "capture s1; stream_wait _ _ s1; stream_set _ _ s1; end_capture s1; launch_graph _; "
              "store _ 1",
              "try launch_graph _", "try launch_graph _; sync _", "try destroy_graph",
              "memset_async _ _; record _ _", "sync_event _", "cpu_copy _ _", "alloc _; free"),
     CW_NAMES("with gpus=1", "with late_context=true", "progress_thread")},
    /* What a capture forbids. */
    {CW_NAMES("try capture _ _; try sync _; try is_capturing _; try end_capture _",
              "capture s3 _; try copy _ _; try query _; try memset_async _ s3; try end_capture s3",
              "capture s1 _; try alloc _; try free; try pin; try unpin; try end_capture s1",
              "capture s1 _; try sync_memops _; try new_pool _ _; try end_capture s1",
              "capture s1 _; try alloc_async v0 s2; try free_async fresh s2; try end_capture s1",
              "new_pool v1 descriptor; capture s1 _; try allow_pool v1 _ _; try share_pool v1 _; "
              "try destroy_pool v1; try end_capture s1",
              "export gpu => try open; capture s1 _; close; try end_capture s1",
              "capture s1 relaxed; try sync_device; try end_capture s1",
              "capture s1; record e0 s1; try query_event _; try wait_event _ _; try end_capture s1",
              "capture s1; record e0 s1; wait_event e0 s2; memset_async _ _; try end_capture _; "
              "try end_capture s1",
              "capture s1; capture s3; record e0 s3; try wait_event e0 s1; try end_capture s1; try "
              "end_capture s3",
              "try capture _ _", "try end_capture _", "try capture_mode _", "try record _ _",
              "try wait_event _ _", "try is_capturing _", "try record_node _ _",
              "try force launch_graph _", "try destroy_stream _", "try destroy_event _"),
     CW_NAMES("with gpus=1", "with late_context=true")},
    /* Polling. */
    {CW_NAMES("memset_async _ _", "query _; ! stop", "query _; ? stop", "poll _", "query _; ! fail",
              "when_done _ _", "cpu_copy _ _", "sync _", "memset_async _ s3; query s0", "query s4"),
     CW_NAMES("with stream_depth=1", "progress_thread")},
    /* The host's flags. */
    {CW_NAMES("store _ _ _", "store _ 1 _", "load _ _ _; ! stop", "add _ _ _; ! stop",
              "wait_flag _ _ _", "poll_flag _ _ _", "cpu_copy _ _", "load _ _ _; ? fail"),
     CW_NAMES("with nodes=2", "with late_context=true")},
    /* Streams' flags. */
    {CW_NAMES("stream_set _ 1 _ _", "stream_set _ _ _ _", "stream_wait _ _ _ _", "store _ 1 _",
              "memset_async _ _", "memset_async _ _; stream_set _ 1 _ _", "sync _", "when_done _ _",
              "load _ _ _; ! stop", "copy_async _ _ _", "alloc _; free", "kernel_set _ _ _ _ _",
              "wait_kernel _ _ _ _ _"),
     CW_NAMES("with hw_queues=1", "with hw_queues=2", "with stream_depth=1", "with stream_depth=2",
              "with drop_peer_writes=true")},
    /* Calls that may wait for a stream that only their caller can release. */
    {CW_NAMES(
         "stream_wait f0 >=1 _; sync _; store f0 1", "stream_wait f0 >=1 s3; sync s0; store f0 1",
         "stream_wait f0 >=1 _; query _; store f0 1", "stream_wait f0 >=1 _; stream_set f0 1 _",
         "stream_wait f0 >=1 _; memset_async _ _; store f0 1",
         "stream_wait f0 >=1 _; copy_async _ _ _; store f0 1",
         "stream_wait f0 >=1 _; record _ _; when_done _ _; store f0 1",
         "wait_kernel gpu pinned _ f0; kernel_set pinned gpu _ f0",
         "pin; stream_wait f0 >=1 _; unpin; store f0 1",
         "export gpu => try open; stream_wait f0 >=1 _; close; store f0 1",
         "stream_wait f0 >=1 _; alloc _; free; store f0 1",
         "stream_wait f0 >=1 _; memset _; sync_memops _; store f0 1",
         "try stream_wait f0 >=1 _ flush; store f0 1", "store f0 1"),
     CW_NAMES("with hw_queues=1", "with hw_queues=2", "with stream_depth=1", "with stream_depth=2",
              "with wait_can_flush=false", "with wait_can_flush=false; with nic_write_order=true")},
    /* Flags as memory. */
    {CW_NAMES("memset flags _", "memset_async flags.lo _ _", "memset pinned _; load pinned.lo _",
              "store pinned.lo 1", "store shared0.hi 1", "load shared0.hi _", "load f0 _",
              "store f0 1", "cpu_copy shared0 _", "copy _ flags", "copy flags.hi _", "add f1 _",
              "wait_flag f0 _", "memset gpu _; stream_wait gpu.lo =0 s0", "stream_set gpu.lo 1 _",
              "sync _", "alloc pinned; store fresh.lo 1; stream_wait fresh.lo >=1 _", "free"),
     CW_NAMES("with gpus=1")},
    /* Cells and lanes. */
    {CW_NAMES("set _ _", "count _ _; ! stop", "is _ _; ? stop", "is _ _; ? fail",
              "count _ 2; ? fail", "tell _ _ _", "tell _ _ _; ! stop", "tell _ _ _; ! fail",
              "stash _", "fetch _; ! stop", "tell_on _ _ _ _", "note"),
     CW_NAMES("with nodes=2", "with late_context=true", "progress_thread")},
    /* IPC memory. */
    {CW_NAMES(
         "alloc _", "alloc device; export fresh; tell _ _ _", "export gpu; tell _ _ _",
         "memset_async fresh _", "free", "try open; close",
         "try open; try open; pointer mapped; close",
         "try open; copy_async _ mapped _; sync _; close", "try force open; close",
         "try open; try sync_memops mapped; memset mapped; close", "copy _ fresh", "close",
         "free; alloc device; export fresh; tell _ _ _", "sync _", "when_done _ _",
         "export gpu => try open; copy_async _ mapped _; sync _; close",
         "alloc device; export fresh => try open; memset_async mapped _; sync _; close => free",
         "alloc device; export fresh; TELL; free => try open; close",
         "alloc device; export fresh; TELL; free => try open; copy _ mapped; close",
         "note => alloc device; export fresh => try open; stash c0 => free; alloc device; export "
         "fresh => "
         "try open; close; fetch c0; close"),
     CW_NAMES("with old_ipc_driver=true", "with old_ipc_driver=true", "with isolate_devices=true",
              "with peer_access=none", "with nodes=2", "with topology=dual-ioh",
              "with faults=1; with fault_calls=open", "with gpus=1")},
    /* IPC events, and handles that travel. */
    {CW_NAMES(
         "new_event; export_event event; tell _ _ _", "try export_event _; tell _ _ _",
         "try open_event", "try force open_event", "try open_event; record event _",
         "try open_event; sync_event event", "try destroy_event event",
         "new_event; export_event event; tell _ _ _; destroy_event event",
         "new_stream; memset_async _ stream; tell _ _ _", "carry_stream _; tell _ _ _",
         "carry_event _; tell _ _ _", "try force sync stream", "force record event _",
         "try force destroy_stream stream", "try force query_event event",
         "new_event; export_event event; TELL; destroy_event event => try open_event",
         "new_event; memset_async _ _; record event _; export_event event => try open_event; "
         "sync_event event; try export_event event; destroy_event event => destroy_event event",
         "carry_stream _ => force sync stream", "carry_event _ => force record event _"),
     CW_NAMES("with addresses=distinct", "with addresses=distinct", "with addresses=equal",
              "with peer_access=none", "with nodes=2", "with faults=1")},
    /* Addresses that travel. */
    {CW_NAMES("point _; tell _ _ _", "alloc _; tell _ _ _", "force copy _ fresh",
              "try force pointer fresh", "try force free", "force store fresh.lo 1",
              "try force export fresh", "try free", "register n0 _; tell _ _ _; deregister n0",
              "try force deregister n0", "pointer _", "point _ => force copy _ fresh",
              "point _ => try force pointer fresh", "alloc _ => try force free",
              "point flags => force store fresh.lo 1",
              "register n0 _ => try force deregister n0 => deregister n0"),
     CW_NAMES("with addresses=distinct", "with addresses=distinct", "with addresses=equal")},
    /* Pins. */
    {CW_NAMES("pin", "unpin", "pin; copy_async host _ _", "copy_async _ host _", "copy gpu _",
              "memset gpu", "sync_memops", "sync _", "when_done _ _", "memset_async _ _",
              "try pin _", "try sync_memops _", "pointer host", "pin host.lo; try copy gpu host",
              "try unpin _", "alloc host; pin fresh", "unpin fresh; free", "free",
              "try force memset host", "pin; force kernel gpu host _"),
     CW_NAMES("with faults=1; with fault_calls=register", "with late_context=true")},
    /* Segments, and destroying things. */
    {CW_NAMES("create", "create; ! stop", "attach; ! stop", "attach; ? fail", "poll_attach",
              "barrier", "destroy_stream _", "destroy_event _", "record _ _", "cpu_copy _ _"),
     CW_NAMES("with nodes=2")},
    /* Pools that run out. */
    {CW_NAMES("try alloc _ large", "try alloc _ large; free",
              "try alloc device large; ! fail; free", "alloc pinned large; free",
              "try alloc device large; export fresh; tell _ _ _", "try open; close", "free",
              "try create _ large", "try alloc host large; try pin fresh; unpin fresh",
              "try alloc device large; try register n0 fresh; deregister n0",
              "try register n1 gpu; deregister n1",
              "try alloc _ large => try alloc _ large; free => free",
              "try alloc device large; export fresh => try open; TELL; close => free; try alloc "
              "device large"),
     CW_NAMES("with device_memory=1572864; with gpus=1", "with device_memory=1572864",
              "with pinned_memory=1572864", "with shm_size=1572864",
              "with bar1_size=1572864; with gpus=1", "with bar1_size=0", "with faults=1",
              "with faults=2; with fault_calls=allocate")},
    /* The NIC. */
    {CW_NAMES("register n0 _; register n1 _; put n0 n1 _", "try register _ _", "put _ _ _",
              "get _ _ _", "deregister n0; deregister n1", "deregister n0; deregister n1",
              "try flush", "copy _ _", "tell _ _ _", "try force register n0 _; deregister n0",
              "force put _ _ _",
              "register n0 _ => register n1 _; put n1 n0 h19; deregister n1 => deregister n0",
              "register n0 _; TELL; deregister n0 => register n1 _; get n1 n0 h9"),
     CW_NAMES("with nodes=2", "with nic_interop=false", "with gpudirect_rdma=false",
              "with topology=dual-ioh", "with host_can_flush=false",
              "with host_can_flush=false; with nic_write_order=true", "with faults=1")},
    /* Devices and peers. */
    {CW_NAMES("device", "locate _", "try bus_id _", "bus_id d0", "try can_peer _", "try enable _",
              "try disable _", "try enable d1", "try enable d0; try disable d0", "try enable_seven",
              "try enable_seven; try enable d9", "try enable d10",
              "export gpu => try enable_seven; try enable d9; try open; close",
              "export gpu => try open; try enable d0; try enable d1; try disable d0; close",
              "export gpu; tell _ _ _", "try open; close"),
     CW_NAMES(HASWELL, HASWELL "; with gpus=1", "with topology=haswell-k80",
              "with topology=hgx-h100", "with isolate_devices=true", "with peer_access=none",
              "with topology=dual-ioh", "with nodes=2")},
    /* NVLink domains. */
    {CW_NAMES("domain _", "domain @1", "export gpu => try open; close"),
     CW_NAMES(RACK, RACK "; with domain_nodes=1", "with nodes=2; with domain_nodes=1")},
    /* Chunks on one rank. */
    {CW_NAMES("chunk v0; " MAP_V0 "; drop v0; memset_async mapped _; sync _; " UNMAP_V0,
              "chunk v0; " MAP_V0
              "; drop v0; copy_async _ mapped _; try allow v0 _ _; sync _; " UNMAP_V0,
              "chunk v0; reserve v0; map v0; allow v0 _; try copy mapped _; try copy _ mapped; "
              "sync s0; " UNMAP_V0 "; drop v0",
              "chunk v0; " MAP_V0 "; drop v0; kernel mapped gpu _ => note => sync _; " UNMAP_V0,
              "chunk v0; " MAP_V0
              "; retain v1 mapped; drop v0; reserve v1; map v1; allow v1 _; try memset_async fresh "
              "_; memset_async mapped _; sync_device; unmap v1; unreserve v1; drop v1; " UNMAP_V0,
              "chunk v0; " MAP_V0
              "; pointer mapped; try sync_memops mapped; try force export mapped; try unreserve "
              "v0; try map v0; drop v0; try drop v0; " UNMAP_V0,
              "chunk v0; " MAP_V0 "; register n0 mapped; register n1 gpu; put n0 n1 h19; drop v0; "
              "deregister n0; deregister n1; " UNMAP_V0,
              "try chunk _ _; try drop _", "try retain _ _", "try unmap _", "try allow _ _ _",
              "try force drop _", "vmm_query", "try force import _", "sync _"),
     CW_NAMES("with faults=1", "with device_memory=1572864", "with isolate_devices=true",
              "with topology=dual-ioh", RACK)},
    /* Chunks that are shared. */
    {CW_NAMES("chunk v0 descriptor; share v0 descriptor => try import v0; ? drop v0 => drop v0",
              "chunk v0 descriptor; share v0 descriptor; TELL; drop v0 => try import v0; ? drop v0",
              "try chunk v1 fabric; ! stop; share v1 fabric => try import v1; ? try share v1 "
              "fabric; try drop v1 => drop v1",
              "chunk v0 descriptor; try share v0 _; drop v0",
              "chunk v0 descriptor; " MAP_V0
              "; share v0 descriptor; drop v0; memset_async mapped _; sync _ => import v0; reserve "
              "v0; map v0; drop v0; try allow v0 _ _; try copy_async _ mapped _; sync _; " UNMAP_V0
              " => " UNMAP_V0,
              "chunk v0 descriptor; share v0 descriptor => import v0; reserve v0; map v0; drop v0; "
              "try allow v0 _ _; kernel mapped gpu _; sync _; " UNMAP_V0 " => drop v0",
              "vmm_query", "note"),
     CW_NAMES(RACK, RACK "; with domain_nodes=1", "with nodes=2", "with peer_access=none",
              "with gpus=1", "with faults=1", "with drop_peer_writes=true")},
    /* Stream-ordered pools, and managed memory. */
    {CW_NAMES(
         "alloc_async _ _; memset_async fresh _; free_async fresh _",
         "alloc_async _ s1; memset_async fresh s1; free_async fresh s1; alloc_async _ _; "
         "copy_async _ fresh _; free_async fresh _",
         "alloc_async _ s1; record e0 s1; wait_event e0 _; kernel fresh gpu _; sync _; free",
         "alloc_async _ _; pointer fresh; sync_memops fresh; try force export fresh; free_async "
         "fresh _; try free_async fresh _",
         "try alloc_async _ _ large; ? free_async fresh _",
         "alloc_async _ _ => note => free_async fresh _", "try new_pool _ _",
         "try force destroy_pool _", "try allow_pool _ _ _", "try free_async _ _",
         "try share_pool _ _", "sync _",
         "alloc managed; memset fresh; force cpu_copy _ fresh; free",
         "alloc managed; copy fresh _; store fresh.lo 1; pointer fresh; try force export fresh",
         "alloc managed; memset_async fresh _; try register n0 fresh; force cpu_copy _ fresh"),
     CW_NAMES("with faults=1", "with device_memory=1572864; with gpus=1", "with stream_depth=1",
              "with peer_access=none", "with hw_queues=1")},
    /* Pools that are shared. */
    {CW_NAMES(
         "new_pool v0 descriptor; share_pool v0 descriptor; TELL; destroy_pool v0 => try "
         "import_pool v0; ? try alloc_async v0 _; try destroy_pool v0",
         "new_pool v1 descriptor; alloc_async v1 _; sync _; share_pool v1 descriptor; "
         "share_pointer v1 fresh => import_pool v1; import_pointer v1; try allow_pool v1 _ _; "
         "kernel mapped gpu _; free_async mapped _; sync _; destroy_pool v1 => free_async fresh _",
         "new_pool v1 descriptor; alloc_async v1 s1; sync s1; share_pool v1 descriptor; "
         "share_pointer v1 fresh => try import_pool v1; ! stop; try import_pointer v1; copy_async "
         "_ mapped s1; free_async mapped _; sync _; destroy_pool v1 => free",
         "new_pool v0 descriptor; alloc_async v0 _; share_pool v0 descriptor; share_pointer v0 "
         "fresh; TELL; free_async fresh _ => import_pool v0; import_pointer v0; free_async mapped "
         "_; destroy_pool v0",
         "try new_pool v0 fabric; ! stop; share_pool v0 fabric => try import_pool v0; ? "
         "destroy_pool v0",
         "try share_pointer _ _", "try force import_pointer _", "note"),
     CW_NAMES(RACK, RACK "; with domain_nodes=1", "with peer_access=none", "with gpus=1",
              "with faults=1")},
    /* Multicast objects. */
    {CW_NAMES("try team v0 _ _; ! stop; try join v0; try join v0; try unbind v0; drop v0",
              "try team v0 1; ! stop; join v0; chunk v1; bind v0; try bind v0; try bind v1; drop "
              "v1; " MAP_V0 "; try memset mapped; " UNMAP_V0 "; drop v0",
              "try team v0 2 descriptor; ! stop; share v0 descriptor; TELL; join v0; chunk v1 _; "
              "try bind v0; drop v1 => import v0; try join v0; drop v0 => drop v0",
              "vmm_query", "note"),
     CW_NAMES(HGX, HGX, HGX, HGX "; with gpus=1", RACK)},
    /* Wrong arguments. */
    {CW_NAMES("try wrong _ _", "try wrong _ _", "try wrong _ _", "wrong _ _",
              "try force cpu_copy _ _", "try force kernel _ _ _", "try force memset_async _ _",
              "try force load _ _", "try force export _", "decline", "note"),
     CW_NAMES("with late_context=true")},
};

const struct theme *theme_draw(GRand *random) {
    return &themes[g_rand_int_range(random, 0, G_N_ELEMENTS(themes))];
}
