# shellcheck shell=bash
# The explorer's rules, and how break-rules breaks each: rule NAME FILE BEFORE AFTER.

# Stubborn sets
rule "a circle is expanded fully" explore/search.c \
    '!root->has_exit && !root->has_full_state' 'false'
rule "a circle with no way out is a hang" explore/search.c \
    '!root->has_exit && frame->first < frame->end' 'false'
rule "only a pass that learned nothing is a proof" explore/search.c \
    'ending == ENDING_EXHAUSTED && search->stubborn.footprints.grew' 'false'
rule "rivals join the set" explore/stubborn.c \
    'include(stubborn, rivals.items[i].source);' ''
rule "an idle source brings in its enablers" explore/stubborn.c \
    'include_changers(stubborn, machine_obstacle(stubborn->machine, source));' ''
rule "a blocked source brings in its enablers" explore/stubborn.c \
    'include_changers(stubborn, waits.items[i]);' ''
rule "a wait for all brings in the completers of one request" explore/stubborn.c \
    'include_changers(stubborn, best);' ''
rule "polling does not commute with finalizing" explore/stubborn.c \
    'races_with_finalizing(stubborn->machine, source)' 'false'
rule "an idle source on a held rank waits for its holder" machine/machine.c \
    'machine->sources.items[machine_source_number(machine, values[source->lock])].pause' \
    'source->pause'
rule "a new conflict forces another pass" explore/footprints.c \
    'i != position && uses_conflict(added' 'false && uses_conflict(added'
rule "a read conflicts with a push or a pop" explore/footprints.c \
    '((first & USE_READ) != 0 && uses_change(second))' 'false'
rule "two pushes conflict" explore/footprints.c \
    '(first & second & (USE_PUSH | USE_POP)) != 0' 'false'

# Steps
rule "leftover events run before finalizing" machine/machine.c \
    '(source->needs_queue && values[source->slot] != 0)' 'false'
rule "a paused handler holds its rank" machine/host.c \
    'world_write(world, world->source.lock, world->source.slot);' ''
rule "a source that needs a held rank waits for its holder" machine/host.c \
    'machine->sources.items[machine_source_number(machine, holder)].pause' 'world->source.pause'
rule "a step ends before a flag access" machine/calls/flag_calls.c \
    'host_be_visible(host);' ''
rule "a step ends before a send on a bounded lane" machine/calls/messages.c \
    'host_be_visible(host);' ''
rule "taking from a bounded lane is visible" machine/actors.c \
    'world->committed = true;' ''
rule "a step ends before a stream query" machine/draining.c \
    'host_be_visible(host);' ''
rule "a step ends before an event query" machine/calls/events.c \
    'host_be_visible(host);' ''
rule "what ranks contend for is learned" machine/host.c \
    'LIST_AT(world->study->lessons.contended, contention)' 'false'
rule "a poll may find work unfinished" machine/draining.c \
    'stream_has_work(host->world, queue)' 'false'
rule "a free may synchronize" machine/draining.c \
    'world_choose(host->world, 2) == 1' 'false'
rule "a polling loop forgets its failed rounds" machine/calls/backend.c \
    'host->answers.count = host->poll_calls;' ''

# Happens-before
rule "queueing teaches the host nothing" payload/knowers.c \
    '*in_step |= teaches(knowers->bits, instruction) ? instruction->knower : 0;' \
    '*in_step |= teaches(knowers->bits, instruction) ? HOST_BIT | DEVICE_BIT : 0;'
rule "work starts from what its host knew" payload/knowers.c \
    '*in_step = (*in_step & HOST_BIT) != 0 ? HOST_BIT | DEVICE_BIT : 0;' ''
rule "a message teaches only once it is taken" payload/knowers.c \
    '--pending->pops == 0' 'true'
rule "knowledge does not flow through a rank" machine/world.c \
    '!mode->fine && (traits & TRAIT_INCIDENTAL) != 0' '(traits &= ~(unsigned)TRAIT_INCIDENTAL) > 99'
rule "passing knowledge through a stream is a conflict" machine/world.c \
    'world_touch(world, holder, use);' ''
rule "a store replaces what a flag passed on" machine/flags.c \
    'world_order(accessor->world, ORDER_CLEAR' 'if (false) world_order(accessor->world, ORDER_CLEAR'
rule "a relaxed read learns nothing" machine/flags.c \
    $'WEAK_RELAXED_FLAG);\n        return;' 'WEAK_RELAXED_FLAG);'
rule "a NIC write needs a flush" machine/flags.c \
    'LIST_LAST(world->orders).traits = TRAIT_UNFLUSHED;' ''
rule "every reader since the last write is kept" payload/shadows.c \
    'overlaps && is_known && (is_write || !earlier.is_write)' 'overlaps'
rule "an access that is partly overwritten keeps the rest" payload/shadows.c \
    'keep_part(shadows, earlier, later->end, UINT64_MAX);' ''
rule "knowledge is intersected where schedules meet" payload/flow.c \
    'known[i] != words[i]' 'false'
rule "races are looked for in every schedule" payload/suspects.c \
    'find_race(machine, graph, &steps, budget, path)' 'false'
rule "data is checked in every schedule" payload/suspects.c \
    'blamed != 0 && find_wrong_path(delivery' 'false && find_wrong_path(delivery'
rule "a use of memory is a read of its lifetime" machine/payload.c \
    'lifetime_use(world, accessor->knower, accessor->agent, lifetime_of_object(world, view->object));' ''
rule "a use of a mapping is a read of its lifetime" machine/payload.c \
    'lifetime_use(world, accessor->knower, accessor->agent, view->guard);' ''

# What only spares the exact search
rule "a message carries its sender's knowledge" machine/world.c \
    'world_order(world, ORDER_PUSH, knower, queue, 0);' \
    'world_order(world, ORDER_PUSH, KNOWER_NOBODY, queue, 0);'
rule "a source hands its knowledge to its next handler" machine/host.c \
    'world_order(world, ORDER_ACQUIRE, KNOWER_HOST, source->slot, 0);' ''
rule "a cell passes knowledge on" machine/cells.c \
    'world_order(world, ORDER_PUBLISH, KNOWER_HOST, cell->slot, 0);' ''

# The ladder of searches
rule "a suspicion with no real schedule goes to the exact search" check.c \
    'split_streams ? RUNG_FAST : RUNG_EXACT' 'split_streams ? RUNG_FAST : RUNG_DONE'
rule "a suspicion of split streams goes to the search with whole ones" check.c \
    'split_streams ? RUNG_FAST : RUNG_EXACT' 'split_streams ? RUNG_DONE : RUNG_EXACT'
rule "split streams prove nothing about circles" check.c \
    'search->machine->mode.split_streams && search->graph.has_cycle' 'false'
rule "weak orders are checked after the exact search" check.c \
    'rung == RUNG_EXACT && weak_orders_matter' 'false && weak_orders_matter'
rule "the exact search looks for accesses side by side" explore/search.c \
    'search->machine->mode.fine && !search->allows_races' 'false'

# Cells that are trusted to be handed along
rule "a contended cell is no longer trusted" payload/ordering.c \
    'lessons->contended.items[object] = true;' 'lessons->version--;'
rule "a cell that an idle step reads is not trusted" explore/footprints.c \
    '!resource->is_read_unseen &&' ''
rule "an application stays a rival until its last use" explore/footprints.h \
    '> user.until' '>= user.until'

# What the fast search assumes until it sees otherwise
rule "a flag that does not count up is no counter" machine/flags.c \
    'value != flag_peek(world, flag) + 1' 'false'
rule "a free that meets pending work may wait for it" machine/calls/allocation.c \
    'streams_could_be_busy(host)' 'host->world->machine->mode.fine'

# Rules that others usually cover for
rule "a new enabler forces another pass" explore/footprints.c \
    'resource->was_awaited && uses_change(added)' 'false'
rule "every source reads its rank's lock from creation" explore/footprints.c \
    'learn_new_sources(footprints);' ''
rule "a handler that may block writes its rank's lock" machine/host.c \
    'world_touch(host->world, host->world->source.lock, USE_WRITE);' ''
