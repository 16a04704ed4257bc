package export

import (
	_ "embed"
	"html/template"
	"io"

	"github.com/kafkasim/kafkasim/internal/run/report"
	"github.com/kafkasim/kafkasim/internal/screen/svg"
	"github.com/kafkasim/kafkasim/internal/sim/trace"
	"github.com/kafkasim/kafkasim/internal/text/safetext"
)

const htmlConsumers = 30

//go:embed page.html
var pageTemplate string

type page struct {
	Title, About, Scenario      string
	Moments                     []pageMoment
	MomentsOmitted              bool
	Groups                      []pageGroup
	Events                      []pageEvent
	GroupsNote, Omitted, Credit string
}

// A pageMoment is numbered from 1. Previous and Next are zero at the ends.
type pageMoment struct {
	Number, Previous, Next int
	At                     string
	Picture                template.HTML
	Sentences              []string
}

type pageGroup struct {
	Name   string
	Facts  []report.Fact
	Charts template.HTML
}

type pageEvent struct {
	At, Class, Text, Setting, Advice string
}

// WriteHTML writes the report as one page that needs no other file or script.
func (r *Report) WriteHTML(w io.Writer) error {
	t, err := template.New("page").Parse(pageTemplate)
	if err != nil {
		return err
	}
	p := page{
		Title: safetext.Clean(r.title), About: safetext.Clean(r.about), Scenario: safetext.Lines(r.scenario),
		GroupsNote: r.groupsNote(), Credit: credit, MomentsOmitted: len(r.story.moments()) > len(r.tour),
	}
	for i, s := range r.tour {
		p.Moments = append(p.Moments, pageMoment{
			Number: i + 1, Previous: i, Next: (i + 2) % (len(r.tour) + 1),
			At: stamp(s.at), Sentences: s.sentences(),
			Picture: template.HTML(svg.Draw(render(s.lines), svg.Options{Title: "The run at " + stamp(s.at)})), // Draw escapes all text
		})
	}
	for _, g := range r.groups {
		c := &canvas{}
		r.drawGroup(c, g, htmlConsumers)
		p.Groups = append(p.Groups, pageGroup{
			Name: safetext.Clean(g.name), Facts: g.facts,
			Charts: template.HTML(c.svg("The timeline and lag of "+g.name, false)), // the canvas escapes all text
		})
	}
	events, omitted := r.story.best(maxStoryEvents)
	if omitted > 0 {
		p.Omitted = omittedNote(omitted)
	}
	for _, e := range events {
		p.Events = append(p.Events, r.describe(e))
	}
	return t.Execute(w, p)
}

func (r *Report) describe(e line) pageEvent {
	row := pageEvent{At: report.Stamp(e.At, r.duration), Text: safetext.Clean(e.sentence())}
	switch level := e.Kind.Level(); {
	case level == trace.Trouble:
		row.Class = "trouble"
	case level == trace.Warning:
		row.Class = "warning"
	case e.Kind == trace.Step, e.Kind == trace.Narration:
		row.Class = string(e.Kind)
	}
	if e.Kind.Level() >= trace.Warning {
		row.Advice = safetext.Clean(e.Advice.String())
		if e.Setting.Name != "" {
			row.Setting = safetext.Clean(e.Setting.Name + "=" + e.Setting.Value)
		}
	}
	return row
}
