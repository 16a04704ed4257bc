title: One video is never encoded
about: A Python worker is killed and restarted. Its lag returns to 0, but one job was never finished.
lesson:
  show: [consumers, group, commit, lag, totals]
  try: >-
    Press v to play the variant called fixed, or read it with `kafkasim run missing-video
    --variant fixed`
duration: 45s
topics:
  videos: {partitions: 1}
groups:
  encode:
    client: librdkafka
    topics: [videos]
    consumers: [a]
    config: {auto.offset.reset: earliest, session.timeout.ms: 6000}
    process: {time: 6s, restart-after: 1s}
variants:
  fixed: {enable.auto.offset.store: false}
steps:
  - {at: 0s, produce: {topic: videos, count: 4}}
  - at: 0s
    say:
      text: a is a Python worker, on librdkafka. Each video takes it 6 s, and it will be killed during the second.
      pause: true
  - {at: 0.1s, start: a}
  - {at: 13s, crash: a}
  - {at: 42s, variant: base, expect: {lag: 0, lost: 1, processed: 3}}
  - at: 42s
    variant: base
    ask:
      question: The lag is 0, and the code never commits. Why was video 1 not done after the restart?
      choices:
        - auto.offset.reset skipped it
        - A timer committed it while it was being worked on
        - The broker deleted it once it was fetched
      answer: A timer committed it while it was being worked on
      because: librdkafka stores an offset when poll() returns the record, and commits what is stored every 5 s.
  - at: 42s
    variant: base
    say:
      text: Set enable.auto.offset.store to false, and call store_offsets() once the work is done.
      pause: true
  - {at: 44s, variant: fixed, expect: {lag: 0, lost: 0, processed: 4}}
  - at: 44s
    variant: fixed
    say:
      text: The timer committed only what was finished, so the next process began video 1 again.
      pause: true
