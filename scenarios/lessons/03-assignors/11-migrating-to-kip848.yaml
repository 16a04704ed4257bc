title: Moving a live group to KIP-848
about: One rolling restart does it, once the classic settings are gone.
lesson:
  show: [producer, consumers, group, leader, generation]
  try: >-
    Rewind to 22 s and stop the only KIP-848 member with `:stop: a`. The group turns classic
    again, until b restarts.
duration: 48s
topics:
  orders: {partitions: 4}
groups:
  billing:
    topics: [orders]
    consumers: [a, b]
    config: {auto.offset.reset: earliest, auto.commit.interval.ms: 1000, partition.assignment.strategy: cooperative-sticky}
    process: {commit-on-revoke: true}
steps:
  - {at: 0s, produce: {topic: orders, rate: 8, partition: round-robin}}
  - {at: 0s, start: billing}
  - {at: 8s, expect: {protocol: classic}}
  - at: 8s
    ask:
      question: >-
        This classic group sets partition.assignment.strategy. We restart a with
        group.protocol=consumer, and change nothing else. What happens?
      choices: [a joins, The strategy is ignored, a fails to start]
      answer: a fails to start
  - {at: 10.5s, stop: a}
  - {at: 11s, configure: {consumer: billing, config: {group.protocol: consumer}}}
  - {at: 12.5s, start: a}
  - {at: 14s, expect: {running: 1, happened: ConfigException}}
  - at: 14s
    say:
      text: >-
        a failed with a ConfigException. The broker now decides the assignor and the timing. So
        remove partition.assignment.strategy, session.timeout.ms and heartbeat.interval.ms.
      pane: events
      pause: true
  - {at: 15s, configure: {consumer: billing, config: {partition.assignment.strategy: null}}}
  - {at: 16.5s, start: a}
  - {at: 24s, expect: {protocol: consumer, members: 2, held: 4}}
  - at: 24s
    say:
      text: >-
        This time a joined, and the coordinator converted the group as it ran: the heading has
        an epoch. b is marked classic, and the coordinator translates for it.
      pane: picture
      pause: true
  - {at: 28s, stop: b}
  - {at: 33s, start: b}
  - {at: 46s, expect: {protocol: consumer, state: Stable, members: 2, lost: 0, duplicates: 0, waiting: <= 1}}
  - at: 46s
    say:
      text: >-
        b has restarted too, and the move is done. The group kept its commits, and never had to
        stop as a whole.
      show: [commit]
      pause: true
  - at: 46s
    say:
      text: >-
        This group was stable when a joined. Do not start both kinds together in an empty one.
        Through a bug in Kafka 4.3.1, a KIP-848 member that arrives during the first classic
        join dies of UnknownServerException.
      pause: true
  - at: 46s
    say:
      text: >-
        These commits are automatic, which needs care after the move. Under KIP-848, the Java
        client's auto-commit can cover a batch that is still being worked on, so a crash can
        lose records.
      pause: true
