title: A crash costs the session timeout
about: A clean stop is noticed at once. A crash is noticed only by silence.
lesson:
  show: [producer, consumers, group, lag, heartbeat, session]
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
      pause: true
  - {at: 10.5s, stop: c}
  - {at: 13s, expect: {members: 2, state: Stable, held: 6, duplicates: 0}}
  - at: 13s
    say:
      text: >-
        c has stopped, and its two lines now end at b. The others heard at their next heartbeat,
        and shared out the partitions within two seconds.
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
        b has crashed, but the heading says stable, and three broken lines still lead to b. The
        coordinator never pings anyone, and a closed connection means nothing to it. It only
        waits for b's session to run out.
      pause: true
  - at: 26s
    say:
      text: Nobody reads b's partitions. Their lag grows while its session bar runs down.
  - {at: 59s, expect: {owner: {orders-3: b}, waiting: '> 240'}}
  - {at: 65.5s, expect: {members: 1, lag: < 15, owner: {orders-3: a}, happened: member-expired, duplicates: '> 0', lost: 0}}
  - at: 65.5s
    say:
      text: >-
        b's session ran out after 45 s of silence, and all six lines now end at a. It began at
        b's last commit, so the records with two ticks were done twice. Give a process time to
        call close() when you shut it down.
      show: [totals]
      pause: true
