title: Keys and order
about: A record's key picks its partition, and order holds only within a partition.
lesson:
  show: [producer]
  try: >-
    Rewind to 15 s and send records with no key, with `:produce: {topic: orders, count: 9}`.
    They stick to one partition for a while.
duration: 18s
topics:
  orders: {partitions: 3}
groups:
  billing:
    topics: [orders]
    consumers: [a]
    config: {auto.offset.reset: earliest}
    process: {time: 500ms}
steps:
  - at: 0s
    say:
      text: >-
        On the left is a producer, a program that writes records. It can give each one a key,
        such as a customer's name. Here the keys will be colours.
      pause: true
  - at: 0s
    ask:
      question: The producer writes six records, all with the key green. Where do they go?
      choices: [All to one partition, Two to each partition, To the emptiest partition]
      answer: All to one partition
  - {at: 1s, produce: {topic: orders, count: 6, rate: 6, keys: [green]}}
  - {at: 2.5s, expect: {partition: orders-2, log_end: 6}}
  - at: 2.5s
    say:
      text: >-
        All six are in orders-2, each with its key. The producer turns the key into a number, a hash,
        and that picks the partition. The same key gives the same partition.
      pause: true
  - {at: 3s, produce: {topic: orders, count: 6, rate: 6, keys: [red, blue]}}
  - {at: 4.5s, expect: {partition: orders-0, log_end: 6}}
  - {at: 4.5s, expect: {partition: orders-1, log_end: 0}}
  - at: 4.5s
    say:
      text: >-
        Then came red and blue. Both hash to orders-0, and orders-1 has nothing: a few keys
        rarely spread evenly. This is the Java client's hash. Other clients differ: see the
        chapter Your client.
      pause: true
  - at: 4.5s
    say:
      text: Green was written first, then red and blue. Now consumer a is about to read all three partitions.
      show: [consumers]
      pause: true
  - at: 4.5s
    ask:
      question: What does Kafka promise about the order in which a reads the records?
      choices:
        - The order in which all 12 were written
        - The order within each partition
        - Nothing at all
      answer: The order within each partition
  - {at: 5s, start: a}
  - {at: 9.3s, expect: {partition: orders-0, done: 2}}
  - {at: 9.3s, expect: {partition: orders-2, done: 0}}
  - at: 9.3s
    say:
      text: >-
        The first ticks are on red and blue, although green is older and still waits. There is
        no order between partitions.
      pause: true
  - {at: 17s, expect: {processed: 12, out_of_order: 0}}
  - at: 17s
    say:
      text: >-
        But a read each row from left to right, in the order written. So give records the same key
        when their order matters, such as all those of one account.
      pause: true
