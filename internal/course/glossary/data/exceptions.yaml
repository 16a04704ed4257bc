# "wording" holds pieces of Kafka's own messages; * stands for any text.
- name: CommitFailedException
  wording:
    - Commit cannot be completed since the group has already rebalanced
    - consumer is not part of an active group
  meaning: The commit was refused because this consumer is not a current member. The work since its last commit will be done again.
  causes:
    - A batch took longer than max.poll.interval.ms. Lower max.poll.records or raise the interval.
    - The process was frozen or cut off for longer than its session.
    - An assign() consumer uses the group.id of a group that has members. The message still blames slow polling.
  lessons: [slow-batch, long-pause, shared-group-id]
- name: RebalanceInProgressException
  wording:
    - consumer is undergoing a rebalance for auto partition assignment
    - consumer group is executing a rebalance at the moment
    - consumer member's generation is already stale
    - The group is rebalancing, so a rejoin is needed
  meaning: The group is rebalancing. From a heartbeat this is routine news. From a commit it means poll again, then commit again.
  causes: [A cooperative member keeps processing during a rebalance and commits in the middle of it.]
  lessons: [cooperative-sticky, join-and-sync]
- name: FencedInstanceIdException
  wording:
    - another consumer with the same group.instance.id has registered
    - has been fenced by another instance
    - fenced group.instance.id
    - Get fenced exception for group.instance.id
  meaning: Another process joined with the same group.instance.id and took this one's place. This consumer cannot go on.
  causes: [Every replica has the same id in its configuration., A replacement started while the old process was still running.]
  lessons: [shared-instance-id, static-members]
- name: UnreleasedInstanceIdException
  wording: [The instance ID is still used by another member, cannot join the group because the instance id is owned by]
  meaning: In a KIP-848 group another member still holds this group.instance.id. Here the newcomer is refused, the reverse of a classic group.
  causes: [Two processes share an id., The old process crashed and its session has not ended yet.]
  lessons: [kip848-static-duplicate-id, static-members]
- name: InconsistentGroupProtocolException
  wording: [supported protocols are incompatible with those of existing members]
  meaning: This consumer lists no assignor that all the current members list, so it may not join.
  causes: [A deploy swapped one strategy for another in one step. List both first., Another application uses the same group.id.]
  lessons: [no-common-assignor, rolling-upgrade]
- name: InvalidSessionTimeoutException
  wording: [The session timeout is not within the range allowed by the broker]
  meaning: The broker does not allow this session.timeout.ms. Its default range is 6 s to 30 min.
  causes: [The timeout was lowered to notice crashes sooner. group.min.session.timeout.ms sets the floor.]
  lessons: [join-session-too-short, crash]
- name: GroupMaxSizeReachedException
  wording: [has reached its maximum size, has reached its maximum capacity, already has the configured maximum number of members]
  meaning: The group has as many members as the broker's group.max.size or group.consumer.max.size allows.
  causes: [Too many replicas., Crashed members still count until their sessions end.]
  lessons: [join-group-full]
- name: UnknownMemberIdException
  wording: [The coordinator is not aware of this member]
  meaning: The coordinator has no such member. A consumer that was one loses its partitions and joins again.
  causes: [Its session ran out during a freeze or a network fault., It missed a rebalance., An assign() consumer committed to a group that has members.]
  lessons: [long-pause, shared-group-id]
- name: IllegalGenerationException
  wording: [Specified group generation id is not valid]
  meaning: The request carried a generation that is not the group's current one. The consumer loses its partitions and joins again.
  causes: [The group finished a rebalance without this member.]
  lessons: [long-pause]
- name: MemberIdRequiredException
  wording: [need to re-join with the given member-id, needs to have a valid member id, Created a new member id * and requesting the member to rejoin]
  meaning: Not a fault. A new member's first JoinGroup only fetches an id, and it joins again at once.
  causes: [A consumer started. If it repeats then members are restarting or being evicted.]
  lessons: [join-and-sync]
- name: FencedMemberEpochException
  wording: [The member epoch is fenced by the group coordinator, The consumer group member has a * member epoch]
  meaning: A KIP-848 member's epoch is not the one that the coordinator has for it. It loses its partitions and joins again.
  causes: [The member missed replies during a network fault or a long pause.]
  lessons: [kip848, kip848-freeze]
- name: StaleMemberEpochException
  wording: [The member epoch is stale]
  meaning: A KIP-848 member committed with an old epoch, for a partition that it did not hold throughout.
  causes: [The partition moved while the commit was on its way.]
  lessons: [kip848]
- name: UnsupportedAssignorException
  wording: [The assignor or its version range is not supported]
  meaning: group.remote.assignor names an assignor that the broker does not have. By default it has uniform and range.
  causes: [A client-side name such as cooperative-sticky was carried over to KIP-848.]
  lessons: [migrating-to-kip848]
- name: GroupIdNotFoundException
  wording: [Cannot upgrade classic group]
  meaning: There is no group of the expected type with this id.
  causes: [A KIP-848 member joined a live classic group that may not be converted., The group was deleted when its offsets expired.]
  lessons: [migrating-to-kip848, offset-expiry]
- name: GroupNotEmptyException
  wording: [The group is not empty, Assignments can only be reset if the group]
  meaning: A group cannot be deleted, nor its offsets reset, while it has members.
  causes: [A consumer is still running., A crashed or static member stays until its session ends.]
  lessons: [replaying]
- name: NoOffsetForPartitionException
  wording: [Undefined offset with no reset policy]
  meaning: The group has no commit for this partition, and auto.offset.reset=none forbids guessing.
  causes: [The group or the partition is new., The group's offsets expired.]
  lessons: [offset-reset, offset-expiry]
- name: OffsetOutOfRangeException
  wording: [is out of range for partition, The requested offset is not within the range of offsets]
  meaning: The consumer asked for an offset that the log does not hold. Unless auto.offset.reset is none, it only logs this and jumps.
  causes: [Retention deleted records before the group read them., The topic was deleted and created again.]
  lessons: [silent-jump]
- name: RecordDeserializationException
  also: [SerializationException]
  wording: [Error deserializing * for partition, please seek past the record to continue consumption]
  meaning: A record's bytes could not be decoded. The position stays on it, so every poll() throws until the application seeks past it.
  causes: [A producer wrote another format or schema.]
  lessons: [endless-error, poison-records]
- name: InvalidGroupIdException
  wording: [To use the group management or offset commit APIs]
  meaning: The consumer has no group.id, so it can neither subscribe nor commit. The Java client does not make one up.
  causes: [group.id was left out.]
  lessons: [console-consumer]
- name: InvalidConfigurationException
  wording: [enable.auto.commit cannot be set to true when default group id]
  meaning: The consumer's settings contradict each other.
  causes: [enable.auto.commit=true with no group.id.]
  lessons: [console-consumer]
- name: ConfigException
  wording: [cannot be set when group.protocol]
  meaning: The consumer refused its settings as it was constructed.
  causes:
    - group.protocol=consumer with session.timeout.ms, heartbeat.interval.ms or partition.assignment.strategy still set.
    - group.remote.assignor with the classic protocol.
  lessons: [migrating-to-kip848]
- name: IllegalArgumentException
  wording: [Heartbeat must be set lower than the session timeout]
  meaning: A general Java error. From a consumer's constructor it usually means that two timeouts do not fit together.
  causes: [heartbeat.interval.ms is not below session.timeout.ms.]
  lessons: [heartbeats]
- name: IllegalStateException
  wording: [No current assignment for partition, Must configure at least one partition assigner]
  meaning: A general Java error. From a consumer it means that the call makes no sense in its present state.
  causes: [seek() or pause() on a partition that the consumer does not hold., subscribe() with an empty partition.assignment.strategy.]
  lessons: [replaying]
- name: TimeoutException
  wording: [expired before successfully committing offsets]
  meaning: A blocking call such as commitSync() kept retrying for default.api.timeout.ms and gave up. A producer's transactional calls wait for max.block.ms.
  causes: [The coordinator is unreachable or still loading.]
  lessons: [slow-recovery, losing-a-broker]
- name: RetriableCommitFailedException
  wording: [Offset commit failed with a retriable exception]
  meaning: An asynchronous commit met a passing fault. It is not retried, but the next commit covers it.
  causes: [The coordinator moved or could not be reached.]
  lessons: [losing-a-broker]
- name: CoordinatorLoadInProgressException
  wording: [The coordinator is loading, is loading the group]
  meaning: The group's new coordinator is still replaying its partition of __consumer_offsets. Joins and commits are retried meanwhile.
  causes: [A broker stopped or restarted., If it lasts minutes then __consumer_offsets is not being compacted.]
  lessons: [slow-recovery, losing-a-broker]
- name: NotCoordinatorException
  wording: [This is not the correct coordinator]
  meaning: The group's coordinator has moved. The client looks it up again by itself.
  causes: [A broker stopped or restarted.]
  lessons: [losing-a-broker]
- name: CoordinatorNotAvailableException
  wording: [The coordinator is not available]
  meaning: No broker can coordinate the group just now. The client keeps trying.
  causes: [The group's partition of __consumer_offsets has no leader.]
  lessons: [losing-a-broker]
- name: NotLeaderOrFollowerException
  wording: [the broker is not the current leader]
  meaning: The partition is served by another broker now. The client refreshes its metadata and goes there.
  causes: [A broker stopped or restarted.]
  lessons: [losing-a-broker]
- name: NetworkException
  also: [DisconnectException]
  wording: [The server disconnected before a response was received, Broker may not be available, Node may not be available]
  meaning: The connection to a broker was lost or could not be made. That alone removes nobody from a group.
  causes: [A broker is down., A network fault.]
  lessons: [losing-a-broker]
- name: UnknownTopicOrPartitionException
  wording: [This server does not host this topic-partition, Received unknown topic or partition error]
  meaning: The broker does not know this topic or partition.
  causes: [The name is misspelt., The topic was only just created or deleted.]
  lessons: [pattern-new-topic]
- name: OffsetMetadataTooLarge
  wording: [The metadata field of the offset request was too large]
  meaning: The text stored with a commit is longer than the broker's offset.metadata.max.bytes.
  causes: [A worker pool lists finished offsets there and one old record is stuck.]
  lessons: [acknowledgement-gaps]
- name: UnstableOffsetCommitException
  wording: [unstable offsets]
  meaning: An open transaction holds offsets for this partition, so its next reader waits to see whether it commits.
  causes: [A transactional consumer died. The wait ends when it restarts or its transaction times out.]
  lessons: [transactions]
- name: ProducerFencedException
  wording: [There is a newer producer with the same transactionalId]
  meaning: This producer may write no more, and its open transaction was aborted.
  causes: [Another process started with the same transactional.id., The transaction outlasted transaction.timeout.ms.]
  lessons: [transactions]
- name: InvalidProducerEpochException
  wording: [Producer attempted to produce with an old epoch]
  meaning: The broker has already ended the transaction that this write belongs to.
  causes: [The transaction outlasted transaction.timeout.ms., Another process took the transactional.id.]
  lessons: [transactions]
- name: InvalidTxnStateException
  wording: [attempted a transactional operation in an invalid state]
  meaning: The producer's request does not fit the state that its transaction is in.
  causes: [It tried to commit a transaction that had already been aborted.]
  lessons: [transactions]
- name: KafkaException
  wording: [Unexpected error in InitProducerIdResponse]
  meaning: The parent of Kafka's exceptions, thrown for an error that the client has no rule for. Its message or its cause says which.
  causes: [initTransactions() asked for a transaction.timeout.ms above the broker's transaction.max.timeout.ms.]
  lessons: [transactions]
- name: InvalidTxnTimeoutException
  wording: [The transaction timeout is larger than the maximum value allowed]
  meaning: transaction.timeout.ms is above the broker's transaction.max.timeout.ms.
  causes: [The timeout was raised on the client only.]
  lessons: [transactions]
