title: A quiz
lesson: {quiz: true}
duration: 1s
steps:
  - {at: 0s, ask: {question: "Who assigns partitions in a classic group?", choices: [The leader, The broker], answer: The leader}}
