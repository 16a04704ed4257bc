title: CommitFailedException, but the work is fast
about: The message blames slow polling. This consumer polls ten times a second.
lesson:
  show: [consumers, group, commit, lag]
  try: >-
    Press v to play the variant called fixed, or read it with `kafkasim run shared-group-id
    --variant fixed`
duration: 20s
topics:
  orders: {partitions: 1}
  refunds: {partitions: 1}
groups:
  billing:
    topics: [orders]
    consumers:
      service: {}
      export: {assign: [refunds-0]}
    process: {time: 1ms, commit: after-batch}
variants:
  fixed: {'export:group.id': export}
steps:
  - at: 0s
    say:
      text: >-
        export is a small job that reads refunds-0 with assign(). Watch its commit when service
        starts.
      pause: true
  - {at: 0s, start: export}
  - {at: 1s, produce: {topic: refunds, rate: 1}}
  - {at: 7s, expect: {never: error}}
  - {at: 7.5s, start: service}
  - at: 18s
    variant: base
    ask:
      question: >-
        export uses assign(), and its commits began to fail at 8 s. Kafka's message says that it
        polled too slowly. What really changed?
      choices:
        - Another consumer joined a group with its group.id
        - Its batches grew
        - Its session ran out
      answer: Another consumer joined a group with its group.id
  - at: 19s
    variant: base
    expect: {happened: {event: error, error: CommitFailedException, consumer: export, times: '> 5'}, never: poll-timeout}
  - at: 19s
    variant: base
    say:
      text: >-
        export's commit has not moved since service joined billing. A consumer that uses
        assign() is not a member, and its commits are accepted only while the group has none.
        Give it a group.id of its own.
      pause: true
  - {at: 19s, variant: fixed, expect: {processed: '> 15', never: error}}
  - at: 19s
    variant: fixed
    say:
      text: >-
        export now has a group.id of its own. The events show service joining billing, and no
        failed commit after it.
      pane: events
      pause: true
