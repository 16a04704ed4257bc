title: "Quiz: your client"
about: The broker is the same for all. What does the client decide?
lesson:
  quiz: true
  show: [consumers, group, commit, totals]
duration: 30s
topics:
  orders: {partitions: 2}
groups:
  spring:
    client: spring
    topics: [orders]
    consumers: [a]
    config: {auto.offset.reset: earliest, spring.kafka.listener.concurrency: 3}
    process: {time: 100ms, records: [{record: orders-0@1, fails: always}]}
steps:
  - at: 0s
    ask:
      question: One Spring process has a concurrency of 3, and its topic has 2 partitions. How many members has the group?
      choices: [1, 2, 3]
      answer: 3
      because: Each listener thread is a member, with a consumer of its own. One of them gets no partition.
  - {at: 0s, start: a}
  - {at: 7s, expect: {group: spring, members: 3}}
  - at: 7s
    ask:
      question: The listener throws on one record every time, and nothing is set up for errors. What becomes of the record?
      choices: [It blocks its partition, It is tried ten times and then lost, It goes to a dead-letter topic]
      answer: It is tried ten times and then lost
      because: DefaultErrorHandler logs it after the tenth attempt, and the container commits past it.
  - {at: 7s, produce: {topic: orders, count: 8, partition: round-robin}}
  - {at: 15s, expect: {group: spring, lost: 1, lag: 0, happened: {event: record-failed, times: 10}}}
