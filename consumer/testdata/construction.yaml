title: Settings that are wrong only together stop the constructor
duration: 1s
topics: {orders: 1}
groups:
  g:
    topics: [orders]
    consumers:
      a: {config: {heartbeat.interval.ms: 45000}}
      b: {config: {group.remote.assignor: range}}
      c: {config: {group.protocol: consumer, heartbeat.interval.ms: 3000}}
      d: {config: {group.protocol: consumer, group.remote.assignor: nonesuch}}
steps:
  - {at: 0s, start: g}
  - at: 1s
    expect:
      running: 0
      happened:
        - {event: error, consumer: a, error: IllegalArgumentException}
        - {event: error, consumer: b, error: ConfigException}
        - {event: error, consumer: c, error: ConfigException}
        - {event: error, consumer: d, error: UnsupportedAssignorException}
