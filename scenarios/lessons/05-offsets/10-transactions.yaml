title: Exactly once, with transactions
about: Output records and input offsets are committed together, or not at all.
lesson:
  show: [consumers, group]
  try: "Follow an order that was done twice: `kafkasim why transactions orders-0@2`"
duration: 28s
topics:
  orders: {partitions: 1}
  invoices: {partitions: 1}
groups:
  billing:
    topics: [orders]
    consumers: [a]
    config: {auto.offset.reset: earliest, max.poll.records: 10, session.timeout.ms: 10000}
    process: {time: 500ms, commit: transaction, output: invoices}
  careful:
    topics: [invoices]
    consumers: [x]
    config: {auto.offset.reset: earliest, isolation.level: read_committed}
  careless:
    topics: [invoices]
    consumers: [y]
    config: {auto.offset.reset: earliest}
steps:
  - {at: 0s, produce: {topic: orders, count: 20}}
  - at: 0s
    say:
      text: >-
        a reads orders and writes an invoice for each to another topic. It puts a batch's
        invoices and its commit in one Kafka transaction: either all of them count, or none.
      group: billing
      pause: true
  - {at: 0s, start: [a, x, y]}
  - {at: 5.2s, expect: {group: careful, log_end: 4, last_stable: 0, processed: 0}}
  - at: 5.2s
    say:
      text: >-
        Four invoices are in the log, with a question mark: their transaction is still open. The
        group careful reads with isolation.level=read_committed, so it waits. careless has the
        default, read_uncommitted.
      group: careful
      pause: true
  - at: 5.2s
    ask:
      question: >-
        a crashes, restarts, and does all 20 orders. How many invoices does the careless group
        read?
      choices: [16, 20, 24]
      answer: 24
  - {at: 5.3s, crash: a}
  - {at: 6s, start: a}
  - {at: 7s, expect: {group: billing, happened: transaction-aborted}}
  - {at: 7s, expect: {group: careless, processed: 4}}
  - {at: 7s, expect: {group: careful, processed: 0}}
  - at: 7s
    say:
      text: >-
        The new process has aborted the open transaction, but the four invoices stay in the log.
        careful passes over them. careless has ticked them already, and all 20 are still to
        come.
      pause: true
      group: billing
  - {at: 26s, expect: {group: careless, processed: 24}}
  - at: 26s
    say:
      text: >-
        Now all the orders are done. careless has read 24 invoices: the four aborted ones, and
        then one for each order.
      group: careless
      pause: true
  - {at: 26s, expect: {group: careful, processed: 20, log_end: 27}}
  - {at: 26s, expect: {group: billing, duplicates: 4, duplicate_effects: 0}}
  - at: 26s
    say:
      text: >-
        careful has read exactly 20. The log runs to offset 26, since each of the three
        transactions ends with a marker, which takes an offset.
      group: careful
      pause: true
  - at: 26s
    say:
      text: >-
        But a still did four orders twice, and they have two ticks. That is harmless only
        because its results went to Kafka. A transaction cannot undo an email or a payment.
      show: [totals]
      group: billing
      pause: true
