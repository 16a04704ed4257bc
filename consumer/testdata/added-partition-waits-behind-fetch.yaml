title: A partition gained beside idle ones yields records two fetch waits later
duration: 30s
topics: {orders: 2}
groups:
  g: {topics: [orders], consumers: [a, b], config: {auto.offset.reset: earliest, partition.assignment.strategy: cooperative-sticky}}
steps:
  - {at: 0s, produce: {topic: orders, count: 2, partition: round-robin}}
  - {at: 0s, start: g}
  - {at: 13s, stop: b}
  - {at: 14s, produce: {topic: orders, count: 1, partition: 1}}
  - {at: 15.1s, expect: {consumer: a, held: 2}}
  - {at: 15.4s, expect: {processed: 2}}
  - {at: 16.1s, expect: {processed: 3}}
