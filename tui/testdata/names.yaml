title: "注文の処理, façade naïve, and a title that goes on for far too long to fit \e[31m"
duration: 40s
topics:
  a-topic-whose-name-is-much-longer-than-any-column.v2: {partitions: 3}
groups:
  請求グループ:
    topics: [a-topic-whose-name-is-much-longer-than-any-column.v2]
    consumers: [zoë, 消費者その一, a-consumer-with-a-very-long-name-indeed-7]
    config: {auto.offset.reset: earliest, group.protocol: consumer}
    process: {time: 400ms, model: keys, workers: 3}
steps:
  - {at: 0s, produce: {topic: a-topic-whose-name-is-much-longer-than-any-column.v2, rate: 15, keys: [鍵, clé, k, キー]}}
  - {at: 0s, start: [zoë, 消費者その一]}
  - {at: 20s, start: a-consumer-with-a-very-long-name-indeed-7}
