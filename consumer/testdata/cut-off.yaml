title: A consumer that is cut off keeps its partitions, and its commit times out
duration: 2m
topics: {orders: 1}
groups:
  g: {topics: [orders], consumers: [a], config: {auto.offset.reset: earliest}, process: {time: 1s, commit: after-batch}}
steps:
  - {at: 0s, produce: {topic: orders, count: 5}}
  - {at: 0s, start: a}
  - {at: 7s, disconnect: {consumer: a, for: 80s}}
  - {at: 67s, expect: {members: 0, held: 1, happened: coordinator-lost, never: error}}
  - {at: 69s, expect: {happened: TimeoutException}}
  - {at: 2m, expect: {state: Stable, duplicates: 5, committed: 5, happened: lost}}
