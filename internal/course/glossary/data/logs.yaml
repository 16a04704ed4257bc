# "wording" holds pieces of Kafka's own messages; * stands for any text.
# A few are from older versions and from librdkafka.
- name: consumer poll timeout has expired
  wording: [consumer poll timeout has expired, Application maximum poll interval * exceeded]
  meaning: The application did not call poll() within max.poll.interval.ms, so the consumer gave up its membership. Its batch will be delivered again.
  causes:
    - max.poll.records times the time for one record is over the limit.
    - One record hangs, or is retried with sleeps in between.
  lessons: [slow-batch, wandering-record, retry-eviction]
- name: removing member on heartbeat expiration
  wording: [on heartbeat expiration, "has failed, removing it from the group", the member session expired]
  meaning: The coordinator heard nothing from a member for a whole session timeout, and removed it.
  causes: [The process was killed without close()., A long garbage collection or a network fault., A static member stayed away too long.]
  lessons: [crash, long-pause]
- name: session timed out without receiving a heartbeat response
  wording: [session timed out without receiving a heartbeat response]
  meaning: The consumer has had no heartbeat reply for a whole session. It looks for its coordinator again, and keeps its partitions until told otherwise.
  causes: [The process has just woken from a long pause., The coordinator cannot be reached.]
  lessons: [long-pause]
- name: group is already rebalancing
  wording: [group is already rebalancing, heartbeat failed since group is rebalancing, Consumer group * is rebalancing]
  meaning: A rebalance has begun, and this member has to rejoin. The cause lies with another member. The broker logs it after "Preparing to rebalance".
  causes: [A member joined or left or timed out., If it goes on for minutes then the group is waiting for a busy or dead member.]
  lessons: [join-and-sync, blocked-join]
- name: Preparing to rebalance group
  wording: [Preparing to rebalance group]
  meaning: The coordinator began a rebalance. The reason in brackets names the member that caused it.
  causes:
    - '"Adding new member": a consumer started, or came back after an eviction.'
    - '"LeaveGroup": a consumer closed, or passed max.poll.interval.ms.'
    - '"heartbeat expiration": a consumer died, froze or was cut off.'
    - '"Updating metadata": a subscription changed, or this is a cooperative second round.'
  lessons: [join-and-sync]
- name: sending LeaveGroup request
  wording: [sending LeaveGroup request to coordinator, has left group through explicit, Removing member * on LeaveGroup]
  meaning: A member left by itself, and the group rebalances at once. The line ends with its reason.
  causes: [The application called close() or unsubscribe()., It passed max.poll.interval.ms.]
  lessons: [crash, slow-batch]
- name: removed dynamic members who haven't joined
  wording: [removed dynamic members who haven't joined, failed to transition from epoch]
  meaning: The group waited a whole rebalance timeout, which is max.poll.interval.ms, for these members and went on without them.
  causes: [They were busy with a batch and did not call poll().]
  lessons: [blocked-join]
- name: Successfully joined group
  wording: [(Re-)joining group, Successfully joined group with generation, Successfully synced group, Stabilized group * generation, Finished assignment for group at generation]
  meaning: A normal stage of a rebalance. Members join, the leader assigns, and everyone syncs to get their share.
  causes: [Expected at each start and stop. If the generation keeps rising then look for timeouts.]
  lessons: [join-and-sync]
- name: The group began another rebalance
  wording: [The group began another rebalance]
  meaning: A new rebalance began before this member had collected its assignment. It joins again.
  causes: [Members are starting or stopping in quick succession., A cooperative second round began while this member was busy.]
  lessons: [cooperative-sticky, rolling-deploy]
- name: Revoke previously assigned partitions
  wording: [Revoke previously assigned partitions, Revoking previously assigned partitions]
  meaning: The member is giving these partitions up in good order, and can still commit. An eager member gives up all of them at every rebalance.
  causes: [A rebalance., The consumer is closing.]
  lessons: [eager-vs-cooperative]
- name: Adding newly assigned partitions
  wording: [Adding newly assigned partitions, Setting newly assigned partitions]
  meaning: The member has gained these partitions. An empty list means that it gained none.
  causes: [An empty list is usual in a cooperative first round and for a standby.]
  lessons: [cooperative-sticky, standbys]
- name: Lost previously assigned partitions
  wording: [Lost previously assigned partitions, Giving away all assigned partitions as lost]
  meaning: The member found that it is no longer in the group. Others may own its partitions already, and it cannot commit for them.
  causes: [It passed max.poll.interval.ms., Its session ran out.]
  lessons: [long-pause, slow-batch]
- name: need to revoke partitions and re-join
  wording: [need to revoke partitions]
  meaning: Not a fault. A cooperative member has given up the partitions that must move, and starts the second round.
  causes: [A member joined.]
  lessons: [cooperative-sticky]
- name: cached metadata has changed
  wording: [cached metadata has changed]
  meaning: The group's leader saw that the subscribed topics changed, and starts a rebalance.
  causes: [Partitions were added., A subscribed topic was created or deleted.]
  lessons: [adding-partitions, unread-partitions]
- name: Found no committed offset
  wording: [Found no committed offset for partition]
  meaning: The group has no commit for this partition, so auto.offset.reset chooses where to start.
  causes: [The group or the partition is new., The group.id changed., The offsets expired while the group was empty.]
  lessons: [offset-reset, holiday]
- name: Resetting offset for partition
  wording: [Resetting offset for partition]
  meaning: The consumer jumped to the start or the end of a partition. It may be skipping records or repeating them.
  causes: [There was no committed offset., The committed offset was no longer in the log., The application called seekToBeginning() or seekToEnd().]
  lessons: [offset-reset, silent-jump]
- name: Setting offset to the committed offset
  wording: [Setting offset for partition * to the committed offset]
  meaning: Not a fault. A partition's new owner starts from the group's last commit.
  causes: [Whatever was processed after that commit is processed again.]
  lessons: [at-least-once]
- name: auto-commit of offsets failed
  wording: [auto-commit of offsets * failed, Offset commit failed on partition]
  meaning: A commit failed. With auto-commit the application is not told. Unless a later commit succeeds, the records are delivered again.
  causes: [The consumer is no longer in the group., The coordinator moved.]
  lessons: [slow-batch-auto-commit, losing-a-broker]
- name: Group coordinator is unavailable or invalid
  wording: [is unavailable or invalid, Marking the coordinator * dead, Marking coordinator unknown, Discovered group coordinator]
  meaning: The consumer is looking up its coordinator, as it does at start and after losing touch. It keeps its partitions meanwhile.
  causes: [A broker stopped or restarted., The consumer was paused or cut off.]
  lessons: [losing-a-broker]
- name: Finished loading of metadata
  wording: [Finished loading of metadata from, Finished loading offsets and group metadata]
  meaning: A broker has replayed a partition of __consumer_offsets and now coordinates its groups. They could not commit or rebalance until then.
  causes: [A long time here means that the partition is not being compacted.]
  lessons: [slow-recovery]
- name: tombstone records while cleaning up group metadata
  wording: [tombstone records while cleaning up group metadata, Removed * expired offsets]
  meaning: The coordinator's periodic check deleted offsets that had outlived offsets.retention.minutes.
  causes: [A group was empty for longer than the retention. That is 7 days by default.]
  lessons: [offset-expiry, holiday]
- name: has no active members
  wording: [has no active members, with generation * is now empty]
  meaning: Nobody is in the group. Its offsets are kept for offsets.retention.minutes.
  causes: [All consumers are stopped or evicted., The consumers use assign() and so never join.]
  lessons: [offset-expiry, manual-assignment]
- name: Replacing previously mapped member
  wording: [Replacing previously mapped member, temporarily left the consumer group]
  meaning: A static member is restarting. Its partitions are kept for the process that comes back with the same group.instance.id.
  causes: [A normal restart. If it repeats every few seconds then two processes share the id.]
  lessons: [static-members, shared-instance-id]
- name: Computed a new target assignment
  wording: [Computed a new target assignment for epoch, Bumped group epoch to, Reconciling assignment with local epoch]
  meaning: A KIP-848 group has changed. Each member moves toward the new target in its own heartbeats.
  causes: [A member joined or left., A subscription or a topic changed.]
  lessons: [kip848]
- name: Converted the classic group to a consumer group
  wording: [Converted the * group to a * group]
  meaning: The group changed protocol and kept its offsets.
  causes: [The first KIP-848 member joined or the last one left.]
  lessons: [migrating-to-kip848]
