title: A group takes very long to recover after a broker stops
about: The partitions moved at once, but the group could not commit or rebalance for ages.
lesson:
  show: [consumers, group, brokers]
  try: >-
    Press v to play the variant called fixed, or read it with `kafkasim run slow-recovery
    --variant fixed`
duration: 10m25s
brokers: 3
broker: {log.cleaner.enable: false, offsets.topic.segment.bytes: 10000000}
topics:
  orders: {partitions: 500}
groups:
  billing:
    topics: [orders]
    consumers: [a, b]
    config: {auto.commit.interval.ms: 100}
variants:
  fixed: {broker.log.cleaner.enable: true}
steps:
  - at: 0s
    say:
      text: >-
        a will commit these 500 partitions ten times a second. After ten minutes its
        coordinator's broker is shut down, and b starts. Watch the heading.
      pause: true
  - {at: 0s, start: a}
  - {at: 10m, expect: {coordinator: 1}}
  - {at: 10m, stop-broker: 1}
  - {at: 10m1s, start: b}
  - at: 10m9s
    variant: base
    expect: {happened: coordinator-loading, never: [{event: coordinator-loaded, since: 10m}, {event: assigned, consumer: b}]}
  - at: 10m9s
    variant: base
    ask:
      question: >-
        The coordinator's broker stopped 9 s ago, and b still cannot join. What is the new
        coordinator doing?
      choices:
        - Reading every commit that the group ever made
        - Waiting for a's session to end
        - Copying the orders topic
      answer: Reading every commit that the group ever made
  - at: 10m9s
    variant: base
    say:
      text: >-
        The events show it replaying about three million records of __consumer_offsets. The
        broker's log cleaner, which should compact them to the latest commit for each partition,
        is off.
      pane: events
      pause: true
  - {at: 10m9s, variant: fixed, expect: {members: 2, state: Stable, happened: {event: coordinator-loaded, since: 10m}}}
  - at: 10m9s
    variant: fixed
    say:
      text: >-
        With compaction there was little to read. The heading has the group stable on another
        broker, and b has joined already.
      pause: true
  - {at: 10m24s, variant: base, expect: {members: 2, state: Stable, never: compacted}}
  - at: 10m24s
    variant: base
    say:
      text: >-
        b is in at last. Months of commits would take many minutes. Here log.cleaner.enable was
        false. Kafka has deprecated that setting and will remove it in 5.0, but a cleaner that
        has died has the same effect.
      pane: picture
      pause: true
