title: New processes cannot join during a deploy
about: The deploy changes one line of configuration, and each new process exits.
lesson:
  show: [consumers, group, generation]
  try: >-
    Press v to play the variant called fixed, or read it with `kafkasim run no-common-assignor
    --variant fixed`
duration: 45s
topics:
  orders: {partitions: 6}
groups:
  billing:
    topics: [orders]
    consumers: [a, b, c]
    config: {partition.assignment.strategy: range}
variants:
  fixed: {}
steps:
  - at: 0s
    say:
      text: >-
        Three members start, with the range assignor. At 10 s a rolling deploy changes it. Watch
        each box as it comes back.
      pause: true
  - {at: 0s, start: billing}
  - at: 10s
    variant: base
    roll: {consumer: billing, down: 4s, wait: 6s, config: {partition.assignment.strategy: cooperative-sticky}}
  - at: 10s
    variant: fixed
    roll: {consumer: billing, down: 4s, wait: 6s, config: {partition.assignment.strategy: [cooperative-sticky, range]}}
  - {at: 26s, variant: base, expect: {running: 1, happened: {event: error, error: InconsistentGroupProtocolException, times: 2}}}
  - at: 26s
    variant: base
    ask:
      question: The deploy changes range to cooperative-sticky. Both new processes have exited. Why?
      choices:
        - The broker does not have that assignor
        - They share no assignor with the old members
        - They were outvoted
      answer: They share no assignor with the old members
  - at: 27s
    variant: base
    say:
      text: >-
        The events show that b was refused. A member may join only if it lists an assignor that
        all the others list. First deploy a list with both assignors, and then one without
        range.
      pane: events
      pause: true
  - {at: 44s, variant: fixed, expect: {members: 3, assignor: cooperative-sticky, never: error}}
  - at: 44s
    variant: fixed
    say:
      text: >-
        The new processes list both assignors, so they joined beside the old ones. Now that all
        are new, the heading says cooperative-sticky.
      pause: true
