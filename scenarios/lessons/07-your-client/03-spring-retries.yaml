title: Spring's retries and the poll interval
about: Spring polls between attempts, so what counts is each back-off, and not their sum.
lesson:
  myth: Retries are safe as long as they add up to less than the poll interval.
  show: [consumers, group, commit, poll-timer, totals]
  try: >-
    Press v for the variant called paused, in which b pauses its container for each back-off
    and so keeps polling. Or read it with `kafkasim run spring-retries --variant paused`
duration: 45s
topics:
  orders: {partitions: 1}
groups:
  short:
    client: spring
    topics: [orders]
    consumers: [a]
    config: {auto.offset.reset: earliest, max.poll.interval.ms: 10000}
    process: {time: 300ms, records: [{record: orders-0@2, fails: always}], retries: 4, backoff: 4s}
  long:
    client: spring
    topics: [orders]
    consumers: [b]
    config: {auto.offset.reset: earliest, max.poll.interval.ms: 10000}
    process: {time: 300ms, records: [{record: orders-0@2, fails: always}], retries: 1, backoff: 12s}
variants:
  paused: {'b:process.on-error': pause-retry}
steps:
  - {at: 0s, produce: {topic: orders, count: 6}}
  - at: 0s
    say:
      text: >-
        a is a Spring listener, and it will throw on record 2 every time. Spring's error handler
        tries four more times, 4 s apart. The poll interval is 10 s.
      group: short
      pause: true
  - at: 0s
    ask:
      question: Four back-offs of 4 s make 16 s. Does a stay in its group?
      choices: ["Yes", "No, it leaves after 10 s"]
      answer: "Yes"
  - {at: 0.1s, start: a}
  - at: 9s
    say:
      text: >-
        Watch the poll timer fill again. After each back-off Spring seeks back to the record and
        polls for it, so only one back-off at a time counts.
      group: short
      pause: true
  - {at: 23s, expect: {group: short, committed: 6, lost: 1, happened: {event: record-failed, times: 5}, never: poll-timeout}}
  - at: 23s
    say:
      text: >-
        a stayed. But after the last attempt Spring only logged record 2 and committed past it,
        so it is lost. A dead-letter topic would have kept it.
      group: short
      pause: true
  - at: 23s
    variant: base
    ask:
      question: b tries only once more, after a back-off of 12 s. Does b stay in its group?
      choices: ["Yes, 12 s is less than 16 s", "No, it leaves after 10 s"]
      answer: No, it leaves after 10 s
  - {at: 23.1s, say: {text: b starts on the same records., group: long}}
  - {at: 23.1s, start: b}
  - {at: 37s, variant: base, expect: {group: long, members: 0, happened: poll-timeout}}
  - at: 37s
    variant: base
    say:
      text: >-
        The back-off is a sleep on the thread that polls, and this one outlasted the timer. Keep
        each back-off well inside the poll interval, or pause the container for it.
      group: long
      pause: true
  - {at: 44s, variant: paused, expect: {group: long, committed: 6, never: poll-timeout}}
  - at: 44s
    variant: paused
    say:
      text: b waited just as long, but with its container paused. It went on polling, and so it stayed.
      group: long
      pause: true
