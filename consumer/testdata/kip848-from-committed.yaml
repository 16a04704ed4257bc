title: A KIP-848 consumer takes two turns of its loop to check a committed offset
duration: 12s
topics: {orders: 1}
groups:
  g: {topics: [orders], consumers: [a], config: {group.protocol: consumer, auto.offset.reset: earliest}}
steps:
  - {at: 0s, produce: {topic: orders, count: 1}}
  - {at: 0s, start: a}
  - {at: 110ms, expect: {processed: 1}}
  - {at: 2s, stop: a}
  - {at: 5s, produce: {topic: orders, count: 1}}
  - {at: 10s, start: a}
  - {at: 10.25s, expect: {held: 1, processed: 1}}
  - {at: 10.35s, expect: {processed: 2}}
