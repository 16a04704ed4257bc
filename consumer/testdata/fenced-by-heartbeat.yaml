title: A static member that is fenced by its heartbeat closes with lost
duration: 20s
topics: {orders: 2}
groups:
  g: {topics: [orders], consumers: [a, b], config: {group.instance.id: same}, process: {commit: never}}
steps:
  - {at: 0s, start: a}
  - {at: 7s, start: b}
  - {at: 8.9s, expect: {never: error}}
  - at: 10s
    expect:
      generation: 1
      happened: [{event: error, error: FencedInstanceIdException, times: 1}, {event: lost, consumer: a}]
      never: revoked
