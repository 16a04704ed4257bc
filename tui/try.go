package tui

import (
	"regexp"
	"strings"

	"github.com/kafkasim/kafkasim/internal/screen/panes"
	"github.com/kafkasim/kafkasim/internal/text/spelling"
)

// A lesson's suggestion can be tried with one key if it reads like
// "Rewind to 20 s and stop b with `:stop: b`".
var (
	suggestedStep = regexp.MustCompile("`:([^`]+)`")
	suggestedTime = regexp.MustCompile(`[Rr]ewind to (\d[\d.]* ?[a-z]+)`)
)

// suggestion returns the step that the lesson suggests, if it has one.
func (ls *lesson) suggestion() (step string, ok bool) {
	if lesson := ls.source.Scenario.Lesson; lesson != nil {
		if m := suggestedStep.FindStringSubmatch(lesson.Try); m != nil {
			return strings.Join(strings.Fields(m[1]), " "), true
		}
	}
	return "", false
}

// trySuggestion goes to the suggested instant, and opens the prompt on the step.
func (p *player) trySuggestion() {
	step, ok := p.lesson.suggestion()
	if !ok {
		p.ui.warn("That key tries the step that a lesson suggests, and there is none here.")
		return
	}
	p.narrator.Aside = true
	p.clock.playing = true
	p.board.goTo(panes.Picture)
	if m := suggestedTime.FindStringSubmatch(p.source.Scenario.Lesson.Try); m != nil {
		if at, err := spelling.Duration(m[1]); err == nil {
			p.machine.Seek(at, nil)
		}
	}
	p.clock.changed()
	p.actor.prompt(step)
}

// restart goes to the start, and brings back the narration if it was put aside.
func (p *player) restart() {
	p.narrator.Aside = false
	p.lesson.finished = false
	p.machine.Seek(0, nil)
	p.clock.changed()
}
