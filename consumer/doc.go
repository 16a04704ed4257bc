// Package consumer behaves as Kafka's Java consumer does, on either group
// protocol. It shares nothing with the brokers but requests and replies. An
// application uses it through client.Consumer, and package group is the other
// side of all that follows.
//
// # Two threads
//
// The application thread is the one that calls poll(). Only it runs rebalance
// callbacks, auto-commits and takes records. A second thread sends heartbeats,
// so a member stays in its group while the application is busy, but cannot
// finish a rebalance until the application polls again. Most of what surprises
// people about consumer groups comes from that.
//
// Neither thread is a goroutine. Each is a state and some timers, and a call
// that would block in Java takes a function to continue with.
//
// One call of poll() makes passes (pollLoop.pass) until it has records or times
// out. A pass first lets the membership advance. Then it takes records from the
// buffer (buffer.collect) or, if there are none, asks for more
// (fetcher.sendFetches) and sleeps.
//
// # A classic rebalance
//
// Say that a holds orders-0 and orders-1, and that b has just asked to join.
//
//  1. a's next heartbeat is answered REBALANCE_IN_PROGRESS
//     (heartbeatThread.answered). That only raises a flag (classic.requestRejoin).
//  2. a's next poll() sees the flag (rebalance.advance). If a is in the middle
//     of a long batch, the whole group waits here.
//  3. a commits what it has read, and gives up partitions (rebalance.prepare).
//     An eager member gives up all of them. A cooperative one keeps reading.
//  4. a sends JoinGroup (rebalance.sendJoin), and its heartbeats stop. The
//     coordinator answers when every member has joined.
//  5. poll() reads the reply, which names the new generation and its leader
//     (rebalance.enterGeneration). The heartbeats start again.
//  6. The leader runs the assignor (leader.assign). Every member sends SyncGroup
//     (rebalance.sendSync), and the leader's carries the result.
//  7. The reply says that a is to have orders-0 (rebalance.syncAnswered), and
//     poll() takes that on (rebalance.complete).
//  8. If a is cooperative, it gives up orders-1 only now, and goes back to step
//     2 so that b can be given it. Kafka's assignor has kept it from b so far.
//  9. For each partition that is new to it, a member looks up the committed
//     offset (positions.update), and then fetches from there.
//
// If the application stays away for max.poll.interval.ms, the heartbeat thread
// leaves the group for it (heartbeatThread.run). If the coordinator no longer
// knows the member, an error says so (classic.onDisowned). Both end in
// classic.resetGeneration, and step 3 then runs onPartitionsLost.
//
// # The same under KIP-848
//
// There is no leader, no JoinGroup and no moment at which all members wait.
//
//  1. b's first poll() has its background thread join (asyncMember.onPoll). The
//     broker works out that b should have orders-1, but does not give it yet.
//  2. The reply to a's next heartbeat lists only orders-0
//     (asyncMember.onHeartbeatSuccess). a may be in the middle of a batch, so
//     nothing follows yet.
//  3. a's next poll() checks in with the background thread (async.startPass),
//     which stops reading orders-1 (asyncMember.reconcile) and commits
//     (reconciliation.commit).
//  4. That thread queues onPartitionsRevoked (reconciliation.revoke), and when
//     that has run, onPartitionsAssigned (reconciliation.assign). poll() runs
//     each (async.advance), and a busy one returns a batch in between.
//  5. a says that it has let go, with a heartbeat that goes out at once
//     (asyncMember.acknowledge).
//  6. The reply to b's next heartbeat lists orders-1, and b takes steps 3 to 5.
//
// A late poll() makes the background thread leave (heartbeatManager.run), and an
// error can put the member out (heartbeatManager.answered). Both end in
// asyncMember.dropOut, which queues onPartitionsLost.
//
// # Rules and words
//
// The rules never read the trace. They tell the narrator what happened, and
// pass the event that it returns along as the cause of the next. The
// exceptions, with their reasons and advice, are in failures.go.
//
// The package is a part of the simulator, not an API: its types cannot be
// built from outside this module.
package consumer
