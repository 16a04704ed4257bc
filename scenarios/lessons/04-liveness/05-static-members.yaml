title: Static members
about: A member with a fixed name can restart without a rebalance.
lesson:
  show: [producer, consumers, group, session, generation]
  try: >-
    Rewind to 8 s and start a second process with b's name: `:add-consumer: {group: billing,
    name: twin, config: {group.instance.id: b}}`. Who is thrown out?
duration: 44s
topics:
  orders: {partitions: 4}
groups:
  billing:
    topics: [orders]
    consumers: [a, b]
    config: {auto.offset.reset: earliest, group.instance.id: '{name}', session.timeout.ms: 15000}
    process: {commit: after-batch}
steps:
  - {at: 0s, produce: {topic: orders, rate: 8, partition: round-robin}}
  - {at: 0s, start: billing}
  - at: 8s
    say:
      text: >-
        A restart usually costs two rebalances: one to leave and one to join. But a and b each
        have a group.instance.id, a name that outlives the process. That makes them static.
      pause: true
  - at: 8s
    ask:
      question: >-
        b shuts down cleanly, and is back 7 s later. Its session is 15 s. Who reads its
        partitions in between?
      choices: [a, Nobody]
      answer: Nobody
  - {at: 10.5s, stop: b}
  - {at: 17s, expect: {members: 2, running: 1, owner: {orders-2: b}, waiting: '> 20'}}
  - at: 17s
    say:
      text: >-
        Nobody. A static member does not leave when it closes. The broken lines show that b's
        partitions are kept for it, and their lag grows.
      show: [lag]
      pause: true
  - {at: 17.5s, start: b}
  - {at: 20s, expect: {generation: 1, held: 4, waiting: <= 1, never: {event: revoked, consumer: a}}}
  - at: 20s
    say:
      text: >-
        b came back under the same name and got the same two lines. The heading still says
        generation 1: there was no rebalance, and a noticed nothing. Next, b stops and stays
        away.
      pause: true
  - {at: 22s, stop: b}
  - {at: 36s, expect: {owner: {orders-2: b}}}
  - {at: 42s, expect: {generation: 2, owner: {orders-2: a}, happened: member-expired}}
  - at: 42s
    say:
      text: >-
        All four lines now end at a, but only since b's session ran out. So set the session a
        little longer than a restart takes, and accept that a real failure waits as long.
      pause: true
