/* Stream capture and graphs.
 *
 *     CW_TRY(cw_capture_begin(me, stream, CW_CAPTURE_GLOBAL));
 *     CW_TRY(cw_copy_async(me, to, from, size, stream));
 *     CW_TRY(cw_capture_end(me, stream, &state->graph));
 *     CW_TRY(cw_graph_launch(me, state->graph, stream));
 *
 * Work that is queued on a capturing stream does not run. It becomes a node of a graph, and runs at
 * each launch with the addresses, values and kernel arguments that it had then. Memory is read at
 * launch, pageable memory too, and no captured copy blocks. cw_when_done runs its handler once for
 * each launch. A graph with a cw_complete_on_stream of its own may be launched only once.
 *
 * A stream that waits for an event which was recorded in a capture joins that capture, as a branch.
 * Branches are ordered only by such events, and the first stream must wait for all of their work.
 *
 * These fail, and invalidate the capture. Its streams then give 901 until it is ended.
 *   900  synchronising or querying a capturing stream, or launching a graph in one;
 *        cw_device_synchronize; an unsafe call that the modes prohibit
 *   902  a capturing stream waits for an event of another capture
 *   905  a capturing stream waits for an event that was recorded outside any capture
 *   906  using the default stream while a blocking stream captures, or making it join a capture
 *   907  synchronising or querying an event that was last recorded in a capture, or waiting for
 *        one after that capture has ended
 *
 * The unsafe calls allocate, free, pin or unpin device or pinned memory, or synchronise or query
 * any stream or event. So are cw_sync_memops and every call of mem_pools.h. The calls for VMM and
 * IPC are safe, and those for multicast are assumed to be. CUDA's own calls to instantiate a graph
 * and to destroy that are unsafe, so cw_capture_end and cw_graph_destroy relax the mode for them.
 */
#ifndef CAUSEWAY_PROTOCOL_GRAPHS_H
#define CAUSEWAY_PROTOCOL_GRAPHS_H

#include <causeway/protocol/base.h>
#include <causeway/protocol/sites.h>

/* A graph that is ready to launch: CUDA's CUgraphExec. */
typedef uint64_t cw_graph;

/* A capture has a mode, and so has the rank, which starts in the first. Unsafe calls are prohibited
 * unless one of the two is relaxed. The first two differ only for other threads. */
typedef enum {
    CW_CAPTURE_GLOBAL = 0,
    CW_CAPTURE_THREAD_LOCAL = 1,
    CW_CAPTURE_RELAXED = 2,
} cw_capture_mode;

typedef enum {
    CW_CAPTURE_NONE = 0,
    CW_CAPTURE_ACTIVE = 1,
    CW_CAPTURE_INVALIDATED = 2,
} cw_capture_state;

/* cuStreamBeginCapture. 900 for the default stream, and 401 for one that is capturing. Destroying
 * the stream discards the capture. */
CW_EXPORT cw_status cw_capture_begin(cw_context *me, cw_stream stream, cw_capture_mode mode);

/* cuStreamEndCapture and cuGraphInstantiate. After 901 and 904 the capture is over, with no graph.
 *   401  the stream is not capturing
 *   901  the capture was invalidated
 *   903  the capture began on another stream; this invalidates it
 *   904  the stream has not waited for all of a branch's work
 *   908  it is not relaxed, and began on another thread. Under a progress thread, end a capture in
 *        the handler that began it */
CW_EXPORT cw_status cw_capture_end(cw_context *me, cw_stream stream, cw_graph *graph);

/* cuStreamIsCapturing. 906 for the default stream while a blocking stream captures, which this
 * call does not invalidate. */
CW_EXPORT cw_status cw_capture_query(cw_context *me, cw_stream stream, cw_capture_state *state);

/* cuThreadExchangeStreamCaptureMode: sets the rank's mode, and gives the one to restore. */
CW_EXPORT cw_status cw_capture_exchange_mode(cw_context *me, cw_capture_mode mode,
                                             cw_capture_mode *before);

/* cuEventRecordWithFlags and cuStreamWaitEvent with their EXTERNAL flags. Each is a node that
 * records the event, or waits for it, at every launch, and so orders a graph with work outside it.
 * 401 unless the stream is capturing. A launch after the event is destroyed is misuse. */
CW_EXPORT cw_status cw_capture_record_event(cw_context *me, cw_event event, cw_stream stream);
CW_EXPORT cw_status cw_capture_wait_event(cw_context *me, cw_stream stream, cw_event event);

/* cuGraphLaunch. The nodes follow the work in `stream` and the graph's last launch, and later work
 * in `stream` follows them all. Branches may share a hardware queue. 1 for an unknown graph. */
CW_EXPORT cw_status cw_graph_launch(cw_context *me, cw_graph graph, cw_stream stream);

/* cuGraphExecDestroy: returns at once, and launches go on. */
CW_EXPORT cw_status cw_graph_destroy(cw_context *me, cw_graph graph);

#ifndef CW_WITHOUT_SITES
#define cw_capture_begin(me, ...) cw_capture_begin(CW_HERE(me), __VA_ARGS__)
#define cw_capture_end(me, ...) cw_capture_end(CW_HERE(me), __VA_ARGS__)
#define cw_capture_query(me, ...) cw_capture_query(CW_HERE(me), __VA_ARGS__)
#define cw_capture_exchange_mode(me, ...) cw_capture_exchange_mode(CW_HERE(me), __VA_ARGS__)
#define cw_capture_record_event(me, ...) cw_capture_record_event(CW_HERE(me), __VA_ARGS__)
#define cw_capture_wait_event(me, ...) cw_capture_wait_event(CW_HERE(me), __VA_ARGS__)
#define cw_graph_launch(me, ...) cw_graph_launch(CW_HERE(me), __VA_ARGS__)
#define cw_graph_destroy(me, ...) cw_graph_destroy(CW_HERE(me), __VA_ARGS__)
#endif

#endif
