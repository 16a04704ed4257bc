title: A first consumer
about: Topics, partitions and offsets, and what reading does to a record.
lesson:
  try: >-
    Rewind to 20 s and send more records with `:produce: {topic: orders, count: 9, partition:
    round-robin}`. Press y, then enter.
duration: 25s
topics:
  orders: {partitions: 3}
groups:
  billing:
    topics: [orders]
    consumers: [a]
    config: {auto.offset.reset: earliest}
    process: {time: 300ms}
steps:
  - {at: 0s, produce: {topic: orders, count: 12, partition: round-robin}}
  - {at: 500ms, expect: {log_end: 12, processed: 0}}
  - at: 500ms
    say:
      text: >-
        Kafka stores records, such as orders, on servers called brokers. A topic is a named
        stream of records. It is split into partitions: orders has three, one to a row.
      pane: partitions
      pause: true
  - at: 500ms
    say:
      text: >-
        An arrowhead after a title marks the pane to read. Ignore the rest of the screen for now:
        later lessons explain it. billing is the service that will read these orders.
      pane: partitions
      pause: true
  - {at: 500ms, expect: {partition: orders-0, log_end: 4}}
  - at: 500ms
    say:
      text: >-
        A partition is a list that only grows at its end. A record's place in it is its offset.
        These hold offsets 0 to 3, so each one's end is 4: the offset that comes next.
      pane: partitions
      pause: true
  - at: 0.9s
    ask:
      question: >-
        A consumer is a program that reads records. Consumer a is about to read all 12. How many
        will Kafka hold afterwards?
      choices: ["None: reading removes them", All 12, Only the newest of each partition]
      answer: All 12
  - {at: 1s, start: a}
  - at: 1s
    say:
      text: >-
        a starts. It takes three seconds to be given its partitions, and then works through the
        records.
      pane: members
  - {at: 10s, expect: {processed: 12, log_start: 0, log_end: 12, committed: 12}}
  - at: 10s
    say:
      text: >-
        All 12 are still there. a only saved a bookmark in each partition: the offset to read
        next. Saving it is called a commit. Each commit here is 4.
      pane: partitions
      pause: true
  - {at: 11s, stop: a}
  - {at: 12s, produce: {topic: orders, count: 6, partition: round-robin}}
  - {at: 13s, expect: {processed: 12, lag: 6}}
  - at: 13s
    say:
      text: >-
        a has stopped, and six more records have arrived. They wait: Kafka sends nothing until a
        consumer asks. The distance from the commit to the end is called lag.
      pane: partitions
      pause: true
  - at: 13s
    ask:
      question: a starts again. How many records will it read?
      choices: [All 18, The 6 new ones, None]
      answer: The 6 new ones
  - {at: 14s, start: a}
  - {at: 24s, expect: {processed: 18, duplicates: 0, lag: 0}}
  - at: 24s
    say:
      text: >-
        a went on from its commits and read just the six. That is the whole idea: Kafka keeps
        the records, and consumers pull them and keep their place.
      pane: partitions
      pause: true
