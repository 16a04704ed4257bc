package tui

import (
	"os"
	"runtime/debug"
	"strings"
	"testing"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

	"github.com/kafkasim/kafkasim/assignors"
	"github.com/kafkasim/kafkasim/internal/run/view"
	"github.com/kafkasim/kafkasim/internal/scenario/loader"
)

// program stands in for Bubble Tea. It runs commands, and hands their messages back.
type program struct {
	*foreground
	messages chan tea.Msg
}

func (p program) send(msg tea.Msg) {
	_, cmd := p.Update(msg)
	p.run(cmd)
}

func (p program) run(cmd tea.Cmd) {
	if cmd != nil {
		go func() { p.messages <- cmd() }()
	}
}

// until passes messages on until the screen shows some text. It has no clock of its own.
func (p program) until(text string) {
	for !strings.Contains(ansi.Strip(p.View().Content), text) {
		switch msg := (<-p.messages).(type) {
		case nil:
		case tea.BatchMsg:
			for _, cmd := range msg {
				p.run(cmd)
			}
		default:
			p.send(msg)
		}
	}
}

// stuckAssignor never answers, so neither does the instant in which it is called.
type stuckAssignor struct {
	assignors.Assignor
	release chan struct{}
}

func (stuckAssignor) Name() string { return "stuck" }

func (a stuckAssignor) Assign(assignors.Group) assignors.Assignment {
	<-a.release
	return nil
}

func TestEscGivesUpAnInstantThatDoesNotEnd(t *testing.T) {
	stuck := stuckAssignor{assignors.Range(), make(chan struct{})}
	defer close(stuck.release)
	own := []assignors.Assignor{stuck}
	text, _ := os.ReadFile("testdata/crash.yaml")
	scenario, _, err := loader.Request{Assignors: own, Set: []string{"partition.assignment.strategy=stuck"}}.Load(loader.Source{Data: text})
	if err != nil {
		t.Fatal(err)
	}
	d := start(t, Options{Assignors: own, Play: &Source{Scenario: scenario}}, 80, 24).at("1s")
	p := program{&foreground{app: d.app, still: d.still()}, make(chan tea.Msg, 100)}
	p.send(keyNamed("G"))
	p.send(keyNamed("x"))
	p.until("Working…")
	if _, cmd := p.Update(keyNamed("ctrl+c")); cmd() != (tea.QuitMsg{}) {
		t.Error("ctrl+c waits for the work")
	}
	p.send(keyNamed("esc"))
	p.until("Cancelled.")
	for p.turn != nil {
		p.send(<-p.messages)
	}
	d.send(nil)
	d.shows("paused").hides("cannot go on").hides("which consumer").lifeIs("a", view.Running)
	if d.now() < s {
		t.Errorf("the clock went back to %v", d.now())
	}
}

func TestARunThatStopsAtALimitSaysSo(t *testing.T) {
	defer debug.SetMemoryLimit(debug.SetMemoryLimit(24 << 20))
	d := play(t, "crash", 80, 24).at("10s").press(":").enter("produce: {topic: orders, count: 90000000, keys: 1000}")
	d.press("G").shows("The run reached a limit", "limit on memory", "stopped").press("space").shows("← goes back")
	if d.moving() {
		t.Error("the clock still asks for ticks")
	}
	d.press("u").hides("limit").isAt(10 * s)
}
