title: A first consumer
about: Topics, partitions and offsets, and what reading does to a record.
lesson:
  show: [picture]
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
  - {at: 0s, expect: {log_end: 12, processed: 0}}
  - at: 0s
    say:
      text: >-
        Kafka stores records, such as orders. Each small box here is one record. A topic is a
        named stream of them, split into partitions: the topic orders has three, one to a row.
      pause: true
  - {at: 0s, expect: {partition: orders-0, log_end: 4}}
  - at: 0s
    say:
      text: >-
        A partition is a list that only grows at its right end. The number in a record is its
        place in that list, called its offset. Each partition here holds offsets 0 to 3.
      pause: true
  - at: 0s
    say:
      text: >-
        On the right is a consumer, a program that reads records. This one is called a, and has
        not started yet.
      show: [consumers]
      pause: true
  - at: 0s
    ask:
      question: a is about to read all 12 records. How many will Kafka hold afterwards?
      choices: ["None: reading removes them", All 12, Only the newest of each partition]
      answer: All 12
  - {at: 1s, start: a}
  - at: 1s
    say: >-
      a starts. After three seconds a line joins it to each partition, and it works through the
      records. Each one that it finishes gets a tick.
  - {at: 10s, expect: {processed: 12, log_start: 0, log_end: 12, committed: 12}}
  - at: 10s
    say:
      text: >-
        All 12 are still there. a only saved a bookmark under each partition: the offset to read
        next, here 4. Saving it is called a commit.
      show: [commit]
      pause: true
  - {at: 11s, stop: a}
  - {at: 12s, produce: {topic: orders, count: 6, partition: round-robin}}
  - {at: 13s, expect: {processed: 12, lag: 6}}
  - at: 13s
    say:
      text: >-
        a has stopped, and two more records have arrived in each partition. They wait: Kafka
        sends nothing until a consumer asks. The distance from the commit to the end is called lag.
      show: [lag]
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
        a went on from its commits, so each record has just one tick, and the commits have moved
        to 6. That is the whole idea: Kafka keeps the records, and consumers keep their place.
      pause: true
