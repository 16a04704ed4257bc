title: Deleting past the end of one partition deletes only from the other
duration: 12s
broker: {group.consumer.min.session.timeout.ms: 5000, group.consumer.session.timeout.ms: 9000, group.consumer.min.heartbeat.interval.ms: 500, group.consumer.heartbeat.interval.ms: 2000, transaction.abort.timed.out.transaction.cleanup.interval.ms: 500}
topics: {orders: 2}
groups:
  billing: {topics: [orders], consumers: [a], config: {auto.offset.reset: earliest}, process: {commit: after-batch}}
steps:
  - {at: 0s, produce: {topic: orders, count: 40, partition: 0}}
  - {at: 0s, produce: {topic: orders, count: 10, partition: 1}}
  - {at: 2s, delete-records: {topic: orders, before: 25}}
  - {at: 4s, start: a}
