package panes

import (
	"os"
	"strings"
	"testing"
	"time"

	"github.com/charmbracelet/x/ansi"
	"github.com/charmbracelet/x/exp/golden"
	"pgregory.net/rapid"

	"github.com/kafkasim/kafkasim/internal/scenario/spec"
	"github.com/kafkasim/kafkasim/internal/screen/paint"
	"github.com/kafkasim/kafkasim/internal/test/screentest"
	"github.com/kafkasim/kafkasim/internal/test/testseed"
)

// Rewrite the golden panes with: go test ./internal/screen/panes -update

func TestMain(m *testing.M) {
	testseed.Fix()
	os.Exit(m.Run())
}

func frame(t screentest.T, name string, at time.Duration) *Frame {
	run := screentest.Play(t, name, at)
	return NewFrame(run, run.GroupNames()[0], run.Scenario().Duration, 2*time.Second)
}

// text returns a pane at 80 columns, under its note.
func text(f *Frame, v *Viewport) string {
	body, note := v.Draw(f, 80, 12, true)
	return strings.TrimRight(screentest.Text(append(one(note), body...)), "\n") + "\n"
}

func TestGolden(t *testing.T) {
	f := frame(t, "zombie", 24*time.Second)
	for id := range Count {
		t.Run(id.Title(), func(t *testing.T) { golden.RequireEqual(t, text(f, &Viewport{Pane: id})) })
	}
}

func TestEveryPaneFitsItsRectangle(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		f := frame(t, rapid.SampledFrom(screentest.Small).Draw(t, "scenario"), time.Duration(rapid.IntRange(0, 70).Draw(t, "s"))*time.Second)
		if rapid.Bool().Draw(t, "no parts") {
			f.Parts = spec.PartSet{}
		}
		for id := range ID(len(table)) {
			width, height := rapid.IntRange(20, 220).Draw(t, "width"), rapid.IntRange(1, 60).Draw(t, "height")
			v := &Viewport{Pane: id, Other: rapid.Bool().Draw(t, "other")}
			for range 2 {
				body, _ := v.Draw(f, width, height, true)
				if len(body) != height {
					t.Fatalf("%s has %d lines", id.Title(), len(body))
				}
				for _, l := range body {
					if ansi.StringWidth(l.String()) > width {
						t.Fatalf("%s is too wide: %q", id.Title(), l)
					}
				}
				v.ClickAt(f, rapid.IntRange(0, width).Draw(t, "x"), rapid.IntRange(0, height).Draw(t, "y"))
				v.Move(f, rapid.IntRange(-20, 20).Draw(t, "by"))
				v.Details(f)
			}
		}
	})
}

func TestPanesHoldBackWhatHasNotBeenTaught(t *testing.T) {
	f := frame(t, "zombie", 24*time.Second)
	screen := func() string {
		return text(f, &Viewport{Pane: Partitions}) + text(f, &Viewport{Pane: Members}) + f.Status(120).String()
	}
	for part, word := range map[spec.Part]string{
		spec.PartConsumers: "owner", spec.PartCommit: "commit", spec.PartPosition: "pos", spec.PartLag: "lag",
		spec.PartHeartbeat: "♥", spec.PartSession: "session", spec.PartPollTimer: "poll ", spec.PartLeader: "*",
		spec.PartGeneration: "generation", spec.PartTotals: "repeated",
	} {
		f.Parts = spec.PartSet{}
		if without := screen(); strings.Contains(without, word) {
			t.Errorf("%q shows without %s:\n%s", word, part, without)
		}
		f.Parts = spec.PartSet{part: true}
		if with := screen(); !strings.Contains(with, word) {
			t.Errorf("%q does not show with %s:\n%s", word, part, with)
		}
	}
}

func TestTheTimelineSaysWhatHappenedInWords(t *testing.T) {
	got := text(frame(t, "crash", 89*time.Second), &Viewport{Pane: Timeline})
	for _, word := range []string{"× crashed", "━ stable ━", "▒ rebalance ▒"} {
		if !strings.Contains(got, word) {
			t.Errorf("no %q in\n%s", word, got)
		}
	}
}

func TestASelectionInThePictureNamesItsGroup(t *testing.T) {
	f := frame(t, "rebalance", 24*time.Second)
	v := &Viewport{Pane: Picture}
	body, _ := v.Draw(f, 80, 17, true)
	for y, l := range body {
		if before, _, found := strings.Cut(l.String(), "y stalled"); found {
			v.ClickAt(f, paint.Width(before), y)
		}
	}
	details, _ := v.Details(f)
	if about := v.Subject(f); about.Group != "cooperative" || about.Consumer != "y" || details.Title != "y" {
		t.Errorf("selected %+v, with details of %q", about, details.Title)
	}
}

func TestARecordThatScrollsAwayLeavesItsPartitionSelected(t *testing.T) {
	f := frame(t, "crash", 10*time.Second)
	v := &Viewport{Pane: Picture}
	v.Draw(f, 80, 17, true)
	v.Move(f, 0)
	v.Move(f, 1000)
	record := v.Subject(f)
	later := v.Subject(frame(t, "crash", 89*time.Second))
	if !record.IsRecord || later.IsRecord || later.Partition != record.Partition {
		t.Errorf("%+v became %+v", record, later)
	}
}

// BenchmarkPanes draws and renders each pane at 200×60.
func BenchmarkPanes(b *testing.B) {
	run := screentest.Play(b, "crash", 89*time.Second)
	theme := paint.NewTheme(true, false)
	for id := range ID(len(table)) {
		b.Run(id.Title(), func(b *testing.B) {
			v := &Viewport{Pane: id}
			for b.Loop() {
				body, _ := v.Draw(NewFrame(run, "billing", 90*time.Second, 2*time.Second), 200, 60, true)
				theme.Render(body, 200)
			}
		})
	}
}
