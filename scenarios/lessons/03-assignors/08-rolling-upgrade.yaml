title: Changing assignor without stopping
about: From range to cooperative-sticky in two rolling restarts.
lesson:
  show: [consumers, group, leader, generation]
  try: "Watch the one-step change fail: `kafkasim run no-common-assignor`"
duration: 64s
topics:
  orders: {partitions: 6}
groups:
  billing:
    topics: [orders]
    consumers: [a, b, c]
    config: {partition.assignment.strategy: range}
steps:
  - {at: 0s, start: [a, b]}
  - at: 8s
    say:
      text: >-
        a and b list only range, so the heading names it. We want cooperative-sticky. We will
        restart them one at a time, so old and new settings have to work side by side.
      pause: true
  - at: 8s
    ask:
      question: What should the first restart set the list to?
      choices: [cooperative-sticky alone, "cooperative-sticky, then range"]
      answer: cooperative-sticky, then range
  - {at: 10s, roll: {consumer: [a, b], down: 4s, wait: 6s, config: {partition.assignment.strategy: [cooperative-sticky, range]}}}
  - {at: 19s, expect: {assignor: range, members: 2, never: error}}
  - at: 19s
    say:
      text: >-
        A member may join only if it shares an assignor with all the others. a is back with both
        names, and b knows only range, so the heading still says range.
      pause: true
  - {at: 29s, expect: {assignor: cooperative-sticky, members: 2}}
  - at: 29s
    say:
      text: >-
        b has restarted too, and cooperative-sticky has won. But both are still eager, because
        range is in their lists. A second restart takes it out.
      pause: true
  - {at: 31s, roll: {consumer: [a, b], down: 4s, wait: 6s, config: {partition.assignment.strategy: cooperative-sticky}}}
  - {at: 53s, configure: {consumer: c, config: {partition.assignment.strategy: cooperative-sticky}}}
  - {at: 53s, start: c}
  - at: 53s
    say:
      text: That is done. c joins, as a test. Watch the lines.
  - {at: 56s, expect: {held: 4, unowned: 2}}
  - at: 56s
    say:
      text: >-
        In the middle of the rebalance, four lines have stayed. Only the two partitions that
        will move to c were given up.
      pause: true
  - {at: 62s, expect: {state: Stable, members: 3, never: error}}
  - at: 62s
    say:
      text: >-
        c has its two, and no other line was given up. The default list already names both
        assignors, so from there the second restart is all you need.
      pause: true
