package tui

import (
	"fmt"
	"slices"
	"strings"

	"github.com/kafkasim/kafkasim/assignors"
	"github.com/kafkasim/kafkasim/internal/course"
	"github.com/kafkasim/kafkasim/internal/run/engine"
	"github.com/kafkasim/kafkasim/internal/scenario/spec"
	"github.com/kafkasim/kafkasim/internal/scenario/specfile"
	"github.com/kafkasim/kafkasim/internal/screen/paint"
	"github.com/kafkasim/kafkasim/tui/internal/dialog"
	"github.com/kafkasim/kafkasim/tui/internal/timemachine"
)

// exercise is a learner's work on an exercise.
type exercise struct {
	ui      *console
	source  *Source
	machine *timemachine.Machine
	own     []assignors.Assignor
	clock   *transport
	place   *place
	file    *document

	overrides []spec.Override
	// hints counts those shown.
	hints  int
	solved bool
}

// applyTo returns a reloaded scenario with the attempt in it, if that still fits.
func (x *exercise) applyTo(s *spec.Scenario) *spec.Scenario {
	attempt, err := specfile.Apply(s, x.overrides, specfile.Options{Assignors: engine.CustomNames(x.own)})
	if err != nil {
		x.overrides = nil
		return s
	}
	return attempt
}

// goal stands where narration would.
func (x *exercise) goal(width int) (title paint.Line, lines []paint.Line) {
	title = paint.Text(paint.Accent|paint.Bold, "Goal")
	if x.solved {
		title = paint.Text(paint.Good|paint.Bold, "√ Solved")
	} else if len(x.machine.Runs()[0].Failures()) > 0 {
		title = paint.Text(paint.Bad|paint.Bold, "× Goal missed").Add(paint.Dim, "; c says how")
	}
	lines = paint.Paragraphs(paint.Plain, x.source.Scenario.Exercise.Goal, width)
	if len(x.overrides) == 0 {
		return title, append(lines, paint.Prose("Watch what goes wrong, then press `e` to change the settings.").Wrap(width)...)
	}
	return title, append(lines, paint.Text(paint.Dim, "Your attempt: ").Add(paint.Plain, overridesText(x.overrides)).Clip(width))
}

func (x *exercise) inExercise() bool {
	if x.source.Scenario.Exercise == nil {
		x.ui.warn("That key is for exercises. The home screen lists them.")
	}
	return x.source.Scenario.Exercise != nil
}

// override reads a key of may-change, which can have a scope, and gives it a value.
func override(key, value string) spec.Override {
	if scope, rest, scoped := strings.Cut(key, ":"); scoped {
		return spec.Override{Scope: scope, Key: rest, Value: value}
	}
	return spec.Override{Key: key, Value: value}
}

func (x *exercise) editAttempt() {
	s := x.source.Scenario
	var entries []dialog.Entry
	for _, key := range s.Exercise.MayChange {
		e := overrideEntry(override(key, "").Key)
		e.Name, e.Default = key, course.Current(s, key)
		for _, o := range x.overrides {
			if o == override(key, o.Value) {
				e.Value = o.Value
			}
		}
		e.Check = func(text string) (string, error) {
			_, err := course.Attempt(s, []spec.Override{override(key, text)}, x.own)
			return text, err
		}
		entries = append(entries, e)
	}
	if len(entries) == 0 {
		x.ui.warn("This exercise lets no setting be changed.")
		return
	}
	x.ui.dialog = &dialog.Form{Title: "Your attempt", Entries: entries, SubmitName: "apply and check", Submit: func(entries []dialog.Entry) error {
		var overrides []spec.Override
		for _, e := range entries {
			if e.Value != "" {
				overrides = append(overrides, override(e.Name, e.Value))
			}
		}
		return x.try(overrides)
	}}
}

// try plays an attempt from the start, and grades it.
func (x *exercise) try(overrides []spec.Override) error {
	s, err := course.Attempt(x.source.Scenario, overrides, x.own)
	if err != nil {
		return err
	}
	x.machine.Seek(0, nil)
	if err := x.machine.Replace(s); err != nil {
		return err
	}
	x.overrides = overrides
	x.clock.playing = true
	x.clock.changed()
	x.check()
	return nil
}

// check grades the attempt's settings alone: live steps do not count.
func (x *exercise) check() {
	if !x.inExercise() {
		return
	}
	report, err := course.Grade(x.ui.ctx, x.source.Scenario, x.overrides, x.own)
	if !x.ui.report(err) {
		x.showGrade(report)
	}
}

func (x *exercise) showGrade(report course.Report) {
	sheet := &dialog.Sheet{Title: "Not yet", Action: x.editAttempt, ActionKey: "e", ActionName: "edit your attempt"}
	x.solved = report.Passed()
	x.place.barred = !x.solved
	if x.solved {
		sheet = &dialog.Sheet{Title: "Solved"}
		if item := x.source.item; item != nil {
			x.ui.report(x.place.progress.Finish(item.ID, 0, 0))
		}
		if next, ok := x.place.next(); ok {
			sheet.Action, sheet.ActionKey, sheet.ActionName = func() { x.file.leave(func() { x.place.open(next) }) }, "n", "next"
		}
	}
	if !report.Passed() && report.Runs > 1 {
		// It passed with the first seed, so show the run in which it did not.
		x.ui.report(x.machine.Replace(report.Scenario))
		x.clock.changed()
		sheet.Title = fmt.Sprintf("Not yet: it fails with seed %d", report.Scenario.Seed)
	}
	sheet.Text = func(width int) []paint.Line {
		if report.Passed() {
			lines := []paint.Line{paint.Text(paint.Good|paint.Bold, "√ Your settings meet the goal."), nil}
			return append(lines, paint.Paragraphs(paint.Plain, x.source.Scenario.Exercise.Why, width)...)
		}
		lines := append(paint.Hang(paint.Text(paint.Bold, "Goal: "), paint.Prose(x.source.Scenario.Exercise.Goal), width), nil)
		for _, reason := range report.Reasons() {
			lines = append(lines, paint.Hang(paint.Text(paint.Bad|paint.Bold, "× "), paint.Text(paint.Plain, reason), width)...)
		}
		return append(append(lines, nil), paint.Prose("Close this to watch it play. There, `w` asks why and `i` gives a hint.").Wrap(width)...)
	}
	x.ui.dialog = sheet
}

// hint shows one more hint each time, and after the last offers the solution.
func (x *exercise) hint() {
	if !x.inExercise() {
		return
	}
	task := x.source.Scenario.Exercise
	x.hints = min(x.hints+1, len(task.Hints))
	shown := task.Hints[:x.hints]
	sheet := &dialog.Sheet{
		Title:  fmt.Sprintf("Hint %d of %d", len(shown), len(task.Hints)),
		Action: x.hint, ActionKey: "i", ActionName: "another",
		Text: func(width int) (lines []paint.Line) {
			for i, hint := range shown {
				lines = append(lines, paint.Hang(paint.Textf(paint.Accent|paint.Bold, "%d ", i+1), paint.Prose(hint), width)...)
			}
			return lines
		},
	}
	if len(shown) == len(task.Hints) {
		sheet.Action, sheet.ActionKey, sheet.ActionName = x.solution, "s", "show the solution"
	}
	x.ui.dialog = sheet
}

func (x *exercise) solution() {
	task := x.source.Scenario.Exercise
	x.ui.dialog = &dialog.Sheet{
		Title:  "A solution",
		Action: func() { x.ui.report(x.try(task.Solution)) }, ActionKey: "a", ActionName: "apply it",
		Text: func(width int) []paint.Line {
			return slices.Concat(paint.Paragraphs(paint.Bold, overridesText(task.Solution), width), []paint.Line{nil}, paint.Paragraphs(paint.Plain, task.Why, width))
		},
	}
}
