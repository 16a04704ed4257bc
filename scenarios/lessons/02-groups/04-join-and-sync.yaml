title: A rebalance in slow motion
about: The coordinator, the leader, and the two steps called join and sync.
lesson:
  show: [consumers, group]
  try: Rewind to 10 s, press 9 for the protocol pane and - to slow down, and follow each request.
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
        sends it a heartbeat, a small request that says "still here". The heart on a member's
        box will beat with it.
      show: [heartbeat]
      pause: true
  - {at: 7s, delay: {consumer: [a, b], by: 500ms}}
  - {at: 10s, expect: {state: Stable, generation: 1}}
  - at: 10s
    say:
      text: >-
        The group is stable: a and b have three partitions each. We have slowed the network, so
        that you can see each step. Next, c will send a JoinGroup request to the coordinator.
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
        The heading says that a rebalance has begun, and c is joining. But a and b still have
        their lines. They know nothing yet, because the coordinator only ever answers requests.
      pause: true
  - {at: 13.3s, expect: {state: PreparingRebalance, held: 0, happened: {event: revoked, times: 2}}}
  - at: 13.3s
    say:
      text: >-
        These are the requests and replies. The heartbeats of a and b came back with
        REBALANCE_IN_PROGRESS, so they send JoinGroup too. (c's first try only fetched an id:
        MEMBER_ID_REQUIRED is routine.)
      hide: [picture]
      pane: protocol
      pause: true
  - at: 13.3s
    say:
      text: >-
        Every line is gone. Before they rejoined, a and b gave up their partitions, which is
        called revoking.
      show: [picture]
      pane: picture
      pause: true
  - {at: 14.2s, expect: {state: CompletingRebalance, generation: 2, members: 3}}
  - at: 14.2s
    say:
      text: >-
        All have joined, and the state is CompletingRebalance. The coordinator has made a the
        leader. It gets the list of members and works out who reads what, while the others wait.
      show: [leader, generation]
      hide: [heartbeat]
      pause: true
  - {at: 15.2s, expect: {state: Stable, held: 6, owner: {orders-0: a, orders-2: b, orders-4: c}}}
  - at: 15.2s
    say:
      text: >-
        The leader sent its plan in a SyncGroup request, and each member got its lines in reply
        to its own. The generation, a count of rebalances, is now 2. Join, then sync: the
        slowest member sets the pace.
      pause: true
