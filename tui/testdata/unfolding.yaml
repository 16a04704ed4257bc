title: One thing at a time
lesson: {show: [consumers]}
duration: 20s
topics: {orders: 2}
groups:
  billing: {topics: [orders], consumers: [a]}
steps:
  - {at: 0s, start: a}
  - {at: 0s, produce: {topic: orders, rate: 1}}
  - {at: 11s, say: {text: A part comes in., show: commit}}
  - {at: 12s, say: {text: A pane is pointed at., pane: events}}
  - {at: 13s, say: {text: Another stays., pane: picture, show: charts, hide: commit}}
  - {at: 14s, say: {text: It has the screen to itself., hide: picture}}
  - {at: 15s, say: {text: And goes., pane: picture, hide: charts}}
  - {at: 16s, ask: {question: "How many partitions has a?", choices: ["0", "2", "4"], answer: "2", because: It is alone.}}
