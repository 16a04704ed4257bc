title: Which partition does a newcomer get?
about: Members are sorted by id, not by when they arrived.
lesson:
  show: [consumers, group, leader]
  myth: A newcomer gets the highest partition.
  try: >-
    Rewind to 14 s and add a member that sorts last, with `:add-consumer: {group: billing, name:
    z}`.
duration: 20s
topics:
  orders: {partitions: 3}
groups:
  billing:
    topics: [orders]
    consumers: [a, b, c]
steps:
  - {at: 0s, start: [b, c]}
  - {at: 8s, expect: {owner: {orders-0: b, orders-1: b, orders-2: c}}}
  - at: 8s
    say:
      text: b and c share three partitions, with the default settings. a has not started.
      pause: true
  - at: 8s
    ask:
      question: a joins last. Which partition does it get?
      choices: [orders-0, orders-1, orders-2]
      answer: orders-0
  - {at: 10s, start: a}
  - {at: 14s, expect: {owner: {orders-0: a, orders-1: b, orders-2: c}}}
  - at: 14s
    say:
      text: >-
        a's line comes from orders-0, which was b's. The leader sorts members by their member
        id, and a comes first. When they arrived plays no part.
      pause: true
  - at: 14s
    say:
      text: >-
        A member id is the setting client.id plus a random part. Here the client ids are a, b
        and c. Copies of a service often share one, and then the order is random. Never count on
        who gets what.
      pause: true
