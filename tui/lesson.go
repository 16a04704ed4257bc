package tui

import (
	"github.com/kafkasim/kafkasim/internal/course"
	"github.com/kafkasim/kafkasim/internal/screen/paint"
	"github.com/kafkasim/kafkasim/tui/internal/narration"
)

// place is where a scenario stands in the course, if it is part of one.
type place struct {
	item     *course.Item
	course   *course.Course
	progress *course.Progress
	open     func(course.Item)
	// barred is set while an unsolved exercise stands in the way of the next item.
	barred bool
}

func (pl *place) next() (course.Item, bool) {
	if pl.item == nil || pl.barred {
		return course.Item{}, false
	}
	return pl.course.After(pl.item.ID)
}

// lesson follows a learner through a lesson, and beyond its end.
type lesson struct {
	ui       *console
	source   *Source
	narrator *narration.Narrator
	place    *place
	// finished is set once it has ended, and recorded once that is saved.
	finished, recorded bool
}

// finish notes that the end is reached. The lesson is done if every question was answered.
func (ls *lesson) finish() {
	ls.finished = true
	asked, answered, right := ls.narrator.Score()
	if item := ls.place.item; item != nil && item.Kind != course.Exercise && !ls.recorded && answered == asked {
		ls.recorded = true
		ls.ui.report(ls.place.progress.Finish(item.ID, right, asked))
	}
}

// noteStep puts the narration aside once the learner experiments with a finished lesson.
func (ls *lesson) noteStep() { ls.narrator.Aside = ls.narrator.Aside || ls.finished }

// closingWords ends a lesson with the score, something to try, and what comes next.
func (ls *lesson) closingWords(width int) (title paint.Line, lines []paint.Line) {
	title = paint.Text(paint.Good|paint.Bold, "The end")
	switch asked, answered, right := ls.narrator.Score(); {
	case answered < asked:
		title = title.Addf(paint.Warn, "  %d of %d unanswered; g starts again", asked-answered, asked)
	case asked > 0:
		title = title.Addf(paint.Plain, "  %d of %d right", right, asked)
	}
	if !ls.narrator.Heard() {
		lines = ls.narrator.Lines(width)
	}
	add := func(label, text string) {
		if text != "" {
			lines = append(lines, paint.Hang(paint.Text(paint.Accent|paint.Bold, label+" "), paint.Prose(text), width)...)
		}
	}
	if lesson := ls.source.Scenario.Lesson; lesson != nil {
		add("Myth refuted:", lesson.Myth)
		add("Try:", lesson.Try)
	}
	if next, ok := ls.place.next(); ok {
		add("Next:", next.Title())
	}
	return title, lines
}
