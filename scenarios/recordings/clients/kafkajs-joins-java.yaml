title: KafkaJS is refused by a group of Java consumers
duration: 12s
broker: {group.consumer.min.session.timeout.ms: 5000, group.consumer.session.timeout.ms: 9000, group.consumer.min.heartbeat.interval.ms: 500, group.consumer.heartbeat.interval.ms: 2000, transaction.abort.timed.out.transaction.cleanup.interval.ms: 500}
topics: {orders: 2}
groups:
  billing:
    topics: [orders]
    consumers: {a: {config: {partition.assignment.strategy: roundrobin}}, b: {client: kafkajs}}
    process: {time: 10ms}
steps:
  - {at: 0s, start: a}
  - {at: 6s, start: b}
