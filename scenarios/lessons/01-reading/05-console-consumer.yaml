title: The console consumer
about: Kafka's command-line reader, and why your own consumer needs a group id.
lesson:
  show: [consumers, commit, position]
  myth: Any consumer without a group id gets a random one.
  try: >-
    Rewind to 16 s and read everything with `:console-consumer: {topic: orders, name: mine,
    from-beginning: true}`.
duration: 22s
topics:
  orders: {partitions: 1}
groups:
  app:
    topics: [orders]
    consumers: [a]
    config: {group.id: null}
steps:
  - {at: 0s, produce: {topic: orders, count: 20}}
  - at: 0s
    say:
      text: >-
        Kafka keeps commits under a name, the group id. Your own program, a, has none. First we
        try kafka-console-consumer, a tool that prints a topic's records. It makes up a new
        group id each time.
      show: [group]
      pause: true
  - at: 0s
    ask:
      question: >-
        The topic holds 20 records. You run the console consumer with no options. What does it
        print?
      choices: [All 20, The last one, "Nothing, until new records arrive"]
      answer: Nothing, until new records arrive
  - {at: 1s, console-consumer: {topic: orders, name: plain}}
  - {at: 6s, expect: {group: plain, processed: 0, position: 20}}
  - at: 6s
    say:
      text: >-
        A new group id has no commits, and by default such a consumer starts at the end: its
        position is 20. The records that it skipped are marked as lost, since this group will
        never read them.
      group: plain
      pause: true
  - {at: 7s, console-consumer: {topic: orders, name: first-five, from-beginning: true, max-messages: 5}}
  - {at: 12s, expect: {group: first-five, processed: 5, running: 0, committed: 0}}
  - at: 12s
    say:
      text: >-
        first-five ran with --from-beginning --max-messages 5. It printed offsets 0 to 4, and
        left. There is no commit under its row: it saved nothing, so it disturbs nobody.
      group: first-five
      pause: true
  - at: 13s
    ask:
      question: >-
        Your own program, a, sets no group.id and calls subscribe() to read the topic. What
        happens?
      choices:
        - It fails with an exception
        - It gets a random group id
        - It joins a group named default
      answer: It fails with an exception
  - {at: 14s, start: a}
  - {at: 16s, expect: {group: app, running: 0, processed: 0, happened: InvalidGroupIdException}}
  - at: 16s
    say:
      text: This pane lists what has happened. a got an InvalidGroupIdException, and exited.
      pane: events
      group: app
      pause: true
  - at: 16s
    say:
      text: >-
        So a has read nothing. The random id is a habit of the console tool. The Java client
        never makes one up.
      pane: picture
      pause: true
