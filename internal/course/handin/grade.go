package handin

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/kafkasim/kafkasim/assignors"
	"github.com/kafkasim/kafkasim/internal/course"
	"github.com/kafkasim/kafkasim/internal/run/engine"
	"github.com/kafkasim/kafkasim/internal/text/spelling"
)

// Mark is what became of an attempt.
type Mark string

// The marks. Invalid is for an attempt that could not be played to its end.
const (
	NotTried Mark = ""
	Pass     Mark = "pass"
	Miss     Mark = "miss"
	Invalid  Mark = "invalid"
)

// Sheet is the grades of one hand-in.
type Sheet struct {
	Path, Student string
	// Marks has one for each of the Grader's exercises.
	Marks []Mark
	// Problems says what is wrong with the file, or with attempts in it. Each names the file.
	Problems []string

	outOfMemory bool
}

// Passed counts the exercises passed.
func (s *Sheet) Passed() (n int) {
	for _, mark := range s.Marks {
		if mark == Pass {
			n++
		}
	}
	return n
}

// Grader grades hand-ins against the exercises of one course.
type Grader struct {
	// Names holds the exercises' names, in the course's order.
	Names []string
	// Patience is how long one attempt may take to play, so that settings which
	// make a run crawl do not hold up the class.
	Patience time.Duration

	exercises []course.Item
	own       []assignors.Assignor
}

// NewGrader takes a course, and the user's own assignors.
func NewGrader(c *course.Course, own []assignors.Assignor) (*Grader, error) {
	if len(c.Problems) > 0 {
		return nil, fmt.Errorf("%w\nNothing was graded: mend the course first", errors.Join(c.Problems...))
	}
	g := &Grader{Patience: time.Minute, own: own}
	for item := range c.Items() {
		if item.Kind != course.Exercise {
			continue
		}
		if i := slices.Index(g.Names, item.Name); i >= 0 {
			return nil, fmt.Errorf("a hand-in cannot tell %s from %s, since both are called %s; rename one", g.exercises[i].Path, item.Path, item.Name)
		}
		g.Names = append(g.Names, item.Name)
		g.exercises = append(g.exercises, item)
	}
	if len(g.exercises) == 0 {
		return nil, errors.New("the course has no exercises to grade")
	}
	return g, nil
}

// Grade fills in sheets, on all cores, and tells how many are done after each.
func (g *Grader) Grade(ctx context.Context, sheets []*Sheet, onDone func(done int)) {
	var (
		workers errgroup.Group
		mutex   sync.Mutex
		done    int
	)
	workers.SetLimit(runtime.GOMAXPROCS(0))
	for _, sheet := range sheets {
		workers.Go(func() error {
			g.fill(ctx, sheet)
			mutex.Lock()
			defer mutex.Unlock()
			done++
			onDone(done)
			return nil
		})
	}
	_ = workers.Wait() // What goes wrong is on the sheets.
	// Runs share one limit on memory, so another's attempt may have used it up.
	for _, sheet := range sheets {
		if sheet.outOfMemory {
			g.fill(ctx, sheet)
		}
	}
	noteNamesakes(sheets)
}

func (g *Grader) fill(ctx context.Context, sheet *Sheet) {
	sheet.Marks = make([]Mark, len(g.exercises))
	sheet.Problems = nil
	f, err := read(sheet.Path)
	if err != nil {
		sheet.Problems = append(sheet.Problems, err.Error())
		return
	}
	if f.Student != "" {
		sheet.Student = f.Student
	}
	if len(f.Attempts) == 0 {
		sheet.note("it holds no attempts")
	}
	var unknown []string
	for _, attempt := range f.Attempts {
		i := slices.Index(g.Names, attempt.Exercise)
		switch {
		case i < 0:
			unknown = append(unknown, attempt.Exercise)
		case attempt.Err != nil:
			sheet.Marks[i] = Invalid
			sheet.Problems = append(sheet.Problems, attempt.Err.Error())
		default:
			sheet.Marks[i], err = g.play(ctx, g.exercises[i], attempt)
			if err != nil {
				sheet.note("%s: %v", attempt.Exercise, err)
				sheet.outOfMemory = sheet.outOfMemory || errors.Is(err, engine.ErrMemory)
			}
		}
	}
	g.noteUnknown(sheet, unknown)
}

func (g *Grader) play(ctx context.Context, exercise course.Item, attempt Attempt) (mark Mark, err error) {
	// A fault that one student's settings bring out should not cost the class its grades.
	defer func() {
		if fault := recover(); fault != nil {
			mark, err = Invalid, fmt.Errorf("a fault in kafkasim stopped it: %v", fault)
		}
	}()
	ctx, cancel := context.WithTimeout(ctx, g.Patience)
	defer cancel()
	report, err := course.Grade(ctx, exercise.Scenario, attempt.Set, g.own)
	switch {
	case err != nil && ctx.Err() != nil:
		return Invalid, fmt.Errorf("it was still playing after %s; try it alone with 'kafkasim exercise'", spelling.FormatDuration(g.Patience))
	case err != nil:
		return Invalid, err
	case report.Passed():
		return Pass, nil
	}
	return Miss, nil
}

func (s *Sheet) note(format string, args ...any) {
	s.Problems = append(s.Problems, s.Path+": "+fmt.Sprintf(format, args...))
}

func (g *Grader) noteUnknown(sheet *Sheet, names []string) {
	const most = 3
	for _, name := range names[:min(len(names), most)] {
		hint := "if it is in another course, name that with --course"
		if closest, ok := spelling.Closest(name, g.Names); ok {
			hint = "did you mean " + closest + "?"
		}
		sheet.note("the course has no exercise %s; %s", spelling.Quote(name), hint)
	}
	if len(names) > most {
		sheet.note("%d more of its exercises are not in the course", len(names)-most)
	}
}

// noteNamesakes points out hand-ins under one name, since a file may claim any.
func noteNamesakes(sheets []*Sheet) {
	count := map[string]int{}
	for _, sheet := range sheets {
		count[sheet.Student]++
	}
	for _, sheet := range sheets {
		if count[sheet.Student] > 1 {
			sheet.note("another file is from %s too", spelling.Quote(sheet.Student))
		}
	}
}
