title: Who reads?
about: Two groups read one topic.
duration: 20s
lesson: {myth: Groups share the records., try: "Rewind to 5 s and type `:crash: z`."}
topics:
  orders: {partitions: 2}
groups:
  billing: {topics: [orders], consumers: [a]}
  audit: {topics: [orders], consumers: [z]}
steps:
  - {at: 0s, say: {text: First words., pause: true}}
  - {at: 0s, ask: {question: "How many get each record?", choices: [One group, Both groups], answer: 2, because: Each group has its own offsets.}}
  - {at: 0s, start: [a, z]}
  - {at: 0s, produce: {topic: orders, rate: 2}}
  - {at: 10s, say: {text: Here are the commits., pane: offsets, group: audit, pause: true}}
  - {at: 11s, say: "These words do not stop the run, but they are long enough to slow it down."}
  - {at: 12s, say: Last words.}
  - {at: 15s, expect: {group: audit, processed: '> 10'}}
