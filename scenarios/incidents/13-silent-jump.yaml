title: A consumer falls behind and silently jumps
about: Lag grew for a while, and then fell to nothing in an instant.
lesson:
  show: [producer, consumers, lag]
  try: >-
    Press v to play the variant called fixed, or read it with `kafkasim run silent-jump
    --variant fixed`
duration: 2m
broker: {log.retention.check.interval.ms: 10000}
topics:
  orders: {partitions: 1, config: {retention.ms: 60000, segment.ms: 10000}}
groups:
  billing:
    topics: [orders]
    consumers: [a]
    config: {max.poll.records: 10}
    process: {time: 500ms}
variants:
  fixed: {process.model: keys}
steps:
  - at: 0s
    say:
      text: Records arrive faster than a can process them. Watch its lag.
      pause: true
  - {at: 0s, start: a}
  - {at: 4s, produce: {topic: orders, rate: 10, keys: 100, size: 10000}}
  - {at: 1m40s, variant: base, expect: {lag: '> 700'}}
  - at: 1m40s
    variant: base
    say:
      text: The lag is over 700, and still growing. Keep watching it.
      pause: true
  - {at: 1m55s, variant: base, expect: {lag: < 100}}
  - at: 1m55s
    variant: base
    ask:
      question: >-
        a does two records a second, and ten arrive. Yet its lag has just dropped by hundreds.
        How?
      choices:
        - It caught up in a burst
        - Its next record was deleted, so it jumped to the end
        - The producer stopped
      answer: Its next record was deleted, so it jumped to the end
  - {at: 1m59s, variant: base, expect: {lost_by_retention: '> 0', lost_by_reset: '> 500', happened: out-of-range, never: error}}
  - at: 1m59s
    variant: base
    say:
      text: >-
        The chart shows the drop. The topic keeps records for a minute, read or not. a's offset
        was gone, so latest sent it to the end, and even records that were still there are lost.
        It only logged a line.
      pane: charts
      show: [totals]
      pause: true
  - {at: 1m59s, variant: fixed, expect: {lost: 0, waiting: < 20, never: out-of-range}}
  - at: 1m59s
    variant: fixed
    say:
      text: >-
        With workers, a keeps up: its ticks are near the end of the row, so retention deletes
        only what it has read. Longer retention would only have put the loss off.
      pause: true
