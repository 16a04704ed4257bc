title: Reading lag
about: Lag counts from the commit, so a healthy consumer shows a saw-tooth.
lesson:
  show: [producer, consumers]
  myth: Reported lag counts from the last record processed.
  try: "See it as Kafka's own tool prints it: `kafkasim describe reading-lag --at 17s`"
duration: 36s
topics:
  orders: {partitions: 1}
groups:
  billing:
    topics: [orders]
    consumers: [a]
    config: {auto.offset.reset: earliest}
    process: {time: 1ms}
steps:
  - {at: 0s, produce: {topic: orders, rate: 20}}
  - {at: 0s, start: a}
  - at: 0s
    say:
      text: >-
        Twenty records arrive each second. a finishes each one within milliseconds, and
        auto-commits every 5 s.
      pause: true
  - at: 9s
    ask:
      question: >-
        a is keeping up perfectly. What lag does Kafka's tool, kafka-consumer-groups, report?
      choices: [Always about 0, Anything from 0 to 100, More and more]
      answer: Anything from 0 to 100
  - {at: 17.8s, expect: {lag: 90..100, waiting: <= 1}}
  - at: 17.8s
    say:
      text: >-
        Nearly 100, though all but the newest record are ticked. Lag runs from the commit to the
        end of the log. The broker cannot see what has been processed.
      show: [commit, lag]
      pause: true
  - {at: 18.4s, expect: {lag: < 10}}
  - at: 18.4s
    say:
      text: >-
        One commit later it is nearly 0. The chart of lag is a saw-tooth, and one that keeps
        coming down is healthy. Next, a gets stuck.
      pane: charts
      pause: true
  - {at: 20s, stall: {consumer: a, for: 1m}}
  - {at: 34s, expect: {lag: '> 300', waiting: '> 270', state: Stable}}
  - at: 34s
    say:
      text: >-
        This is trouble: lag that does not come down. The heading still says stable. Alert on
        the trend, and allow for the rate times the commit interval.
      pane: charts
      show: [group]
      pause: true
