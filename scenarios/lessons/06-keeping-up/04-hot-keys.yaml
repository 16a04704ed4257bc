title: A hot key
about: One busy key overloads one partition, and more consumers cannot help.
lesson:
  show: [producer, consumers, lag]
  try: >-
    More partitions do not help either: `kafkasim compare hot-keys --vary partitions=4,16 --show
    peak_lag,latency_p99_ms`
duration: 44s
topics:
  orders: {partitions: 4}
groups:
  billing:
    topics: [orders]
    consumers: [a, b, c, d, e, f]
    config: {auto.offset.reset: earliest, max.poll.records: 5}
    process: {time: 100ms, commit: after-batch}
steps:
  - {at: 0s, start: [a, b, c, d]}
  - at: 0s
    say:
      text: >-
        Four consumers can finish 40 records a second, and only 24 will arrive. But one large
        customer sends 60% of them, all with the same key.
      pause: true
  - at: 0s
    ask:
      question: Does the group keep up?
      choices:
        - Yes, with room to spare
        - Three partitions do, and one does not
        - No partition does
      answer: Three partitions do, and one does not
  - {at: 7s, produce: {topic: orders, rate: 24, keys: 50, hot: 60%}}
  - {at: 25s, expect: {partition: orders-1, lag: '> 90'}}
  - {at: 25s, expect: {partition: orders-0, lag: < 5}}
  - {at: 25s, expect: {partition: orders-2, lag: < 5}}
  - {at: 25s, expect: {partition: orders-3, lag: < 5}}
  - at: 25s
    say:
      text: >-
        That key, key-0, is hot. All its records go to orders-1, which gets over 14 a second. b
        can finish only ten, so that row's lag grows. We start e and f to help.
      pause: true
  - {at: 26s, start: [e, f]}
  - {at: 42s, expect: {partition: orders-1, lag: '> 180'}}
  - {at: 42s, expect: {idle_members: 2}}
  - at: 42s
    say:
      text: >-
        No help: e and f have no line, and orders-1 is further behind. Look at lag by partition,
        not just the total. The cures are a finer key, quicker work, or giving up that key's
        order.
      pause: true
