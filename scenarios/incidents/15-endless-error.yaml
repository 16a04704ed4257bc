title: One error repeats without end
about: The service crashes, restarts and crashes again, with the same exception.
lesson:
  show: [consumers, commit]
  try: >-
    Press v to play the variant called fixed, or read it with `kafkasim run endless-error
    --variant fixed`
duration: 27s
topics:
  orders: {partitions: 1}
  orders-dead: {partitions: 1}
groups:
  billing:
    topics: [orders]
    consumers: [a]
    process: {time: 50ms, restart-after: 3s, records: [{record: orders-0@10, poison: true}]}
variants:
  fixed: {process.on-error: dead-letter, process.dead-letter: orders-dead}
steps:
  - at: 0s
    say:
      text: >-
        Orders will arrive steadily. If a fails, it is restarted 3 s later. Watch how far the
        ticks get.
      pause: true
  - {at: 0s, start: a}
  - {at: 4s, produce: {topic: orders, rate: 5}}
  - at: 25s
    variant: base
    ask:
      question: >-
        poll() throws RecordDeserializationException after every restart. What will clear it?
      choices: [More restarts, auto.offset.reset=latest, Moving the position past the record]
      answer: Moving the position past the record
  - at: 26s
    variant: base
    expect: {processed: 10, committed: 10, happened: {event: error, error: RecordDeserializationException, times: '>= 4'}}
  - at: 26s
    variant: base
    say:
      text: >-
        The ticks and the commit stop at offset 10, whose bytes cannot be decoded. Every restart
        begins there, and meets it again. Catch the exception, save the bytes and seek past it.
      pause: true
  - {at: 26s, variant: fixed, expect: {dead_lettered: 1, lost: 0, waiting: <= 1, never: restarted}}
  - at: 26s
    variant: fixed
    say:
      text: a sent offset 10 to the dead-letter topic, orders-dead, and went on.
      pause: true
