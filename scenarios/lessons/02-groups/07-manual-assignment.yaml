title: Reading without joining
about: assign() takes partitions directly. Nobody shares them out or takes over.
lesson:
  show: [producer, consumers, group, commit, lag]
  try: "Rewind to 20 s and bring b back with `:start: b`. It goes on from its commit."
duration: 62s
topics:
  orders: {partitions: 2}
groups:
  billing:
    consumers:
      a: {assign: [orders-0]}
      b: {assign: [orders-1]}
    config: {auto.offset.reset: earliest, auto.commit.interval.ms: 1000}
steps:
  - {at: 0s, produce: {topic: orders, rate: 4, partition: round-robin}}
  - at: 0s
    say:
      text: >-
        So far consumers called subscribe(), and the group gave them partitions. a and b call
        assign() instead, and each names its own partition.
      pause: true
  - {at: 0s, start: billing}
  - {at: 2s, expect: {held: 2, members: 0, processed: '> 0'}}
  - at: 2s
    say:
      text: >-
        They are reading already, with no join and no three-second wait. Each box says "not a
        member": the coordinator will only store their commits.
      pause: true
  - {at: 7s, expect: {committed: '> 0'}}
  - at: 7s
    ask:
      question: b's process dies. Who reads orders-1 then?
      choices: ["a, at once", "a, after a timeout", Nobody]
      answer: Nobody
  - {at: 8s, crash: b}
  - at: 9s
    say:
      text: b has crashed. Watch the lag of orders-1.
  - {at: 61s, expect: {held: 1, rebalances: 0, waiting: '> 100'}}
  - at: 61s
    say:
      text: >-
        orders-1 still has no line, and its lag only grows. Without membership there are no
        heartbeats and no rebalances. With assign(), noticing a failure and replacing the reader
        is your job.
      pause: true
