title: The report that never ends, in KafkaJS
about: One report takes 50 s, and a KafkaJS consumer builds it again and again.
exercise:
  goal: >-
    Get all 10 reports committed within 2 minutes, with none done twice. Later a crashes, and b must
    have taken over within 40 s.
  may-change: [sessionTimeout, heartbeatInterval, rebalanceTimeout, process.heartbeat-every]
  hints:
    - Watch the session while the slow report is built. Who sends KafkaJS's heartbeats?
    - A longer session outlasts the report, but then a crash takes as long to notice.
    - The handler can call heartbeat() itself. Look at process.heartbeat-every.
  solution: {process.heartbeat-every: 3s}
  tempting: {sessionTimeout: 90000}
  why: >-
    KafkaJS sends no heartbeat while the handler runs, so 50 s of work ended a session of 30 s.
    Calling heartbeat() in the handler keeps the session, and lets it stay short.
duration: 3m
topics:
  reports: {partitions: 1}
groups:
  build:
    client: kafkajs
    topics: [reports]
    consumers: [a, b]
    config: {fromBeginning: true}
    process: {time: 200ms, records: [{record: reports-0@5, time: 50s}]}
steps:
  - {at: 0s, produce: {topic: reports, count: 10}}
  - {at: 0s, start: a}
  - {at: 2m, expect: {committed: 10, duplicates: 0}}
  - {at: 2m, crash: a}
  - {at: 2m, start: b}
  - {at: 160s, expect: {consumer: b, partitions: 1}}
