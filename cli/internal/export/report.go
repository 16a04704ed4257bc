// Package export writes a run as one file that needs no other: an HTML page, a
// Markdown page, an SVG summary or a slide.
package export

import (
	"cmp"
	"fmt"

	"github.com/kafkasim/kafkasim/internal/run/engine"
	"github.com/kafkasim/kafkasim/internal/run/report"
	"github.com/kafkasim/kafkasim/internal/run/view"
	"github.com/kafkasim/kafkasim/internal/scenario/spec"
	"github.com/kafkasim/kafkasim/internal/scenario/specfile"
	"github.com/kafkasim/kafkasim/internal/sim"
	"github.com/kafkasim/kafkasim/internal/text/safetext"
	"github.com/kafkasim/kafkasim/internal/text/wording"
)

const (
	maxGroups = 12
	credit    = "Simulated by kafkasim, which models Apache Kafka 4.3.1. These are not measurements of a real cluster."
)

// A Report is what there is to tell of a run.
type Report struct {
	title, about  string
	duration      sim.Time
	groups        []group
	omittedGroups int
	story         *Story
	scenario      string // the file that plays the run again
	// run stands at the instant that is reported on.
	run  *engine.Run
	view View
	// tour is empty until Revisit has been called.
	tour []stop
}

type group struct {
	name    string
	history view.History
	facts   []report.Fact
	// commits is false if Kafka never knew its lag.
	commits bool
}

// New reports on some groups of a run, as far as it has been played. The run
// needs Options.Keep, and the story must have heard its events.
func New(run *engine.Run, groups []string, story *Story, shown View) *Report {
	s := run.Scenario()
	r := &Report{
		run: run, view: shown, title: titleOf(s), about: s.About, duration: run.Now(),
		omittedGroups: max(len(groups)-maxGroups, 0), story: story, scenario: string(specfile.Encode(s)),
	}
	for _, name := range groups[:len(groups)-r.omittedGroups] {
		g := run.Group(name)
		commits := g.Totals.PeakLag > 0 || g.Totals.Committed > 0
		facts := report.Facts(&g)
		for i := range facts {
			facts[i].Text = safetext.Clean(facts[i].Text)
		}
		r.groups = append(r.groups, group{name, run.History(name), facts, commits})
	}
	return r
}

func titleOf(s *spec.Scenario) string { return cmp.Or(s.Title, "A consumer group") }

func (r *Report) groupsNote() string {
	if r.omittedGroups == 0 {
		return ""
	}
	return fmt.Sprintf("Not shown: %s. Pick one with --group.", wording.Count(r.omittedGroups, "more group"))
}

func omittedNote(events int) string {
	return fmt.Sprintf("Not shown: %s. kafkasim run tells the whole story.", wording.Count(events, "more event"))
}
