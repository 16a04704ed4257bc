title: A group starts over after a holiday
about: The service was switched off for nine days, and then sent every invoice again.
lesson:
  show: [consumers, commit, consumer-offsets, totals]
  try: >-
    Press v to play the variant called fixed, or read it with `kafkasim run holiday --variant
    fixed`
duration: 9d1h
topics:
  orders: {partitions: 2, config: {retention.ms: 2592000000}}
groups:
  billing:
    topics: [orders]
    consumers: [a]
    config: {auto.offset.reset: earliest}
    process: {time: 20ms}
variants:
  fixed: {broker.offsets.retention.minutes: 43200}
steps:
  - at: 0s
    say:
      text: >-
        a will bill these 1,000 orders, and be switched off after an hour, for nine days. Watch
        the box for __consumer_offsets.
      pause: true
  - {at: 0s, produce: {topic: orders, count: 1000, keys: 100}}
  - {at: 0s, start: a}
  - {at: 1h, stop: a}
  - {at: 6d, expect: {committed: 1000}}
  - {at: 9d, start: a}
  - {at: 9d10m, variant: base, expect: {duplicates: 1000, happened: offsets-expired, never: error}}
  - at: 9d10m
    variant: base
    ask:
      question: a came back after nine days, and read all 1,000 old orders again. Why?
      choices:
        - Its commits had expired
        - earliest always starts from the beginning
        - It did not commit before it stopped
      answer: Its commits had expired
  - at: 9d20m
    variant: base
    say:
      text: >-
        Every order has two ticks. An empty group's commits last 7 days, and this topic keeps
        its records for 30. With no commit left, earliest applied. Keep offsets at least as long
        as records.
      pause: true
  - {at: 9d20m, variant: fixed, expect: {processed: 1000, committed: 1000, never: offsets-expired}}
  - at: 9d20m
    variant: fixed
    say:
      text: >-
        The broker now keeps commits for 30 days. a went on where it had stopped, so each order
        has one tick.
      pause: true
