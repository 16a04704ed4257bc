title: When auto-commit commits
about: It happens inside poll(), and covers only earlier batches.
lesson:
  show: [consumers, commit, position]
  myth: The Java client's auto-commit runs on a background timer.
  try: >-
    A shorter interval repeats less: `kafkasim compare auto-commit --vary
    auto.commit.interval.ms=1000,5000`
duration: 38s
topics:
  orders: {partitions: 1}
groups:
  billing:
    topics: [orders]
    consumers: [a]
    config: {auto.offset.reset: earliest, session.timeout.ms: 10000}
    process: {time: 500ms}
steps:
  - {at: 0s, produce: {topic: orders, count: 30}}
  - at: 0s
    say:
      text: >-
        By default the Java client commits for you: enable.auto.commit is true, and
        auto.commit.interval.ms is 5 s. Watch for the commit mark under these 30 records.
      pause: true
  - at: 0s
    ask:
      question: >-
        a polls 30 records, and works on them for 15 s. How many commits are made during that
        time?
      choices: [0, 2, 3]
      answer: 0
  - {at: 0s, start: a}
  - {at: 17s, expect: {processed: 27, position: 30, committed: 0}}
  - at: 17s
    say:
      text: >-
        None: the position is 30, and there is no commit. There is no timer thread. poll()
        commits if 5 s have passed, and a has not called poll(). Other clients differ: see the
        chapter Your client.
      pause: true
  - {at: 18.5s, expect: {committed: 30}}
  - at: 18.5s
    say:
      text: >-
        Now it has. poll() committed the position, 30, which is safe: every record before it has
        its tick. Six more are coming, and then a will crash.
      pause: true
  - {at: 19s, produce: {topic: orders, count: 6}}
  - {at: 22.5s, expect: {processed: 36, committed: 30}}
  - {at: 22.5s, crash: a}
  - {at: 23s, start: a}
  - at: 23s
    say:
      text: The new process has to wait until the old one's session runs out.
      show: [group, session]
  - {at: 36s, expect: {duplicates: 6, lost: 0}}
  - at: 36s
    say:
      text: >-
        The six were done but not committed, so they have a second tick. On the classic protocol
        auto-commit loses nothing, if each batch is finished before the next poll. Under KIP-848
        it can, as the next lesson shows.
      show: [totals]
      pause: true
