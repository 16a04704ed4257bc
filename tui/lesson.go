package tui

import (
	"github.com/kafkasim/kafkasim/internal/course"
	"github.com/kafkasim/kafkasim/internal/screen/paint"
)

// recordProgress marks a lesson as done once it has been played to its end,
// with every question answered.
func (p *player) recordProgress() {
	asked, answered, right := p.narrator.Score()
	if item := p.source.item; item != nil && item.Kind != course.Exercise && !p.recorded && answered == asked {
		p.recorded = true
		p.report(p.Progress.Finish(item.ID, right, asked))
	}
}

func (p *player) isLesson() bool { return p.source.item != nil || p.source.Scenario.Lesson != nil }

func (p *player) nextItem() (course.Item, bool) {
	if p.source.item == nil || p.source.Scenario.Exercise != nil && !p.exercise.solved {
		return course.Item{}, false
	}
	return p.Course.After(p.source.item.ID)
}

// closingWords ends a lesson with the score, something to try, and what comes next.
func (p *player) closingWords(width int) (title paint.Line, lines []paint.Line) {
	title = paint.Text(paint.Good|paint.Bold, "The end")
	switch asked, answered, right := p.narrator.Score(); {
	case answered < asked:
		title = title.Addf(paint.Warn, "  %d of %d unanswered; g starts again", asked-answered, asked)
	case asked > 0:
		title = title.Addf(paint.Plain, "  %d of %d right", right, asked)
	}
	if !p.narrator.Heard() {
		lines = p.narrator.Lines(width)
	}
	add := func(label, text string) {
		if text != "" {
			lines = append(lines, paint.Hang(paint.Text(paint.Accent|paint.Bold, label+" "), paint.Prose(text), width)...)
		}
	}
	if lesson := p.source.Scenario.Lesson; lesson != nil {
		add("Myth refuted:", lesson.Myth)
		add("Try:", lesson.Try)
	}
	if next, ok := p.nextItem(); ok {
		add("Next:", next.Title())
	}
	return title, lines
}
