/* The `pipeline` protocol on the `ring` workload, for SPIN: RANKS links, each moving CHUNKS chunks
 * through SLOTS slots. With EARLY_CREDIT a slot is returned when its copy out is only queued.
 *
 * Every choice here favours SPIN. The two ends of a link are processes apart from the rest of their
 * ranks, channels declare their only reader and writer for the partial-order reduction, messages
 * carry no more than their kind, and start-up, matching and the application are left out.
 */
mtype = { copied_in, credit, ready, copied_out };

chan to_producer[RANKS] = [SLOTS] of { mtype };
chan to_consumer[RANKS] = [2 * SLOTS] of { mtype };
chan copies_in[RANKS] = [SLOTS] of { bit };
chan copies_out[RANKS] = [2 * SLOTS] of { bit };

/* Which chunk each slot holds, counting from 1. */
byte ring[RANKS * SLOTS];
#define SLOT_OF(chunk) ring[link * SLOTS + (chunk) % SLOTS]

proctype filling_stream(byte link; chan queue, host) {
    xr queue;
    byte filled;
end:
    do
    :: queue ? _;
       d_step { SLOT_OF(filled) = filled + 1; filled++; host ! copied_in }
    od
}

proctype draining_stream(byte link; chan queue, host) {
    xr queue;
    byte drained;
end:
    do
    :: queue ? _;
       d_step { assert(SLOT_OF(drained) == drained + 1); drained++; host ! copied_out }
    od
}

/* Neither host may stop short: SPIN reports that as an invalid end state. */
proctype producer(chan events, far_end, stream) {
    xr events;
    xs stream;
    byte queued, credits;
    do
    :: queued < SLOTS && queued < CHUNKS -> stream ! 0; queued++
    :: else -> break
    od;
    do
    :: events ? copied_in -> far_end ! ready
    :: events ? credit ->
       if
       :: d_step { credits + SLOTS < CHUNKS -> credits++ }; stream ! 0
       :: d_step { credits + SLOTS >= CHUNKS && credits + 1 < CHUNKS -> credits++ }
       :: credits + 1 == CHUNKS -> break
       fi
    od
}

proctype consumer(chan events, far_end, stream) {
    xr events;
    xs stream;
    byte landed;
    do
    :: events ? ready -> stream ! 0
#ifdef EARLY_CREDIT
       ; far_end ! credit
#endif
    :: events ? copied_out ->
#ifndef EARLY_CREDIT
       far_end ! credit;
#endif
       if
       :: d_step { landed + 1 < CHUNKS -> landed++ }
       :: landed + 1 == CHUNKS -> break
       fi
    od
}

init {
    byte link;
    atomic {
        for (link : 0 .. RANKS - 1) {
            run filling_stream(link, copies_in[link], to_producer[link]);
            run producer(to_producer[link], to_consumer[link], copies_in[link]);
            run draining_stream(link, copies_out[link], to_consumer[link]);
            run consumer(to_consumer[link], to_producer[link], copies_out[link])
        }
    }
}
