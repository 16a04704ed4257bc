title: Records vanish on restart
about: No errors and no lag, but some orders were never billed.
lesson:
  show: [consumers, commit, lag, totals]
  try: >-
    Press v to play the variant called fixed, or read it with `kafkasim run vanishing-records
    --variant fixed`
duration: 45s
topics:
  orders: {partitions: 1}
groups:
  billing:
    topics: [orders]
    consumers: [a]
    config: {session.timeout.ms: 10000}
    process: {model: keys, workers: 2, time: 1s, commit: auto}
variants:
  fixed: {process.commit: completed}
steps:
  - at: 0s
    say:
      text: >-
        Forty orders will arrive, and a will crash a few seconds later. Watch the commit and the
        ticks.
      pause: true
  - {at: 0s, start: a}
  - {at: 4s, produce: {topic: orders, count: 40, keys: 40}}
  - {at: 9.5s, crash: a}
  - {at: 10s, start: a}
  - at: 25s
    variant: base
    ask:
      question: >-
        a hands records to a thread pool, and has auto-commit on. It crashed and came back. The
        lag is 0, but only 10 of 40 orders were billed. Why?
      choices:
        - Kafka dropped them in the crash
        - They were committed while still in the pool's queue
        - auto.offset.reset skipped them
      answer: They were committed while still in the pool's queue
  - {at: 26s, variant: base, expect: {processed: 10, lag: 0, lost_committed_early: 30, never: error}}
  - at: 26s
    variant: base
    say:
      text: >-
        The commit is at 40, but the ticks stop at 9. Auto-commit takes whatever poll() has
        returned to be done, and with a pool it is not. Turn it off, and commit only up to the
        oldest unfinished record.
      pause: true
  - {at: 44s, variant: fixed, expect: {lost: 0, committed: 40, waiting: 0}}
  - at: 44s
    variant: fixed
    say:
      text: >-
        a committed only finished work. After the crash it repeated a few records, and none is
        marked lost.
      pause: true
