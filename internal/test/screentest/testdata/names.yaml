# Wide and hostile names and keys, two topics, KIP-848, and a broker that goes down.
duration: 60s
brokers: 3
topics:
  a-topic-with-a-very-long-name-that-does-not-fit-anywhere: {partitions: 2}
  refunds: {partitions: 2}
groups:
  請求:
    topics: [a-topic-with-a-very-long-name-that-does-not-fit-anywhere, refunds]
    consumers: [注文係の一番目のもの, b]
    config: {group.protocol: consumer, auto.offset.reset: earliest}
    process: {time: 200ms}
steps:
  - {at: 0s, produce: {topic: refunds, rate: 2, keys: [注文, "🙂", "e\u0301", "<b>"]}}
  - {at: 0s, start: [注文係の一番目のもの, b]}
  - {at: 20s, crash-broker: 2}
