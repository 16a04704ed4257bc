title: A crash costs the 45 s session timeout
duration: 70s
topics:
  orders: {partitions: 4}
groups:
  billing:
    topics: [orders]
    consumers: [a, b]
    config: {auto.offset.reset: earliest, partition.assignment.strategy: range}
    process: {time: 20ms}
variants:
  short: {session.timeout.ms: 10000}
steps:
  - {at: 0s, produce: {topic: orders, rate: 20, partition: round-robin}}
  - {at: 0s, start: [a, b]}
  - {at: 16.5s, crash: b}
  - at: 17s
    say: {text: "Nobody has told the broker. b keeps its partitions until its session ends, and their lag grows.", pane: members}
