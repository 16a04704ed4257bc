title: A fetch that has rested gets the least timeout too
duration: 12s
topics: {orders: 1}
groups:
  billing: {topics: [orders], consumers: [a], config: {fetch.max.wait.ms: 0, request.timeout.ms: 0}}
steps:
  - {at: 0s, start: a}
