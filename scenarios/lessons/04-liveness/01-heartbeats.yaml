title: Who sends the heartbeats?
about: A consumer has two threads, and two clocks that can run out.
lesson:
  show: [producer, consumers, group, heartbeat]
  myth: poll() sends the heartbeats.
  try: >-
    Rewind to 12 s and stop both of b's threads with `:freeze: {consumer: b, for: 20s}`. Which
    clock runs out?
duration: 36s
topics:
  orders: {partitions: 4}
groups:
  billing:
    topics: [orders]
    consumers: [a, b]
    config: {auto.offset.reset: earliest, session.timeout.ms: 10000, max.poll.interval.ms: 30000}
    process: {commit: after-batch}
steps:
  - {at: 0s, produce: {topic: orders, rate: 8, partition: round-robin}}
  - {at: 0s, start: billing}
  - at: 8s
    say:
      text: >-
        The coordinator removes a member that it has not heard from for session.timeout.ms: 45 s
        by default, and 10 s here. The bar in each box is that clock. Each heartbeat or commit
        winds it up again.
      show: [session]
      pause: true
  - at: 8s
    ask:
      question: b's code hangs for 22 s, and does not call poll(). Is b removed?
      choices: ["Yes, after 10 s", "No"]
      answer: "No"
  - {at: 10s, stall: {consumer: b, for: 22s}}
  - at: 10s
    say:
      text: b is stalled. Watch its session bar.
  - {at: 28s, expect: {members: 2, generation: 1, owner: {orders-2: b}, never: member-expired}}
  - at: 28s
    say:
      text: >-
        No. b's records pile up, but its session stays wound up. The Java client sends
        heartbeats from a background thread, so they show only that the process is alive. Other
        clients differ: see the chapter Your client.
      pause: true
  - {at: 28s, expect: {lag: '> 60'}}
  - at: 28s
    say:
      text: >-
        A second clock, poll, is running down in b's box. max.poll.interval.ms limits the time
        between polls: 5 minutes by default, and 30 s here. Until then b keeps its partitions,
        and nobody reads them.
      show: [poll-timer]
      pause: true
  - {at: 35s, expect: {generation: 1, lag: <= 1}}
  - at: 35s
    say:
      text: >-
        b woke in time, and its records have their ticks. Two threads, two clocks: the session
        catches a dead process, and the poll interval catches a stuck one.
      pause: true
