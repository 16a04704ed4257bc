title: Scaling out
about: More consumers help, up to the number of partitions.
lesson:
  show: [producer, consumers, lag]
  try: >-
    Rewind to 35 s and add traffic with `:produce: {topic: orders, rate: 30, partition:
    round-robin}`. Do the spare members help?
duration: 50s
topics:
  orders: {partitions: 4}
groups:
  billing:
    topics: [orders]
    consumers: [a, b, c, d, e, f]
    config: {auto.offset.reset: earliest, max.poll.records: 5}
    process: {time: 100ms, commit: after-batch}
steps:
  - {at: 0s, produce: {topic: orders, rate: 20, partition: round-robin}}
  - {at: 0s, start: a}
  - at: 0s
    say:
      text: >-
        Twenty records arrive each second, over four partitions. One record takes 100 ms, so one
        consumer can finish ten a second.
      pause: true
  - {at: 9.9s, expect: {waiting: '> 120'}}
  - at: 9.9s
    say:
      text: >-
        a works flat out, but every row's lag grows: ten records a second in all. We start b, c
        and d. Adding processes is called scaling out.
      pause: true
  - {at: 10s, start: [b, c, d]}
  - {at: 28s, expect: {members: 4, lag: < 10}}
  - at: 28s
    say:
      text: >-
        Four can finish 40 a second, and the spare 20 cleared the lag. Under the charts, latency
        is the time from written to done: half of the records took at most p50, and 99 in 100 at
        most p99.
      pane: charts
      pause: true
  - at: 28s
    say:
      text: Each of the four has one partition, and keeps up with it.
      pane: picture
      pause: true
  - at: 28s
    ask:
      question: We start two more, making six. How many records a second can the group finish now?
      choices: [40, 50, 60]
      answer: 40
  - {at: 29s, start: [e, f]}
  - {at: 36s, produce: {topic: orders, count: 400, partition: round-robin}}
  - {at: 36s, expect: {members: 6, idle_members: 2, processed: 715..721}}
  - {at: 46s, expect: {working: 4, processed: 1110..1121}}
  - at: 46s
    say:
      text: >-
        Still 40. A burst of 400 records has left a backlog in every row, yet e and f have no
        line. To go faster you need more partitions, or more speed inside each consumer.
      pause: true
