title: Every copy dies with FencedInstanceIdException
about: Three copies of a service start, crash and restart, round and round.
lesson:
  show: [consumers, group]
  try: >-
    Press v to play the variant called fixed, or read it with `kafkasim run shared-instance-id
    --variant fixed`
duration: 32s
topics:
  orders: {partitions: 3}
groups:
  billing:
    topics: [orders]
    consumers: [a, b, c]
    config: {group.instance.id: billing}
    process: {restart-after: 5s}
variants:
  fixed: {group.instance.id: '{name}'}
steps:
  - at: 0s
    say:
      text: >-
        Three copies of one service start from the same configuration file. Each is restarted 5
        s after it fails.
      pause: true
  - {at: 0s, start: a}
  - {at: 5s, start: b}
  - {at: 7s, start: c}
  - at: 30s
    variant: base
    ask:
      question: Three copies are running, but the group never has more than one member. Why?
      choices:
        - They all have the same group.instance.id
        - The group is full
        - They all have the same group.id
      answer: They all have the same group.instance.id
  - {at: 31s, variant: base, expect: {members: 1, happened: {event: error, error: FencedInstanceIdException, times: '>= 5'}}}
  - at: 31s
    variant: base
    expect: {happened: [{event: error, consumer: a}, {event: error, consumer: b}, {event: error, consumer: c}]}
  - at: 31s
    variant: base
    say:
      text: >-
        a has every line, and b and c have failed. To the coordinator they are one member that
        keeps restarting. Each newcomer shuts out, or fences, the last, which dies and comes
        back. Give each copy its own id.
      pause: true
  - {at: 31s, variant: fixed, expect: {members: 3, state: Stable, never: error}}
  - at: 31s
    variant: fixed
    say:
      text: Each copy has its own id, so all three are members, with a line each.
      pause: true
