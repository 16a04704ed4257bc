title: The poll loop
about: What poll() returns, and how position, work and commit differ.
lesson:
  show: [consumers, commit]
  try: >-
    See what smaller batches change: `kafkasim compare poll-loop --vary max.poll.records=1,10,30
    --show peak_in_flight,drain_ms`
duration: 35s
topics:
  orders: {partitions: 2}
groups:
  billing:
    topics: [orders]
    consumers: [a]
    config: {auto.offset.reset: earliest, max.poll.records: 10}
    process: {time: 500ms, commit: after-batch}
steps:
  - {at: 0s, produce: {topic: orders, count: 60, partition: round-robin}}
  - at: 0s
    say:
      text: >-
        A consumer is a loop. a calls poll() to get a batch of records, works through them, and
        calls poll() again. It commits after each batch. A box such as +19 stands for that many
        records that do not fit.
      pause: true
  - at: 0s
    ask:
      question: >-
        Two partitions hold 30 records each. The setting max.poll.records limits a batch to 10.
        What is in the first batch?
      choices: [Five from each partition, Ten from one partition, The ten oldest records]
      answer: Ten from one partition
  - {at: 0s, start: a}
  - {at: 4.3s, expect: {last_poll_records: 10, last_poll_partitions: 1, buffered: 50}}
  - at: 4.3s
    say:
      text: >-
        The batch has a's colour, and ends at the new mark: the position, the next offset that
        poll() will return. a has fetched all 60 into a buffer, and poll() hands them out one
        partition at a time.
      show: [position]
      pause: true
  - {at: 4.3s, expect: {position: 10, processed: 2, committed: 0}}
  - at: 4.3s
    say:
      text: >-
        Three numbers now differ. The position is already 10, but only two records have a tick,
        and there is no commit yet.
      pause: true
  - {at: 8.3s, expect: {committed: 10, position: 20}}
  - at: 8.3s
    say:
      text: >-
        The batch is done, so a commits 10 and polls again. The position jumps to 20, in the
        same partition.
      pause: true
  - {at: 17s, expect: {partition: orders-1, done: 0}}
  - {at: 17s, expect: {partition: orders-0, position: 30}}
  - at: 17s
    say:
      text: >-
        Three batches in a row came from orders-0, and orders-1 has no tick yet. The Java client
        empties what it has of one partition before it starts on the next. Other clients differ:
        see Your client.
      pause: true
  - {at: 34s, expect: {processed: 60, committed: 60}}
  - at: 34s
    say:
      text: >-
        Position, ticks and commit have met at 30. Remember the three: polled, done and
        committed. Kafka knows only the last. Most lost or repeated records come from the gaps
        between them.
      pause: true
