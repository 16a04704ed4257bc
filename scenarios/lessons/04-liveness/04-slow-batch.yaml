title: A slow batch, and the endless rebalance
about: A batch that outlasts max.poll.interval.ms is never committed.
lesson:
  show: [consumers, group, commit, session, poll-timer]
  myth: A longer session timeout cures slow processing.
  try: "Mend one yourself: `kafkasim exercise stuck-group`"
duration: 56s
topics:
  orders: {partitions: 1}
groups:
  billing:
    topics: [orders]
    consumers: [a]
    offsets: {orders-0: 0}
    config:
      max.poll.interval.ms: 10000
      max.poll.records: 50
      session.timeout.ms: 300000
    process: {time: 260ms, commit: after-batch}
steps:
  - {at: 0s, produce: {topic: orders, count: 60}}
  - at: 0s
    say:
      text: >-
        a takes 260 ms for a record, so a batch of 50 takes 13 s. It must call poll() every 10
        s: that is its max.poll.interval.ms. To be safe, someone has raised its session timeout
        to 5 minutes.
      pause: true
  - at: 0s
    ask:
      question: What happens to the first batch?
      choices:
        - It is finished, but its commit fails
        - It is committed, thanks to the long session
        - It is cut short at 10 s
      answer: It is finished, but its commit fails
  - {at: 0s, start: a}
  - at: 4s
    say:
      text: a has its batch. Watch the two clocks in its box.
  - {at: 14s, expect: {members: 0, working: 1, happened: poll-timeout, never: member-expired}}
  - at: 14s
    say:
      text: >-
        The poll clock ran out, and a's own heartbeat thread left the group. This is called
        eviction, and the session plays no part in it. Nothing interrupts the batch, so a works
        on as a zombie.
      pause: true
  - {at: 17s, expect: {processed: 50, committed: 0, happened: CommitFailedException}}
  - at: 17s
    say:
      text: >-
        All 50 are done, but a was no longer a member, so its commit failed with
        CommitFailedException. It joins again, and starts from the commit. That mark is still at
        0, so it gets the same 50.
      pause: true
  - {at: 30s, expect: {duplicates: '> 40', committed: 0, happened: {event: poll-timeout, times: 2}}}
  - at: 30s
    say:
      text: >-
        The same again: second ticks, and the commit still at 0. It would go on for ever. The
        cure is to make the batch fit. We will restart a with max.poll.records=20, so that a
        batch takes about 5 s.
      show: [totals]
      pause: true
  - {at: 31s, stop: a}
  - {at: 33s, configure: {consumer: a, config: {max.poll.records: 20}}}
  - {at: 33s, start: a}
  - {at: 54s, expect: {committed: 60, lag: 0, never: {event: poll-timeout, since: 33s}}}
  - at: 54s
    say:
      text: >-
        Now the commit has reached the end. With the Java client, keep max.poll.records times
        your slowest record well under max.poll.interval.ms. Other clients differ: see the
        chapter Your client.
      pause: true
