title: The committed offset jumps backwards
about: Some time after a rebalance, a partition's lag leaps with no new records.
lesson:
  show: [consumers, commit, lag]
  try: >-
    Press v to play the variant called fixed, or read it with `kafkasim run backwards-commit
    --variant fixed`
duration: 32s
topics:
  orders: {partitions: 2}
groups:
  billing:
    topics: [orders]
    consumers: [a, b]
    process:
      model: unordered
      time: 100ms
      commit: after-record
      on-revoke: ignore
      records: [{record: orders-1@2, time: 20s}]
variants:
  fixed: {process.on-revoke: drain, process.commit: completed}
steps:
  - at: 0s
    say:
      text: >-
        These consumers use thread pools, and commit each record as it finishes. Watch the
        commit of orders-1 after b joins.
      pause: true
  - {at: 0s, start: a}
  - {at: 4s, produce: {topic: orders, rate: 2, count: 30, partition: 1}}
  - {at: 7s, start: b}
  - {at: 24s, variant: base, expect: {partition: orders-1, committed: 30, owner: {orders-1: b}}}
  - at: 24s
    variant: base
    say:
      text: >-
        orders-1 has moved to b, which has committed all 30. No more records will come. Keep
        watching the commit.
      pause: true
  - {at: 26s, variant: base, expect: {partition: orders-1, committed: 3}}
  - at: 26s
    variant: base
    ask:
      question: b owns orders-1, and had committed 30. Now the commit is 3. Who did that?
      choices: ["b, after a reset", "The coordinator, on compacting", "a, which no longer owns it"]
      answer: a, which no longer owns it
  - at: 27s
    variant: base
    say:
      text: >-
        A worker of a's was still on offset 2 when the partition moved, and committed 3 when it
        finished. Kafka checks that a is a member, but not what it owns. Finish or drop work on
        revocation.
      pause: true
  - {at: 31s, variant: fixed, expect: {partition: orders-1, committed: 30, owner: {orders-1: b}}}
  - {at: 31s, variant: fixed, expect: {lost: 0, duplicates: 0}}
  - at: 31s
    variant: fixed
    say:
      text: >-
        a finished its work and committed before it let go, so the commit only ever rose. It
        stands at 30.
      pause: true
