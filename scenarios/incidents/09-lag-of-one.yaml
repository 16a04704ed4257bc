title: Lag is always 1 per partition
about: Nothing is waiting, yet two groups' lag never reaches 0.
lesson:
  show: [consumers, group, commit, lag]
  try: >-
    Press v to play the variant called fixed, or read it with `kafkasim run lag-of-one --variant
    fixed`
duration: 20s
topics:
  orders: {partitions: 3}
  invoices: {partitions: 1}
groups:
  report: {topics: [orders], consumers: [r], process: {commit: off-by-one}}
  mail:
    topics: [invoices]
    consumers: [m]
    config: {isolation.level: read_committed}
    process: {commit: after-record}
  billing: {topics: [orders], consumers: [b], process: {commit: transaction, output: invoices}}
variants:
  fixed: {'report:process.commit': after-batch, 'mail:process.commit': after-batch}
steps:
  - at: 0s
    say:
      text: >-
        report reads the orders. billing turns them into invoices, in transactions, and mail
        reads those.
      pause: true
  - {at: 0s, start: [r, m, b]}
  - {at: 4s, produce: {topic: orders, count: 30, partition: round-robin}}
  - {at: 10s, variant: base, expect: {group: report, processed: 30, lag: 3}}
  - {at: 10s, variant: base, expect: {group: mail, processed: 30, lag: 1}}
  - at: 10s
    variant: base
    say:
      text: All the work is done, yet the rows of report and of mail each show lag 1.
      pause: true
  - at: 10s
    variant: base
    ask:
      question: >-
        report and mail have both done every record, and both show a lag of 1 on each partition.
        If they restart, which repeats records?
      choices: [Both, Only report, Neither]
      answer: Only report
  - {at: 11s, stop: [r, m]}
  - {at: 13s, start: [r, m]}
  - {at: 19s, variant: base, expect: {group: report, duplicates: 3}}
  - at: 19s
    variant: base
    say:
      text: >-
        The last record in each of report's rows has two ticks. report has a bug: it commits
        that record's own offset, 9, and a commit should be the next one to read.
      group: report
      pause: true
  - {at: 19s, variant: base, expect: {group: mail, duplicates: 0}}
  - at: 19s
    variant: base
    say:
      text: >-
        mail's lag is harmless. invoices is written in transactions, and offset 30 holds a
        marker, not a record. Committing the position would pass the marker too.
      group: mail
      pause: true
  - {at: 19s, variant: fixed, expect: {group: report, lag: 0, duplicates: 0, processed: 30}}
  - {at: 19s, variant: fixed, expect: {group: mail, lag: 0, processed: 30}}
  - at: 19s
    variant: fixed
    say:
      text: >-
        report and mail now call commitSync() with no arguments, which commits the position.
        Each commit is at the end of its row, and no lag is left.
      pause: true
