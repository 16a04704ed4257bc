title: A position that has been deleted jumps to the end under latest, and throws under none
duration: 20s
topics: {orders: 1}
groups:
  g: {topics: [orders], consumers: [a], offsets: {orders-0: 0}}
variants:
  none: {auto.offset.reset: none}
steps:
  - {at: 0s, produce: {topic: orders, count: 100}}
  - {at: 1s, delete-records: {topic: orders, before: 40}}
  - {at: 2s, start: a}
  - {at: 6s, variant: base, expect: {position: 100, processed: 0, happened: out-of-range}}
  - {at: 6s, variant: none, expect: {running: 0, happened: OffsetOutOfRangeException}}
