title: Inside __consumer_offsets
about: Commits are records in a topic, and the coordinator can rebuild itself from it.
lesson:
  show: [consumers, group, commit]
  try: "List the records yourself: `kafkasim offsets consumer-offsets`"
duration: 28s
topics:
  orders: {partitions: 2}
groups:
  billing:
    topics: [orders]
    consumers: [a]
    config: {auto.offset.reset: earliest, max.poll.records: 5}
    process: {time: 200ms, commit: after-batch}
steps:
  - {at: 0s, produce: {topic: orders, count: 20, partition: round-robin}}
  - at: 0s
    say:
      text: >-
        Kafka keeps commits in a topic of its own, __consumer_offsets, drawn below. A hash of
        the group id picks one of its 50 partitions. The broker that serves that partition is
        the group's coordinator.
      show: [consumer-offsets]
      pause: true
  - {at: 0s, start: a}
  - {at: 8s, expect: {committed: 20}}
  - at: 8s
    say:
      text: >-
        Each commit dropped a record into that topic. Its key is the group, topic and partition,
        and its value is the offset. The box shows the newest record of each key, which is the
        one that counts.
      pause: true
  - at: 8s
    say:
      text: >-
        This pane lists the records themselves, and the list of members is among them. In time
        Kafka throws away those with a dot, which have a newer record of their key. That is
        called compaction.
      pane: offsets
      pause: true
  - {at: 9s, stop: a}
  - at: 9s
    say:
      text: a has done all 20 records, and stops.
      pane: picture
  - at: 10s
    ask:
      question: >-
        The broker restarts, and forgets all that was in its memory. Then a starts. Where does
        it begin?
      choices: [At offset 0, At its last commits, At the end]
      answer: At its last commits
  - {at: 11s, stop-broker: 1}
  - {at: 13s, start-broker: 1}
  - {at: 15s, produce: {topic: orders, count: 4, partition: round-robin}}
  - {at: 16s, start: a}
  - {at: 25s, expect: {processed: 24, duplicates: 0, committed: 24, happened: coordinator-loaded}}
  - at: 25s
    say:
      text: >-
        At its last commits: no record has a second tick. The coordinator read
        __consumer_offsets from start to end, and so had them all again. The consumer itself
        remembers nothing.
      pause: true
