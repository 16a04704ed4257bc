title: One bad order, and seven good ones gone
about: A Spring batch listener meets one bad record. The lag is 0, but orders are missing.
lesson:
  show: [consumers, group, commit, lag, totals]
  try: >-
    Press v to play the variant called fixed, or read it with `kafkasim run discarded-batch
    --variant fixed`
duration: 25s
topics:
  orders: {partitions: 1}
  orders-dlt: {partitions: 1}
groups:
  billing:
    client: spring
    topics: [orders]
    consumers: [a]
    config: {auto.offset.reset: earliest, spring.kafka.listener.type: batch}
    process: {time: 400ms, records: [{record: orders-0@2, fails: always}], retries: 2, backoff: 2s}
variants:
  fixed: {process.batch-error: one-record, process.dead-letter: orders-dlt}
steps:
  - {at: 0s, produce: {topic: orders, count: 10}}
  - at: 0s
    say:
      text: >-
        a is a Spring batch listener: one call gets all ten orders. It will throw on order 2,
        every time.
      pause: true
  - {at: 0s, start: a}
  - {at: 15s, variant: base, expect: {lag: 0, lost: 8, duplicates: 4}}
  - at: 15s
    variant: base
    ask:
      question: Only order 2 is bad. Why were 0 and 1 done three times, and 3 to 9 never?
      choices:
        - Auto-commit ran ahead of the work
        - Spring could not tell which record had failed
        - a left the group during the back-off
      answer: Spring could not tell which record had failed
      because: So it tried the whole batch again, and in the end gave up on the whole batch.
  - at: 15s
    variant: base
    say:
      text: >-
        Throw BatchListenerFailedException, which names the record, and give the error handler a
        dead-letter topic.
      pause: true
  - {at: 20s, variant: fixed, expect: {lag: 0, lost: 0, duplicates: 0, processed: 9, dead_lettered: 1}}
  - at: 20s
    variant: fixed
    say:
      text: >-
        The exception named order 2. Spring committed the two before it, retried only that one,
        set it aside and went on.
      pause: true
