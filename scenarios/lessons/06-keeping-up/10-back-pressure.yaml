title: Back-pressure
about: When the work slows down, pause the partitions and keep polling.
lesson:
  show: [producer, consumers, lag, poll-timer]
  try: >-
    Lift the limit, and see what piles up in memory: `kafkasim compare back-pressure --vary
    process.max-in-flight=100,100000 --show peak_in_flight`
duration: 50s
topics:
  orders: {partitions: 2}
services:
  db: {concurrency: 10}
groups:
  billing:
    topics: [orders]
    consumers: [a]
    config: {auto.offset.reset: earliest, max.poll.records: 20, max.poll.interval.ms: 10000}
    process: {time: 100ms, service: db, model: keys, workers: 10, max-in-flight: 100, commit-interval: 200ms}
steps:
  - {at: 0s, produce: {topic: orders, rate: 50, keys: 100}}
  - {at: 0s, start: a}
  - {at: 9s, expect: {in_flight: < 20, paused: 0}}
  - at: 9s
    say:
      text: >-
        These are a's workers. They call a database, and keep up with 50 records a second.
        Records that are polled but not finished are called in flight. a allows itself about
        100.
      pane: workers
      pause: true
  - at: 9s
    ask:
      question: >-
        The database becomes ten times slower for 20 s. a must still poll every 10 s. What
        should it do once 100 are in flight?
      choices:
        - Stop polling until there is room
        - Keep taking records
        - Pause its partitions, and keep polling
      answer: Pause its partitions, and keep polling
  - {at: 10s, slow-service: {service: db, factor: 10, for: 20s}}
  - {at: 25s, expect: {peak_in_flight: <= 120, paused: 2, waiting: '> 500', members: 1}}
  - at: 25s
    say:
      text: >-
        a has paused both partitions. After pause(), poll() returns nothing from them, so the
        number in flight stays near 100, and a's memory stays flat.
      pane: workers
      pause: true
  - at: 25s
    say:
      text: >-
        An empty poll still counts, so a's poll timer stays full and it keeps its lines. The
        backlog waits safely in Kafka, as lag. This is back-pressure.
      pane: picture
      pause: true
  - {at: 49s, expect: {lag: < 25, generation: 1, duplicates: 0, never: poll-timeout}}
  - at: 49s
    say:
      text: >-
        The database recovered, and a resumed: the chart of lag comes back down. The only
        rebalance was the one at the start.
      pane: charts
      pause: true
