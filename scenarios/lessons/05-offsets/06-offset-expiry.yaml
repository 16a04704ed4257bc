title: Commits expire
about: A group that stays empty for too long is forgotten.
lesson:
  show: [consumers, group, commit, consumer-offsets]
  try: >-
    With latest it skips instead of repeating: `kafkasim compare offset-expiry --vary
    auto.offset.reset=earliest,latest`
duration: 82s
broker: {offsets.retention.minutes: 1, offsets.retention.check.interval.ms: 2000}
topics:
  orders: {partitions: 1}
groups:
  billing:
    topics: [orders]
    consumers: [a]
    config: {auto.offset.reset: earliest}
    process: {time: 20ms, commit: after-batch}
steps:
  - {at: 0s, start: a}
  - {at: 4s, produce: {topic: orders, count: 50}}
  - {at: 7s, expect: {committed: 50}}
  - at: 7s
    say:
      text: >-
        a has committed offset 50, and the box below holds it. Once a classic group is empty,
        Kafka keeps its commits for offsets.retention.minutes. That is 7 days by default, and
        one minute here.
      pause: true
  - at: 7s
    ask:
      question: >-
        a stops for a little over a minute. It has auto.offset.reset=earliest. What does it read
        when it returns?
      choices: [Only new records, "Everything, from offset 0", "Nothing: it fails"]
      answer: Everything, from offset 0
  - {at: 7.5s, stop: a}
  - at: 9s
    say:
      text: The group is empty, and its minute has begun. Watch the commit.
  - {at: 30s, produce: {topic: orders, count: 10}}
  - {at: 66s, expect: {committed: 50}}
  - {at: 71s, expect: {state: Dead, log_start: 0, happened: offsets-expired}}
  - at: 71s
    say:
      text: >-
        a is not back yet, but here is why. The commit mark is gone, and the box is empty: Kafka
        has forgotten the group. The orders are all still there.
      pause: true
  - at: 71s
    say:
      text: >-
        The coordinator wrote a tombstone for the commit, and one for the group. That is a
        record with no value, which deletes its key.
      pane: offsets
      pause: true
  - {at: 73s, start: a}
  - at: 73s
    say:
      text: Now a returns.
      pane: picture
  - {at: 80s, expect: {processed: 110, duplicates: 50, never: error}}
  - at: 80s
    say:
      text: >-
        a looked like a new group, so the first 50 have a second tick. No error was raised. With
        auto.offset.reset=none it would have failed instead, and let you decide.
      show: [totals]
      pause: true
