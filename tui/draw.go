package tui

import (
	"slices"

	"github.com/kafkasim/kafkasim/internal/sim"
	"github.com/kafkasim/kafkasim/internal/spec"
	"github.com/kafkasim/kafkasim/tui/internal/dialog"
	"github.com/kafkasim/kafkasim/tui/internal/layout"
	"github.com/kafkasim/kafkasim/tui/internal/paint"
	"github.com/kafkasim/kafkasim/tui/internal/panes"
)

var (
	margin  = paint.Text(paint.Plain, " ")
	divider = paint.Text(paint.Faint, "│")
)

// cell is a pane of one side.
type cell struct {
	side int
	pane panes.ID
}

// region is where a pane's title, tab or body was drawn.
type region struct {
	cell
	x, y, width, height int
	body                bool
}

func (p *player) draw() []paint.Line {
	sides := p.sides()
	frames := make([]*panes.Frame, len(sides))
	for i, s := range sides {
		if i == p.side {
			frames[i] = p.frame()
		} else {
			frames[i] = p.frameOf(s)
		}
	}
	top := append([]paint.Line{p.header()}, p.status(frames)...)
	story := p.story()
	story = story[:min(len(story), p.height-len(top)-5)]
	room := p.height - len(top) - len(story) - 1
	p.regions = p.regions[:0]
	for _, band := range p.bands(frames, room) {
		top = append(top, p.drawBand(band, frames, len(top))...)
	}
	return slices.Concat(top, story, []paint.Line{p.footer()})
}

func (p *player) header() paint.Line {
	title := p.source.Scenario.Title
	if title == "" {
		title = p.source.Name
	}
	left := margin.Add(paint.Bold, title)
	var right paint.Line
	if v := p.machine.Variants(); len(v) == 1 && v[0] != spec.BaseVariant {
		right = paint.Text(paint.Accent, v[0]).Clip(16).Add(paint.Plain, "  ")
	}
	if p.machine.Unsaved() > 0 {
		right = right.Add(paint.Warn, "unsaved  ")
	}
	decimals := 1
	if speeds[p.speed] < speeds[3] {
		decimals = 3
	}
	right = right.Add(paint.Bold, paint.Clock(p.machine.Now(), decimals))
	if !p.source.endless {
		right = right.Add(paint.Dim, " / "+paint.Clock(p.machine.End(), 0))
	}
	switch {
	case p.ended():
		right = right.Add(paint.Dim, "  ended")
	case !p.running() || p.dialog != nil:
		right = right.Add(paint.Warn|paint.Bold, "  ║ paused").Add(paint.Dim, " "+p.speedName())
	case p.slowed:
		right = right.Add(paint.Good|paint.Bold, "  ► ").Add(paint.Dim, "reading pace")
	case p.behind:
		right = right.Add(paint.Good|paint.Bold, "  ► ").Add(paint.Warn, "<"+p.speedName())
	default:
		right = right.Add(paint.Good|paint.Bold, "  ► "+p.speedName())
	}
	return paint.Spread(left, right, p.width-1)
}

func (p *player) status(frames []*panes.Frame) []paint.Line {
	if len(frames) == 1 {
		var place paint.Line
		if names := p.run().GroupNames(); len(names) > 1 {
			place = paint.Textf(paint.Dim, "[%d/%d] ", slices.Index(names, p.group)+1, len(names))
		}
		return []paint.Line{margin.Join(place, frames[0].Status(p.width-2-place.Width()))}
	}
	half := p.width / 2
	var halves [2][]paint.Line
	for i, f := range frames {
		mark := paint.Text(paint.Plain, " ")
		if i == p.side {
			mark = paint.Text(paint.Accent, "►")
		}
		halves[i] = []paint.Line{mark.Join(f.State(half - 2)), margin.Join(f.Tallies())}
		if p.comparing() {
			halves[i] = []paint.Line{mark.Add(paint.Accent|paint.Bold, p.machine.Variants()[i]), margin.Join(f.State(half - 2))}
		}
	}
	lines := paint.Beside(halves[0], half, divider, halves[1])
	if p.comparing() {
		lines = append(lines, p.scoreboard(frames)...)
	}
	return lines
}

// scoreboard sets the totals of two variants against each other, and marks
// those that differ.
func (p *player) scoreboard(frames []*panes.Frame) []paint.Line {
	scores := [2][]panes.Fact{frames[0].Scores(), frames[1].Scores()}
	rows := []paint.Line{margin.Fit(2), nil, nil}
	for i, name := range p.machine.Variants() {
		rows[i+1] = margin.Join(paint.Text(paint.Accent, name).Clip(9))
	}
	names := max(rows[1].Width(), rows[2].Width())
	for i := range rows {
		rows[i] = rows[i].Fit(names)
	}
	for j, s := range scores[0] {
		width := max(len(s.Label), len(s.Value), len(scores[1][j].Value)) + 2
		if rows[0].Width()+width >= p.width {
			break
		}
		style := paint.Dim
		if s.Value != scores[1][j].Value {
			style = paint.Bold
		}
		rows[0] = rows[0].Join(paint.Text(paint.Dim, s.Label).Right(width))
		for i := range scores {
			rows[i+1] = rows[i+1].Join(paint.Text(style, scores[i][j].Value).Right(width))
		}
	}
	return rows
}

func (p *player) bands(frames []*panes.Frame, height int) []layout.Band {
	if p.zoomed {
		b := layout.Band{Panes: []panes.ID{p.focus}, Height: height}
		for id := range panes.Count {
			b.Tabs = append(b.Tabs, id)
		}
		return []layout.Band{b}
	}
	return layout.Bands(layout.Request{
		Width: p.width / len(frames), Height: height, Tab: p.tab, Attention: p.attention,
		Wants: func(id panes.ID) int { return max(id.Wants(frames[0]), id.Wants(frames[len(frames)-1])) },
	})
}

// cells spreads a band over the sides. A pane of long lines takes the whole
// width for the side in focus, where half would be too little.
func (p *player) cells(b layout.Band, sides int) []cell {
	wordy := slices.Contains([]panes.ID{panes.Events, panes.Offsets, panes.Protocol}, b.Panes[0])
	var cells []cell
	for side := range sides {
		if side != p.side && (wordy && p.width < 140 || p.zoomed && p.width < 140) {
			continue
		}
		for _, id := range b.Panes {
			cells = append(cells, cell{side, id})
		}
	}
	return cells
}

func (p *player) drawBand(b layout.Band, frames []*panes.Frame, y int) []paint.Line {
	cells := p.cells(b, len(frames))
	var lines []paint.Line
	for i, c := range cells {
		x, end := i*p.width/len(cells), (i+1)*p.width/len(cells)
		if i > 0 {
			x++
		}
		at := region{cell: c, x: x, y: y + 1, width: end - x, height: b.Height - 1, body: true}
		f := frames[c.side]
		if len(cells) > len(b.Panes) {
			f.Beside = ""
		}
		body, note := p.views[c.side][c.pane].Draw(f, at.width, at.height, p.focused(c))
		p.regions = append(p.regions, at)
		tabs := []panes.ID{c.pane}
		if slices.Contains(b.Tabs, c.pane) {
			tabs = b.Tabs
		}
		block := append([]paint.Line{p.title(at, tabs, note)}, body...)
		if i == 0 {
			lines = block
		} else {
			lines = paint.Beside(lines, x-1, divider, block)
		}
	}
	return lines
}

func (p *player) focused(c cell) bool { return c == cell{p.side, p.focus} }

// title draws the rule over a pane, with the tabs that share its place. Their
// names shrink to fit.
func (p *player) title(at region, tabs []panes.ID, note paint.Line) paint.Line {
	rule, style := paint.Faint, paint.Bold
	if p.focused(at.cell) {
		rule, style = paint.Accent, paint.Accent|paint.Bold
	}
	own := paint.Text(style, at.pane.Digit()+" "+at.pane.Title())
	if pointed, ok := panes.Named(p.narrator.Saying().Pane); ok && pointed == at.pane && !p.ended() {
		own = paint.Text(paint.Accent|paint.Bold|paint.Inverse, " "+own.String()+" ").Add(paint.Accent|paint.Bold, "◄ look")
	} else if p.focused(at.cell) {
		own = paint.Text(style, "[").Join(own).Add(style, "]")
	}
	if v := &p.views[at.side][at.pane]; v.Other && len(note) == 0 {
		note = paint.Text(paint.Accent, at.pane.Mode())
	}
	labels := make([]paint.Line, len(tabs))
	for _, name := range []func(panes.ID) string{panes.ID.Title, panes.ID.Short, nil} {
		width := 4
		if filtered := p.views[at.side][at.pane].Filter != ""; filtered {
			width += note.Width() + 3
		}
		for i, id := range tabs {
			labels[i] = paint.Text(paint.Dim, id.Digit())
			if id == at.pane {
				labels[i] = own
			} else if name != nil {
				labels[i] = labels[i].Add(paint.Dim, " "+name(id))
			}
			width += labels[i].Width() + 1
		}
		if width-2 <= at.width {
			break
		}
	}
	var title paint.Line
	for i, l := range labels {
		if i > 0 {
			title = title.Join(margin)
		}
		p.regions = append(p.regions, region{cell: cell{at.side, tabs[i]}, x: at.x + 2 + title.Width(), y: at.y - 1, width: l.Width(), height: 1})
		title = title.Join(l)
	}
	return paint.Rule(rule, title, note, at.width)
}

// story is what stands between the panes and the footer: a file's errors, the
// narration, an exercise's goal, or the closing words.
func (p *player) story() []paint.Line {
	width := min(p.width-2, 110)
	var title, note paint.Line
	lines := p.narrator.Lines(width)
	switch {
	case p.broken != nil:
		title = paint.Text(paint.Bad|paint.Bold, "The file has an error, so this is its last good run")
		lines = paint.Paragraphs(paint.Bad, p.broken.Error(), p.width-2)
		lines = lines[:min(len(lines), 5)]
	case p.machine.Err() != nil:
		title = paint.Text(paint.Bad|paint.Bold, "The run cannot go on")
		lines = paint.Paragraphs(paint.Bad, p.machine.Err().Error(), p.width-2)
	case p.source.Scenario.Exercise != nil && !p.narrator.Waiting():
		title, lines = p.goal(width)
	case p.ended() && (p.source.item != nil || p.source.Scenario.Lesson != nil):
		title, lines = p.closingWords(width)
	case len(lines) == 0:
		return nil
	case p.machine.Forked() <= p.narrator.At() && p.narrator.At() != sim.Never:
		title = paint.Text(paint.Warn, "You changed history, so this may no longer hold (u undoes)")
	default:
		note = paint.Text(paint.Dim, p.narrator.Place())
		if lesson := p.source.Scenario.Lesson; lesson != nil && lesson.Myth != "" && p.narrator.Opening() {
			lines = append(mythLines(lesson, width), lines...)
		}
		if p.narrator.Asking() {
			title = paint.Text(paint.Accent|paint.Bold, "What do you think?")
		} else if p.narrator.Waiting() {
			note = note.Join(margin, margin, dialog.Keys("space", "go on"))
		}
	}
	return append([]paint.Line{paint.Rule(paint.Faint, title, note, p.width)}, paint.Indent(margin, lines)...)
}

func (p *player) footer() paint.Line {
	if p.machine.Seeking() {
		l := paint.Text(paint.Accent, " seeking "+paint.Clock(p.machine.Target(), 0)+" ")
		l = l.Join(paint.Gauge(paint.Accent, p.machine.Progress(), p.width/3)).Addf(paint.Plain, " %.0f%%", 100*p.machine.Progress())
		return paint.Spread(l, dialog.Keys("esc", "cancel"), p.width-1)
	}
	return footer(p.hints(), p.width)
}

// footer lists as many hints as fit, and always the way to help.
func footer(hints []hint, width int) paint.Line {
	help := dialog.Keys("?", "help", "q", "quit")
	l := margin
	for _, h := range hints {
		if more := l.Join(dialog.Keys(h.key, h.does), margin, margin); more.Width()+help.Width() < width {
			l = more
		}
	}
	return l.Fit(width - 1 - help.Width()).Join(help)
}
