title: A member with a pattern joins even if it calls poll(0) on a timer
duration: 15s
topics: {orders: 2}
groups:
  g: {pattern: 'ord.*', consumers: [a], process: {poll-every: 500ms}}
steps:
  - {at: 0s, start: a}
  - {at: 15s, expect: {state: Stable, held: 2}}
