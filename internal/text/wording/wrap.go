package wording

import (
	"strings"

	"github.com/charmbracelet/x/ansi"
)

// Wrap breaks lines only at spaces, so that orders-3 stays in one piece.
func Wrap(text string, width int) string {
	var b strings.Builder
	for i, line := range strings.Split(text, "\n") {
		if i > 0 {
			b.WriteByte('\n')
		}
		used := 0
		for j, word := range strings.Split(line, " ") {
			switch w := ansi.StringWidth(word); {
			case j == 0:
				used = w
			case used+1+w > width:
				b.WriteByte('\n')
				used = w
			default:
				b.WriteByte(' ')
				used += 1 + w
			}
			b.WriteString(word)
		}
	}
	return b.String()
}

// Hang writes text after a prefix, wrapped to line up under itself. The width
// includes the prefix, and zero leaves the lines as they are.
func Hang(prefix, text string, width int) string {
	const narrowest = 20
	indent := ansi.StringWidth(prefix)
	if width > 0 {
		text = Wrap(text, max(width-indent, narrowest))
	}
	var b strings.Builder
	for line := range strings.SplitSeq(text, "\n") {
		b.WriteString(strings.TrimRight(prefix+line, " ") + "\n")
		prefix = strings.Repeat(" ", indent)
	}
	return b.String()
}
