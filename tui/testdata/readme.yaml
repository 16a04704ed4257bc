title: A crash costs the 45 s session timeout
duration: 70s
topics:
  orders: {partitions: 4}
groups:
  billing:
    topics: [orders]
    consumers: [a, b]
    config: {auto.offset.reset: earliest, partition.assignment.strategy: range}
    process: {time: 400ms}
steps:
  - {at: 0s, produce: {topic: orders, rate: 1, keys: [red, blue, green, pink, gold, grey, teal, lime]}}
  - {at: 0s, start: [a, b]}
  - {at: 16.5s, crash: b}
  - at: 17s
    say: b has crashed, but nobody has told the broker. b keeps its partitions until its session runs out, and their lag grows.
