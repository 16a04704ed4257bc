package dialog

import (
	"strings"

	tea "charm.land/bubbletea/v2"

	"github.com/kafkasim/kafkasim/internal/screen/paint"
)

// Prompt takes a line of text at the foot of the screen.
type Prompt struct {
	Label string
	// Start is the text that it opens with.
	Start string
	// Accept takes the line. After an error the prompt stays open and shows it.
	Accept func(text string) error

	// The rest is optional. Help explains what can be typed, given the text so far.
	Help func(text string) string
	// Complete returns the lines that the text could become.
	Complete func(text string) []string
	// Change follows the text as it is typed; on cancelling it gets Start again.
	Change func(text string)
	// History holds earlier lines, oldest first, and gains the accepted one.
	History *[]string

	field   *field
	problem error
	// offers and offer are the completions that Tab is going through.
	offers []string
	offer  int
	// back counts how far up the history the text came from; draft is what was there before.
	back  int
	draft string
}

func (p *Prompt) input() *field {
	if p.field == nil {
		p.field = newField(p.Start)
	}
	return p.field
}

// Update edits, completes or accepts the line.
func (p *Prompt) Update(msg tea.Msg) bool {
	f, key := p.input(), keyOf(msg)
	if p.problem = nil; key != "tab" && key != "shift+tab" {
		p.offers = nil
	}
	switch key {
	case "esc":
		if p.Change != nil {
			p.Change(p.Start)
		}
		return true
	case "enter":
		text := strings.TrimSpace(f.Value())
		if p.problem = p.Accept(text); p.problem != nil {
			return false
		}
		if h := p.History; h != nil && text != "" && (len(*h) == 0 || (*h)[len(*h)-1] != text) {
			*h = append(*h, text)
		}
		return true
	case "tab":
		p.complete(1)
	case "shift+tab":
		p.complete(-1)
	case "up":
		p.recall(1)
	case "down":
		p.recall(-1)
	default:
		f.edit(msg)
	}
	if p.Change != nil {
		p.Change(f.Value())
	}
	return false
}

func (p *Prompt) complete(by int) {
	if p.Complete == nil {
		return
	}
	if len(p.offers) < 2 {
		p.offers, p.offer = p.Complete(p.field.Value()), min(-by, 0)
	}
	if n := len(p.offers); n > 0 {
		p.offer = (p.offer + by + n) % n
		p.field.set(p.offers[p.offer])
	}
}

func (p *Prompt) recall(by int) {
	if p.History == nil {
		return
	}
	if p.back == 0 {
		p.draft = p.field.Value()
	}
	lines := append(append([]string{}, *p.History...), p.draft)
	p.back = clamp(p.back+by, len(lines))
	p.field.set(lines[len(lines)-1-p.back])
}

// Draw puts the line at the foot of the screen, with help or an error above it.
func (p *Prompt) Draw(screen []paint.Line, width int) []paint.Line {
	text, room := p.input().Value(), width-2
	var above []paint.Line
	switch {
	case p.problem != nil:
		above = paint.Paragraphs(paint.Bad, p.problem.Error(), room)
	case p.Help != nil:
		above = paint.Paragraphs(paint.Dim, p.Help(text), room)
	}
	keys := []string{"enter", "accept", "esc", "cancel"}
	if p.Complete != nil {
		keys = append([]string{"tab", "complete"}, keys...)
		if p.problem == nil {
			above = append(above, p.completions(text, room)...)
		}
	}
	if p.History != nil && len(*p.History) > 0 {
		keys = append([]string{"↑", "earlier"}, keys...)
	}
	var block []paint.Line
	if len(above) > 0 {
		above = above[:min(len(above), max(len(screen)-4, 1))]
		block = append([]paint.Line{paint.Rule(paint.Accent, nil, Keys(keys...), width)}, paint.Indent(paint.Text(paint.Plain, " "), above)...)
	}
	label := paint.Text(paint.Accent|paint.Bold, " "+p.Label).Clip(width / 2)
	block = append(block, label.Join(p.field.draw(width-label.Width())))
	for i := range block {
		block[i] = block[i].Fit(width)
	}
	return paint.Overlay(screen, block, 0, len(screen)-len(block))
}

// completions shows the last word of each, around the one that is picked.
func (p *Prompt) completions(text string, width int) []paint.Line {
	offers, picked := p.offers, p.offer
	if len(offers) < 2 {
		offers, picked = p.Complete(text), -1
	}
	if len(offers) == 0 {
		return nil
	}
	shared := offers[0]
	for _, o := range offers {
		for !strings.HasPrefix(o, shared) {
			shared = shared[:len(shared)-1]
		}
	}
	from := strings.LastIndexAny(strings.TrimRight(shared, " "), " {[") + 1
	if len(offers) > 1 {
		from = strings.LastIndexAny(shared, " {[") + 1
	}
	const most = 4
	lines, at := []paint.Line{nil}, 0
	for i, o := range offers {
		word := paint.Text(paint.Plain, strings.TrimRight(o[from:], " :{"))
		if last := lines[len(lines)-1]; len(last) > 0 && last.Width()+word.Width() > width {
			lines = append(lines, nil)
		}
		if i == picked {
			word, at = word.With(paint.Inverse), len(lines)-1
		}
		lines[len(lines)-1] = lines[len(lines)-1].Join(word).Add(paint.Plain, " ")
	}
	top := Window(0, at, len(lines), most)
	return lines[top:min(top+most, len(lines))]
}
