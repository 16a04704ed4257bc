package simtest

import (
	"slices"

	"github.com/kafkasim/kafkasim/internal/scenario/spec"
	"github.com/kafkasim/kafkasim/internal/sim/trace"
	"github.com/kafkasim/kafkasim/internal/test/terms"
)

// checkTerms lets no event about one of billing's consumers speak in another client's terms.
func (p *play) checkTerms() {
	settings := settingsOf(p.scenario, p.scenario.Groups[0])
	client := settings[0].Library()
	if slices.ContainsFunc(settings, func(s spec.Settings) bool { return s.Library() != client }) {
		return
	}
	p.reached["client "+string(client.Name)] = true
	foreign := terms.ForeignTo(client)
	billed := p.run.Group(p.scenario.Groups[0].Name)
	for _, e := range p.events {
		if perRecord(e) || e.Kind == trace.Narration || billed.Consumer(e.Consumer) == nil {
			continue
		}
		if word := foreign.In(e.Text.String() + "\n" + e.Setting.Name + "\n" + e.Advice.String()); word != "" {
			p.violate(ownTerms, "%s has no %s, but %s; %s; %s", client.Title, word, describe(e), e.Setting, e.Advice)
		}
	}
}
