title: Changing assignor without stopping
about: From range to cooperative-sticky in two rolling restarts.
lesson:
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
        a and b list only range, and we want cooperative-sticky. We will restart them one at a
        time, so old and new settings have to work side by side.
      pane: events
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
        It needs both names. A member may join only if it shares an assignor with all the
        others. a has the new list and b knows only range, so the group still uses range.
      pane: events
      pause: true
  - {at: 29s, expect: {assignor: cooperative-sticky, members: 2}}
  - at: 29s
    say:
      text: >-
        Now both prefer cooperative-sticky, and it wins. They are still eager, because range is
        in their lists. A second restart takes it out.
      pane: events
      pause: true
  - {at: 31s, roll: {consumer: [a, b], down: 4s, wait: 6s, config: {partition.assignment.strategy: cooperative-sticky}}}
  - {at: 53s, configure: {consumer: c, config: {partition.assignment.strategy: cooperative-sticky}}}
  - {at: 53s, start: c}
  - at: 53s
    say:
      text: That is done. c joins, as a test.
      pane: partitions
  - {at: 56s, expect: {held: 4, unowned: 2}}
  - {at: 62s, expect: {state: Stable, members: 3, never: error}}
  - at: 62s
    say:
      text: >-
        Only the two partitions that moved were given up. The default list already names both
        assignors, so from there the second restart is all you need.
      pane: rebalances
      pause: true
