title: "Quiz: liveness"
about: Three failures. Which clock catches each?
lesson:
  show: [consumers, group, heartbeat, session, poll-timer]
  quiz: true
duration: 50s
topics:
  orders: {partitions: 4}
groups:
  billing:
    topics: [orders]
    consumers:
      a: {}
      b: {}
      c: {}
      d: {config: {group.instance.id: d}}
    config: {session.timeout.ms: 9000, max.poll.interval.ms: 15000}
    process: {commit: never}
steps:
  - {at: 0s, start: billing}
  - at: 6.9s
    ask:
      question: >-
        The session is 9 s and the poll interval 15 s. a's code deadlocks, but its process
        lives. When does it lose its partition?
      choices: [After about 9 s, After about 15 s, Never]
      answer: After about 15 s
      because: >-
        Its heartbeat thread keeps the session alive, and leaves when the poll interval is up.
  - {at: 7s, stall: {consumer: a, for: 1m}}
  - {at: 21s, expect: {members: 4}}
  - {at: 23s, expect: {members: 3, happened: {event: poll-timeout, consumer: a}}}
  - at: 24.9s
    ask:
      question: b's network cable is pulled. When is it removed?
      choices: [At once, After about 9 s, After about 15 s]
      answer: After about 9 s
      because: No heartbeats arrive, so its session runs out.
  - {at: 25s, disconnect: b}
  - {at: 32s, expect: {members: 3}}
  - {at: 35s, expect: {members: 2, happened: {event: member-expired, consumer: b}}}
  - at: 37.9s
    ask:
      question: >-
        d is static. It closes cleanly, and starts again 4 s later. How many rebalances is that?
      choices: [0, 1, 2]
      answer: 0
      because: A static member that returns within its session gets its partitions straight back.
  - {at: 38s, stop: d}
  - {at: 42s, start: d}
  - {at: 48s, expect: {members: 2, state: Stable, never: {event: group-state, since: 38s}}}
  - at: 48s
    say:
      text: >-
        a and b are out of the group, and d kept its place. Any such failure can come between a
        poll and a commit. The next chapter is about what becomes of those records.
      pause: true
