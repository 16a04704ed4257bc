title: A rebalance in slow motion
about: The coordinator, the leader, and the two steps called join and sync.
lesson:
  try: Rewind to 10 s, press - a few times, and follow each request in the protocol pane.
duration: 18s
topics:
  orders: {partitions: 6}
groups:
  billing:
    topics: [orders]
    consumers: [a, b, c]
    # Routine fetches and commits would crowd the protocol pane.
    config: {fetch.max.wait.ms: 25000}
    process: {commit: never}
steps:
  - {at: 0s, start: [a, b]}
  - at: 0s
    say:
      text: >-
        One broker, the coordinator, keeps the list of a group's members. Every 3 s each member
        sends it a heartbeat: a small request that says "still here".
      pause: true
  - {at: 7s, delay: {consumer: [a, b], by: 500ms}}
  - {at: 10s, expect: {state: Stable, generation: 1}}
  - at: 10s
    say:
      text: >-
        The group is Stable. We have slowed the network, so that you can see each request. Next,
        c will send JoinGroup to the coordinator.
      pane: protocol
      pause: true
  - at: 10s
    ask:
      question: How do a and b find out that c wants to join?
      choices: [The coordinator calls them, c calls them, From the reply to their next heartbeat]
      answer: From the reply to their next heartbeat
  - {at: 10.5s, start: c}
  - {at: 11.5s, expect: {state: PreparingRebalance, held: 6, never: {event: rejoin-needed, consumer: a, since: 10s}}}
  - at: 11.5s
    say:
      text: >-
        The group is now PreparingRebalance, and c waits. (Its first try only fetched an id:
        MEMBER_ID_REQUIRED is routine.) a and b know nothing yet: the coordinator only ever
        answers requests.
      pane: protocol
      pause: true
  - {at: 13.3s, expect: {state: PreparingRebalance, held: 0, happened: {event: revoked, times: 2}}}
  - at: 13.3s
    say:
      text: >-
        Their heartbeats came back with REBALANCE_IN_PROGRESS. Both give up their partitions,
        which is called revoking, and send JoinGroup too.
      pane: protocol
      pause: true
  - {at: 14.2s, expect: {state: CompletingRebalance, generation: 2, members: 3}}
  - at: 14.2s
    say:
      text: >-
        Everyone has joined. The generation, a count of rebalances, goes up to 2. One member, a,
        is the leader. It gets the list of members and works out who reads what.
      pane: protocol
      pause: true
  - {at: 15.2s, expect: {state: Stable, held: 6, owner: {orders-0: a, orders-2: b, orders-4: c}}}
  - at: 15.2s
    say:
      text: >-
        The leader sent its plan in a SyncGroup request. Each member got its share in reply to
        its own. Join, then sync: a rebalance needs every member, so the slowest sets the pace.
      pane: protocol
      pause: true
