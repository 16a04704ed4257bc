title: Auto-commit waits for the next poll, and covers only earlier polls
duration: 30s
topics: {orders: 1}
groups:
  g: {topics: [orders], consumers: [a], config: {auto.offset.reset: earliest, max.poll.records: 10}, process: {time: 1s}}
steps:
  - {at: 0s, produce: {topic: orders, count: 30}}
  - {at: 0s, start: a}
  - {at: 12.9s, expect: {position: 10, committed: 0}}
  - {at: 13.1s, expect: {position: 20, committed: 10}}
