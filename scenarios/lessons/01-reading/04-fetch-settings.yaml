title: How long a fetch waits
about: fetch.min.bytes and fetch.max.wait.ms trade delay for larger batches.
lesson:
  show: [producer, consumers]
  try: >-
    Rewind to 20 s and send a burst with `:produce: {topic: orders, count: 1000}`. That fills
    the fetch, so it does not wait.
duration: 28s
topics:
  orders: {partitions: 1}
groups:
  billing:
    topics: [orders]
    consumers: [a]
    process: {time: 1ms}
steps:
  - {at: 0s, start: a}
  - at: 4s
    say:
      text: >-
        a gets records by sending a fetch request to a broker, one of Kafka's servers. This
        partition is empty, so the broker will hold each request for up to fetch.max.wait.ms:
        500 ms by default.
      pause: true
  - at: 4s
    ask:
      question: A record arrives just after a fetch began to wait. When does the consumer get it?
      choices: [At once, When the 500 ms are up, When a batch is full]
      answer: At once
  - {at: 4.1s, produce: {topic: orders, rate: 10, count: 40}}
  - {at: 8.05s, expect: {processed: 40, latency_max_ms: < 20ms, last_poll_records: 1}}
  - at: 8.05s
    say:
      text: >-
        The broker answers as soon as it has fetch.min.bytes, which is 1 by default, so every
        record has its tick. The pane below shows what the last poll() returned: one record, by
        itself.
      pane: workers
      pause: true
  - {at: 9s, stop: a}
  - {at: 10s, configure: {consumer: a, config: {fetch.min.bytes: 100000, fetch.max.wait.ms: 4000}}}
  - {at: 10s, start: a}
  - at: 13.9s
    ask:
      question: >-
        We have restarted a. It now asks for at least 100,000 bytes, and lets the broker wait 4
        s. About 1,000 bytes arrive each second. What happens?
      choices: [Nothing comes for 100 s, A batch comes every 4 s, Nothing changes]
      answer: A batch comes every 4 s
  - {at: 14s, produce: {topic: orders, rate: 10}}
  - {at: 27s, expect: {last_poll_records: 38..42, latency_max_ms: 3.8s..4.2s}}
  - at: 27s
    say:
      text: >-
        The wait runs out first, so the last poll() returned about 40 records, and new ones pile
        up without a tick. That is far fewer requests for the broker, but a record can now be 4
        s late.
      pane: workers
      pause: true
