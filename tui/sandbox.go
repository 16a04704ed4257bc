package tui

const sandboxShelf, sandboxName = "Sandbox", "sandbox"

var sandboxFiles = []string{`
title: Sandbox
about: A topic with steady traffic and one consumer. Add more, stop them, crash them, and see what Kafka does.
duration: 2m
topics:
  orders: {partitions: 4}
groups:
  billing:
    topics: [orders]
    consumers: [a]
    config: {auto.offset.reset: earliest}
    process: {time: 200ms}
steps:
  - {at: 0s, produce: {topic: orders, rate: 3, keys: [red, blue, green, pink, gold, grey, teal, lime]}}
  - {at: 0s, start: a}
`, `
title: Empty sandbox
about: A broker and nothing else. T creates a topic, A adds a group, a adds a consumer, and P produces records.
duration: 2m
`}

func (h *home) sandboxes() shelf {
	s := shelf{title: sandboxShelf}
	for _, text := range sandboxFiles {
		s.rows = append(s.rows, h.rowOf(sandboxName, func() ([]byte, error) { return []byte(text), nil }, true))
	}
	return s
}
