package cli

import (
	"fmt"
	"io"
	"strings"
)

// progress is a line on standard error that is rewritten in place. It shows
// only on a terminal.
type progress struct {
	w       io.Writer
	columns int
	// shown is the length of what is on screen.
	shown int
}

func (e *env) newProgress() *progress {
	return &progress{w: e.stderr, columns: terminalWidth(e.stderr)}
}

// show draws a bar for a share from 0 to 1, and a few words in ASCII.
func (p *progress) show(share float64, words string) {
	const cells = 20
	if p.columns == 0 {
		return
	}
	line := fmt.Sprintf("[%-*s] %3d%%  %s", cells, strings.Repeat("#", int(share*cells)), int(share*100), words)
	line = line[:min(len(line), p.columns-1)]
	fmt.Fprintf(p.w, "\r%-*s", p.shown, line)
	p.shown = max(p.shown, len(line))
}

func (p *progress) clear() {
	if p.shown > 0 {
		fmt.Fprintf(p.w, "\r%*s\r", p.shown, "")
		p.shown = 0
	}
}
