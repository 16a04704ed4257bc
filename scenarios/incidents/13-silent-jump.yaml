title: A consumer falls behind and silently jumps
about: Lag grew for a while, and then fell to nothing in an instant.
duration: 3m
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
  - {at: 0s, start: a}
  - {at: 4s, produce: {topic: orders, rate: 10, keys: 100, size: 10000}}
  - at: 2m50s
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
  - {at: 2m59s, variant: base, expect: {lost_by_retention: '> 0', lost_by_reset: '> 500', happened: out-of-range, never: error}}
  - at: 2m59s
    variant: base
    say:
      text: >-
        The topic keeps records for a minute, read or not. a's offset was gone, so latest sent
        it to the end, past records that were still there. It only logged a line.
      pane: records
      pause: true
  - {at: 2m59s, variant: fixed, expect: {lost: 0, waiting: < 20, never: out-of-range}}
  - at: 2m59s
    variant: fixed
    say:
      text: >-
        With workers, a keeps up, so retention only deletes what it has read. Longer retention
        would only have put the loss off.
      pane: charts
      pause: true
