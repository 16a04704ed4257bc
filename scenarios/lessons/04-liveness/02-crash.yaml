title: A crash costs the session timeout
about: A clean stop is noticed at once. A crash is noticed only by silence.
lesson:
  myth: Kafka pings consumers to see whether they are alive.
  try: >-
    See what a shorter session buys: `kafkasim compare crash --vary session.timeout.ms=10s,45s
    --show peak_lag`
duration: 66s
topics:
  orders: {partitions: 6}
groups:
  billing:
    topics: [orders]
    consumers: [a, b, c]
    config: {auto.offset.reset: earliest, auto.commit.interval.ms: 1000}
    process: {time: 5ms}
steps:
  - {at: 0s, produce: {topic: orders, rate: 12, partition: round-robin}}
  - {at: 0s, start: billing}
  - at: 8s
    say:
      text: >-
        Three members are at work. First c will shut down properly, by calling close(). That
        commits, and tells the coordinator that it is leaving.
      pane: members
      pause: true
  - {at: 10.5s, stop: c}
  - {at: 13s, expect: {members: 2, state: Stable, held: 6, duplicates: 0}}
  - at: 13s
    say:
      text: a and b heard at their next heartbeat, and had c's partitions within two seconds.
      pane: timeline
      pause: true
  - at: 16s
    ask:
      question: Now b's process is killed, and its connections close. How long until a takes over?
      choices: [At once, About 3 s, About 45 s]
      answer: About 45 s
  - {at: 16.5s, crash: b}
  - {at: 25s, expect: {state: Stable, members: 2, running: 1, owner: {orders-3: b}}}
  - at: 25s
    say:
      text: >-
        The group is Stable, and b is still a member. The coordinator never pings anyone, and a
        closed connection means nothing to it. It only waits for b's session to run out.
      pane: members
      pause: true
  - at: 26s
    say:
      text: Nobody reads b's partitions, and their lag grows. Press n to skip ahead.
      pane: partitions
  - {at: 59s, expect: {owner: {orders-3: b}, waiting: '> 240'}}
  - {at: 65.5s, expect: {members: 1, lag: < 15, owner: {orders-3: a}, happened: member-expired, duplicates: '> 0', lost: 0}}
  - at: 65.5s
    say:
      text: >-
        b's session ran out after 45 s of silence, and a took over. It began at b's last commit,
        so a few records were done twice. So give a process time to call close() when you shut
        it down.
      pane: timeline
      pause: true
