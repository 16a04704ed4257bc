package tui

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/kafkasim/kafkasim/internal/course"
	"github.com/kafkasim/kafkasim/internal/scenario/spec"
	"github.com/kafkasim/kafkasim/internal/screen/paint"
	"github.com/kafkasim/kafkasim/tui/internal/dialog"
)

// attempt is a learner's work on an exercise.
type attempt struct {
	overrides []spec.Override
	// hints counts those shown.
	hints  int
	solved bool
}

// goal stands where narration would.
func (p *player) goal(width int) (title paint.Line, lines []paint.Line) {
	title = paint.Text(paint.Accent|paint.Bold, "Goal")
	if p.exercise.solved {
		title = paint.Text(paint.Good|paint.Bold, "√ Solved")
	} else if len(p.run().Failures()) > 0 {
		title = paint.Text(paint.Bad|paint.Bold, "× Goal missed").Add(paint.Dim, "; c says how")
	}
	lines = paint.Paragraphs(paint.Plain, p.source.Scenario.Exercise.Goal, width)
	if len(p.exercise.overrides) == 0 {
		return title, append(lines, paint.Prose("Watch what goes wrong, then press `e` to change the settings.").Wrap(width)...)
	}
	return title, append(lines, paint.Text(paint.Dim, "Your attempt: ").Add(paint.Plain, overridesText(p.exercise.overrides)).Clip(width))
}

func (p *player) inExercise() bool {
	if p.source.Scenario.Exercise == nil {
		p.warn("That key is for exercises. The home screen lists them.")
	}
	return p.source.Scenario.Exercise != nil
}

// override reads a key of may-change, which can have a scope, and gives it a value.
func override(key, value string) spec.Override {
	if scope, rest, scoped := strings.Cut(key, ":"); scoped {
		return spec.Override{Scope: scope, Key: rest, Value: value}
	}
	return spec.Override{Key: key, Value: value}
}

func (p *player) editAttempt() {
	s := p.source.Scenario
	var entries []dialog.Entry
	for _, key := range s.Exercise.MayChange {
		e := overrideEntry(override(key, "").Key)
		e.Name, e.Default = key, course.Current(s, key)
		for _, o := range p.exercise.overrides {
			if o == override(key, o.Value) {
				e.Value = o.Value
			}
		}
		e.Check = func(text string) (string, error) {
			_, err := course.Attempt(s, []spec.Override{override(key, text)}, p.Assignors)
			return text, err
		}
		entries = append(entries, e)
	}
	if len(entries) == 0 {
		p.warn("This exercise lets no setting be changed.")
		return
	}
	p.dialog = &dialog.Form{Title: "Your attempt", Entries: entries, SubmitName: "apply and check", Submit: func(entries []dialog.Entry) error {
		var overrides []spec.Override
		for _, e := range entries {
			if e.Value != "" {
				overrides = append(overrides, override(e.Name, e.Value))
			}
		}
		return p.try(overrides)
	}}
}

// try plays an attempt from the start, and grades it.
func (p *player) try(overrides []spec.Override) error {
	s, err := course.Attempt(p.source.Scenario, overrides, p.Assignors)
	if err != nil {
		return err
	}
	p.machine.Seek(0, nil)
	if _, err := p.machine.Replace(s); err != nil {
		return err
	}
	p.exercise.overrides, p.playing = overrides, true
	p.changed()
	p.check()
	return nil
}

// check grades the attempt's settings alone: live steps do not count.
func (p *player) check() {
	if !p.inExercise() {
		return
	}
	s, overrides := p.source.Scenario, p.exercise.overrides
	p.start("Running your attempt", func(ctx context.Context) func() {
		report, err := course.Grade(ctx, s, overrides, p.Assignors)
		return func() {
			if !p.report(err) {
				p.showGrade(report)
			}
		}
	})
}

func (p *player) showGrade(report course.Report) {
	sheet := &dialog.Sheet{Title: "Not yet", Action: p.editAttempt, ActionKey: "e", ActionName: "edit your attempt"}
	if p.exercise.solved = report.Passed(); p.exercise.solved {
		sheet = &dialog.Sheet{Title: "Solved"}
		if item := p.source.item; item != nil {
			p.report(p.Progress.Finish(item.ID, 0, 0))
		}
		if next, ok := p.nextItem(); ok {
			sheet.Action, sheet.ActionKey, sheet.ActionName = func() { p.leave(func() { p.home.openItem(next) }) }, "n", "next"
		}
	}
	if !report.Passed() && report.Runs > 1 {
		// It passed with the first seed, so show the run in which it did not.
		_, err := p.machine.Replace(report.Scenario)
		p.report(err)
		p.changed()
		sheet.Title = fmt.Sprintf("Not yet: it fails with seed %d", report.Scenario.Seed)
	}
	sheet.Text = func(width int) []paint.Line {
		if report.Passed() {
			lines := []paint.Line{paint.Text(paint.Good|paint.Bold, "√ Your settings meet the goal."), nil}
			return append(lines, paint.Paragraphs(paint.Plain, p.source.Scenario.Exercise.Why, width)...)
		}
		var lines []paint.Line
		for _, reason := range report.Reasons() {
			lines = append(lines, paint.Hang(paint.Text(paint.Bad|paint.Bold, "× "), paint.Text(paint.Plain, reason), width)...)
		}
		return append(append(lines, nil), paint.Prose("Close this to watch it play. There, `w` asks why and `i` gives a hint.").Wrap(width)...)
	}
	p.dialog = sheet
}

// hint shows one more hint each time, and after the last offers the solution.
func (p *player) hint() {
	if !p.inExercise() {
		return
	}
	task := p.source.Scenario.Exercise
	p.exercise.hints = min(p.exercise.hints+1, len(task.Hints))
	shown := task.Hints[:p.exercise.hints]
	sheet := &dialog.Sheet{
		Title:  fmt.Sprintf("Hint %d of %d", len(shown), len(task.Hints)),
		Action: p.hint, ActionKey: "i", ActionName: "another",
		Text: func(width int) (lines []paint.Line) {
			for i, hint := range shown {
				lines = append(lines, paint.Hang(paint.Textf(paint.Accent|paint.Bold, "%d ", i+1), paint.Prose(hint), width)...)
			}
			return lines
		},
	}
	if len(shown) == len(task.Hints) {
		sheet.Action, sheet.ActionKey, sheet.ActionName = p.solution, "s", "show the solution"
	}
	p.dialog = sheet
}

func (p *player) solution() {
	task := p.source.Scenario.Exercise
	p.dialog = &dialog.Sheet{
		Title:  "A solution",
		Action: func() { p.report(p.try(task.Solution)) }, ActionKey: "a", ActionName: "apply it",
		Text: func(width int) []paint.Line {
			return slices.Concat(paint.Paragraphs(paint.Bold, overridesText(task.Solution), width), []paint.Line{nil}, paint.Paragraphs(paint.Plain, task.Why, width))
		},
	}
}
