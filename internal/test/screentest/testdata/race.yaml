duration: 30s
topics: {input: {partitions: 2}}
groups:
  one: {topics: [input], consumers: [a], process: {time: 100ms}}
  two: {topics: [input], consumers: [b, c], process: {time: 100ms}}
  pool: {topics: [input], consumers: [d], process: {time: 100ms, model: keys, workers: 10}}
steps:
  - {at: 0s, start: [a, b, c, d]}
  - {at: 8s, produce: {topic: input, count: 100, keys: 100, partition: round-robin}}
