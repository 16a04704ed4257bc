title: by_duration starts at the first recent record, and with none asks again every request.timeout.ms
duration: 100s
topics: {orders: 2}
groups:
  g: {topics: [orders], consumers: [a], config: {auto.offset.reset: 'by_duration:PT30S'}}
steps:
  - {at: 0s, produce: {topic: orders, count: 10, partition: round-robin}}
  - {at: 40s, produce: {topic: orders, count: 3, partition: 0}}
  - {at: 50s, start: a}
  - {at: 60s, produce: {topic: orders, count: 4, partition: 1}}
  - {at: 82s, expect: {processed: 3}}
  - {at: 85s, expect: {processed: 7}}
