title: The vote, and the default list
about: Members vote for an assignor, but each one's own list makes it eager or cooperative.
lesson:
  show: [consumers, group, leader, generation]
  myth: The default strategy list avoids stopping the group.
  try: "Rewind to 27 s and stop two of the newcomers with `:stop: [d, e]`. The vote swings back."
duration: 36s
topics:
  orders: {partitions: 6}
groups:
  billing:
    topics: [orders]
    consumers:
      a: {}
      b: {}
      c: &newer {config: {partition.assignment.strategy: [cooperative-sticky, range]}}
      d: *newer
      e: *newer
steps:
  - at: 0s
    say:
      text: >-
        partition.assignment.strategy is a list. Of the assignors that every member lists, each
        votes for its first. The Java client's default is range, then cooperative-sticky. Other
        clients differ: see Your client.
      pause: true
  - at: 0s
    ask:
      question: >-
        a and b have the default list. c lists cooperative-sticky first, then range. Which
        assignor does the group use?
      choices: [range, cooperative-sticky, Each member uses its own]
      answer: range
  - {at: 0s, start: [a, b, c]}
  - {at: 8s, expect: {assignor: range, members: 3}}
  - at: 8s
    say:
      text: >-
        Range wins by two votes to one, and the heading names it. Now d and e join, with the
        same list as c.
      pause: true
  - {at: 10s, start: [d, e]}
  - {at: 14s, expect: {assignor: cooperative-sticky, members: 5}}
  - at: 14s
    ask:
      question: >-
        cooperative-sticky has won, three to two. Next e leaves, while b is stuck for 8 s. Which
        partitions do the others give up?
      choices: [Only those that move, All of them]
      answer: All of them
  - {at: 16s, stall: {consumer: b, for: 8s}}
  - {at: 16s, stop: e}
  - {at: 20s, expect: {consumer: a, held: 0}}
  - {at: 20s, expect: {consumer: c, held: 0}}
  - at: 20s
    say:
      text: >-
        Only the stalled b still has its line. A member is cooperative only if every assignor in
        its own list is. Range is in all these lists, so all are eager, whatever wins the vote.
      pause: true
  - {at: 25s, start: e}
  - {at: 31s, expect: {state: Stable, assignor: cooperative-sticky}}
  - at: 31s
    say:
      text: >-
        The heading says cooperative-sticky, but the group is eager, as the default list always
        is. cooperative-sticky is in that list only to make an upgrade easier, as the next
        lesson shows.
      pause: true
