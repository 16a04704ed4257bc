title: New members get nothing for minutes
about: You scale out to clear a backlog, and the new consumers sit idle.
lesson:
  show: [consumers, group]
  try: >-
    Press v to play the variant called fixed, or read it with `kafkasim run blocked-join
    --variant fixed`
duration: 3m30s
topics:
  orders: {partitions: 3}
groups:
  billing:
    topics: [orders]
    consumers: [a, b, c]
    config: {auto.offset.reset: earliest}
    process: {time: 400ms}
variants:
  fixed: {max.poll.records: 10}
steps:
  - at: 0s
    say:
      text: >-
        a starts on a backlog of 3,000 records, at 400 ms each. After 10 s you start b and c to
        help.
      pause: true
  - {at: 0s, produce: {topic: orders, count: 3000, partition: round-robin}}
  - {at: 0s, start: a}
  - {at: 10s, start: [b, c]}
  - {at: 20s, variant: fixed, expect: {state: Stable, working: 3}}
  - at: 20s
    variant: fixed
    say:
      text: >-
        With batches of ten, a was back in poll() within 4 s. All three have a line, and are at
        work.
      pause: true
  - at: 1m
    variant: base
    ask:
      question: b and c started 50 s ago, and still have no partitions. What are they waiting for?
      choices: [The initial rebalance delay, a's session to run out, a's next call to poll()]
      answer: a's next call to poll()
  - at: 1m1s
    variant: base
    say:
      text: >-
        The heading says that the group waits for a, and a member rejoins only inside poll(). a
        is part of the way through a batch of 500 records of 400 ms: 200 s in all.
      pause: true
  - {at: 3m, variant: base, expect: {state: PreparingRebalance, working: 1, never: {event: assigned, consumer: b}}}
  - {at: 3m25s, variant: base, expect: {state: Stable, working: 3}}
  - at: 3m25s
    variant: base
    say:
      text: >-
        a finished its 500, and at last all three have a line. Smaller batches make quicker
        rebalances.
      pause: true
