title: The round-robin assignor
about: It deals partitions out like cards.
lesson:
  show: [consumers, group, leader, generation]
  try: "Rewind to 14 s and bring a back with `:start: a`. Count what moves."
duration: 20s
topics:
  orders: {partitions: 6}
groups:
  billing:
    topics: [orders]
    consumers: [a, b, c]
    config: {partition.assignment.strategy: roundrobin}
steps:
  - at: 0s
    say:
      text: >-
        The round-robin assignor will deal these partitions out like cards: one to each member
        in turn, until none is left.
      pause: true
  - at: 0s
    ask:
      question: There are six partitions, and members a, b and c. Which does a get?
      choices: [0 and 1, 0 and 3, 0 and 5]
      answer: 0 and 3
  - {at: 0s, start: billing}
  - {at: 8s, expect: {owner: {orders-0: a, orders-1: b, orders-2: c, orders-3: a, orders-4: b, orders-5: c}}}
  - at: 8s
    say:
      text: >-
        Down the rows, the lines go to a, b, c, and then a, b, c again. If all members read the
        same topics, their counts never differ by more than one.
      pause: true
  - at: 9s
    ask:
      question: a leaves. Do b and c keep what they have?
      choices: ["Yes, they only gain a's two", "No, some of theirs move too"]
      answer: No, some of theirs move too
  - {at: 10s, stop: a}
  - {at: 15s, expect: {partitions_moved: 4, owner: {orders-1: c, orders-2: b}}}
  - at: 15s
    say:
      text: >-
        The cards were dealt again from the top. b had 1 and 4, and c had 2 and 5, so they
        swapped 1 and 2 for nothing. A move costs the new owner whatever the old one had cached.
      pause: true
