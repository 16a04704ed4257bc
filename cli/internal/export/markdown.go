package export

import (
	"fmt"
	"io"
	"strings"

	"github.com/kafkasim/kafkasim/internal/text/markdown"
)

// markdownEvents keeps the page short enough for a ticket or a wiki.
const markdownEvents = 100

// WriteMarkdown writes the report with its view as text, so that it needs no image.
func (r *Report) WriteMarkdown(w io.Writer) error {
	var blocks []string
	// paragraph takes Markdown of ours, with a %s for text that is not.
	paragraph := func(format, text string) {
		if text != "" {
			blocks = append(blocks, fmt.Sprintf(format, markdown.Escape(text))+"\n")
		}
	}
	paragraph("# %s", r.title)
	paragraph("%s", r.about)
	paragraph("## At %s", stamp(r.duration))
	blocks = append(blocks, markdown.CodeBlock("text", r.viewAsText()))
	for _, g := range r.groups {
		paragraph("## Group %s", g.name)
		var list strings.Builder
		for _, f := range g.facts {
			lead := "- **" + f.Label + ":** "
			if f.Label == "" {
				lead = "  - " // It goes on from the fact before.
			}
			list.WriteString(lead + markdown.Escape(f.Text) + "\n")
		}
		blocks = append(blocks, list.String())
	}
	paragraph("%s", r.groupsNote())

	paragraph("## %s", "What happened")
	events, omitted := r.story.best(markdownEvents)
	rows := [][]string{{"At", "Event"}}
	for _, e := range events {
		rows = append(rows, r.describe(e).cells())
	}
	blocks = append(blocks, markdown.Table(rows, 0))
	if omitted > 0 {
		paragraph("%s", omittedNote(omitted))
	}

	paragraph("## %s", "The scenario")
	blocks = append(blocks, "Save it as a file, and open it with `kafkasim play`.\n", markdown.CodeBlock("yaml", r.scenario))
	paragraph("%s", credit)
	_, err := io.WriteString(w, strings.Join(blocks, "\n"))
	return err
}

func (r *Report) viewAsText() string {
	var text strings.Builder
	for _, line := range r.view.draw(r.run, pageSize) {
		text.WriteString(strings.TrimRight(line.String(), " ") + "\n")
	}
	return text.String()
}

func (e pageEvent) cells() []string {
	text := e.Text
	if e.Class == "trouble" || e.Class == "warning" {
		text = "! " + text
	}
	if e.Setting != "" {
		text += " (" + e.Setting + ")"
	}
	return []string{e.At, text}
}
