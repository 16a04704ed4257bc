title: A long pause makes a zombie
about: A frozen consumer is replaced, wakes up, and carries on with its batch.
lesson:
  show: [consumers, group, commit, heartbeat, session]
  try: >-
    A longer session rides the pause out: `kafkasim compare long-pause --vary
    session.timeout.ms=10s,30s`
duration: 36s
topics:
  orders: {partitions: 2}
groups:
  billing:
    topics: [orders]
    consumers: [a, b]
    config: {session.timeout.ms: 10000}
    process: {time: 300ms, commit: after-batch}
steps:
  - {at: 0s, start: billing}
  - {at: 6.5s, produce: {topic: orders, count: 2, partition: round-robin}}
  - {at: 8s, produce: {topic: orders, count: 40, partition: round-robin}}
  - at: 10.4s
    say:
      text: >-
        b is in the middle of a batch of 20. Its whole process is about to freeze for 15 s, as
        in a long garbage collection. That stops the heartbeats too, and the session in its box
        is only 10 s.
      pause: true
  - {at: 10.5s, freeze: {consumer: b, for: 15s}}
  - {at: 23s, expect: {members: 1, owner: {orders-1: a}, happened: member-expired}}
  - at: 23s
    say:
      text: >-
        To the coordinator this looks like a crash, so it removed b. A removed member that does
        not know it is called a zombie. a has taken orders-1, and has begun b's batch again from
        the commit.
      show: [totals]
      pause: true
  - at: 23s
    ask:
      question: b wakes up. What does it do with the rest of its batch?
      choices: [Drops it, Processes it, Hands it to a]
      answer: Processes it
  - {at: 26.5s, expect: {working: 2, owner: {orders-1: a}}}
  - at: 26.5s
    say:
      text: >-
        b carries on with its batch. Two records of orders-1 are lit, one in each colour: two
        processes are working on the same partition at once.
      pause: true
  - {at: 34s, expect: {duplicates: 20, members: 2, happened: [CommitFailedException, {event: lost, consumer: b}]}}
  - at: 34s
    say:
      text: >-
        Kafka refused b's commit, and b then joined again. But the heading counts 20 repeats:
        the whole batch. Kafka can stop a zombie's commit. It cannot stop its work.
      pause: true
