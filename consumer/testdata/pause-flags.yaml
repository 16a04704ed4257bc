title: An eager rebalance forgets pause(), and a cooperative one does not
duration: 20s
topics: {orders: 2}
groups:
  g: {topics: [orders], consumers: [a, b]}
variants:
  cooperative: {partition.assignment.strategy: cooperative-sticky}
  kip848: {group.protocol: consumer}
steps:
  - {at: 0s, start: a}
  - {at: 4s, pause: a}
  - {at: 4.5s, expect: {paused: 2}}
  - {at: 5.5s, start: b}
  - {at: 20s, variant: base, expect: {state: Stable, paused: 0}}
  - {at: 20s, variant: cooperative, expect: {state: Stable, paused: 1}}
  - {at: 20s, variant: kip848, expect: {state: Stable, paused: 1}}
