title: Evicted, though each retry wait is short
about: The application waits 4 s between retries, well under its 10 s poll interval.
lesson:
  show: [consumers, group, commit, poll-timer]
  try: >-
    Press v to play the variant called fixed, or read it with `kafkasim run retry-eviction
    --variant fixed`
duration: 40s
topics:
  orders: {partitions: 1}
groups:
  billing:
    topics: [orders]
    consumers: [a]
    config: {auto.offset.reset: earliest, max.poll.interval.ms: 10000}
    process:
      time: 200ms
      commit: after-batch
      records: [{record: orders-0@2, fails: 4}]
      on-error: retry
      backoff: 4s
variants:
  fixed: {process.on-error: pause-retry}
steps:
  - at: 0s
    say:
      text: >-
        Ten records will arrive, and offset 2 will fail four times before it works. a retries
        it, with a 4 s sleep in between. Watch a's poll timer.
      pause: true
  - {at: 0s, start: a}
  - {at: 4s, produce: {topic: orders, count: 10}}
  - at: 15s
    variant: base
    ask:
      question: >-
        a sleeps 4 s between retries, and may go 10 s between polls. Why has it left the group?
      choices:
        - Each failure counts against its session
        - The sleeps add up, with no poll between them
        - Kafka evicts a member after three failures
      answer: The sleeps add up, with no poll between them
  - at: 16s
    variant: base
    say:
      text: >-
        a is still on offset 2. It has slept three times since its last poll, and that is over
        10 s. As a zombie it will finish the batch, but cannot commit it.
      pause: true
  - {at: 39s, variant: base, expect: {duplicates: 10, happened: [poll-timeout, CommitFailedException]}}
  - at: 39s
    variant: base
    say:
      text: >-
        So every record has two ticks. Pause the partition instead, and keep polling while you
        wait. This is a plain Java loop: Spring polls between its attempts.
      show: [totals]
      pause: true
  - at: 39s
    variant: fixed
    expect: {committed: 10, duplicates: 0, happened: {event: record-failed, times: 4}, never: poll-timeout}
  - at: 39s
    variant: fixed
    say:
      text: >-
        Offset 2 failed four times again. But a paused the partition and kept polling, so it
        stayed in the group, and every record has one tick.
      pause: true
