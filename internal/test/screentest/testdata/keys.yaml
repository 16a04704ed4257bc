# Three keys on three partitions, and one slow consumer.
duration: 20s
topics: {orders: {partitions: 3}}
groups:
  billing:
    topics: [orders]
    consumers: [a]
    config: {auto.offset.reset: earliest}
    process: {time: 500ms}
steps:
  - {at: 1s, produce: {topic: orders, count: 6, rate: 1, keys: [green]}}
  - {at: 8s, produce: {topic: orders, count: 6, keys: [red, blue]}}
  - {at: 9s, start: a}
