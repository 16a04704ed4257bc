title: One crash, four clients
about: With their default commits, three clients repeat records after a crash, and one loses a record.
lesson:
  myth: Auto-commit gives at-least-once delivery in every client.
  show: [consumers, commit, totals]
  try: >-
    Press v for the variant called careful, in which each client is set to do better. Or read
    it with `kafkasim run four-crashes --variant careful`
duration: 36s
topics:
  orders: {partitions: 1}
groups:
  java:
    topics: [orders]
    consumers: [a]
    config: &settings {auto.offset.reset: earliest, session.timeout.ms: 8000}
    process: &work {time: 1.5s, restart-after: 1s}
  spring: {client: spring, topics: [orders], consumers: [b], config: *settings, process: *work}
  librdkafka: {client: librdkafka, topics: [orders], consumers: [c], config: *settings, process: *work}
  kafkajs: {client: kafkajs, topics: [orders], consumers: [d], config: {fromBeginning: true, sessionTimeout: 8000}, process: *work}
variants:
  careful:
    'java:process.commit': after-record
    'spring:spring.kafka.listener.ack-mode': record
    'librdkafka:enable.auto.offset.store': false
    'kafkajs:autoCommitThreshold': 1
steps:
  - {at: 0s, produce: {topic: orders, count: 7}}
  - at: 0s
    say:
      text: >-
        So far every consumer was Kafka's Java client. Here four groups read the same records, with
        four libraries: Java, Spring, librdkafka (under Python, Go and .NET) and KafkaJS.
      pause: true
  - at: 0s
    variant: base
    ask:
      question: Each commits in its default way. All four will crash in the middle of record 4. Can a record be lost?
      choices: ["No, some are repeated", "Yes, in one of them", "Yes, in all four"]
      answer: Yes, in one of them
  - {at: 0.1s, start: [a, b, c, d]}
  - {at: 10.2s, variant: base, expect: {group: librdkafka, committed: 5, processed: 4}}
  - {at: 10.2s, variant: base, expect: {group: java, committed: 0}}
  - at: 10.2s
    variant: base
    say:
      text: >-
        Three of them commit only after the whole batch. But librdkafka notes an offset as it hands
        the record over, and a timer commits that. It has committed past 4, which is not done.
      group: librdkafka
      pane: partitions
      pause: true
  - {at: 10.3s, crash: [a, b, c, d]}
  - {at: 35s, variant: base, expect: {group: java, duplicates: 4, lost: 0}}
  - {at: 35s, variant: base, expect: {group: spring, duplicates: 4, lost: 0}}
  - {at: 35s, variant: base, expect: {group: kafkajs, duplicates: 4, lost: 0}}
  - {at: 35s, variant: base, expect: {group: librdkafka, duplicates: 0, lost: 1}}
  - at: 35s
    variant: base
    say:
      text: >-
        Java, Spring and KafkaJS did four records twice, and lost none. librdkafka repeated none, and
        lost record 4. Its cure is enable.auto.offset.store=false, and storing after the work.
      pane: picture
      pause: true
  - {at: 35s, variant: careful, expect: {group: java, processed: 7, lost: 0, duplicates: 0}}
  - {at: 35s, variant: careful, expect: {group: spring, processed: 7, lost: 0, duplicates: 0}}
  - {at: 35s, variant: careful, expect: {group: librdkafka, processed: 7, lost: 0, duplicates: 0}}
  - {at: 35s, variant: careful, expect: {group: kafkajs, processed: 7, lost: 0, duplicates: 0}}
  - at: 35s
    variant: careful
    say:
      text: >-
        Each now marks a record only after its work, so nothing was lost. This time nothing was
        repeated either, but a crash between the work and its commit still would repeat.
      pause: true
