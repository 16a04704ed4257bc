package tui

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"
	"unicode"

	tea "charm.land/bubbletea/v2"
	"pgregory.net/rapid"

	"github.com/kafkasim/kafkasim/internal/run/engine"
	"github.com/kafkasim/kafkasim/internal/run/view"
	"github.com/kafkasim/kafkasim/internal/scenario/spec"
	"github.com/kafkasim/kafkasim/internal/scenario/specfile"
)

// TestRandomUse sends any keys, clicks, sizes and time. The screen must always
// fit, and however the clock got to an instant, the state must be what playing
// the saved scenario straight to it gives.
func TestRandomUse(t *testing.T) {
	keys := []string{"enter", "enter", "enter", "esc", "down", "down", "backspace", "y", "d"}
	for _, s := range keymap() {
		for _, b := range s.bindings {
			keys = append(keys, strings.Fields(b.keys)...)
		}
	}
	texts := []string{"crash: a", "5s", "注", "orders-0@3", "consumers=3", "\x1b]0;x\a", "start: billing", "stall: {"}
	sources := []*Source{nil, fixture(t, "crash"), fixture(t, "names"), fixture(t, "lesson"), fixture(t, "exercise"), fixture(t, "unfolding")}
	t.Chdir(t.TempDir())
	rapid.Check(t, func(t *rapid.T) {
		source := rapid.SampledFrom(sources).Draw(t, "scenario")
		ascii := rapid.Bool().Draw(t, "ascii") && source != sources[2]
		d := start(t, Options{Play: source, ASCII: ascii}, 80, 24)
		// With no time for a slice, every seek is cut into many.
		d.slice = rapid.SampledFrom([]time.Duration{time.Hour, 0}).Draw(t, "slice")
		for range 25 {
			switch kind := rapid.IntRange(0, 19).Draw(t, "kind"); kind {
			case 16:
				d.send(tea.WindowSizeMsg{Width: rapid.IntRange(55, 210).Draw(t, "width"), Height: rapid.IntRange(14, 62).Draw(t, "height")})
			case 17:
				m := tea.Mouse{X: rapid.IntRange(0, d.width).Draw(t, "x"), Y: rapid.IntRange(0, d.height).Draw(t, "y")}
				m.Button = rapid.SampledFrom([]tea.MouseButton{tea.MouseLeft, tea.MouseWheelDown}).Draw(t, "button")
				d.send(tea.MouseClickMsg(m))
			case 18:
				text := rapid.SampledFrom(texts).Draw(t, "text")
				ascii = ascii && text != "注"
				d.send(tea.PasteMsg{Content: text})
			case 19:
				d.wait(300 * time.Millisecond)
			default:
				d.press(rapid.SampledFrom(keys).Draw(t, "key"))
			}
			d.fits()
			if ascii && strings.ContainsFunc(d.screen(), func(r rune) bool { return r > unicode.MaxASCII }) {
				t.Fatalf("not ASCII:\n%s", d.screen())
			}
		}
		if d.player != nil {
			checkReplay(t, d)
		}
	})
}

func checkReplay(t tester, d *driver) {
	t.Helper()
	m := d.player.machine
	file := specfile.Encode(m.Scenario())
	saved, _, err := specfile.Parse("saved.yaml", file, specfile.Options{})
	if err != nil {
		t.Fatalf("%v\n%s", err, file)
	}
	for i, name := range m.Variants() {
		var s *spec.Scenario
		if s, err = specfile.Variant(saved, name, specfile.Options{}); err != nil {
			t.Fatalf("%v", err)
		}
		shown, replayed := m.Runs()[i], engine.New(s, engine.Options{Keep: true})
		replayed.AdvanceTo(m.Now())
		if got, want := story(shown), story(replayed); !slices.Equal(got, want) {
			t.Fatalf("at %v the UI has\n%s\nbut a replay has\n%s\nof\n%s", m.Now(), strings.Join(got, "\n"), strings.Join(want, "\n"), file)
		}
		if got, want := state(shown), state(replayed); !reflect.DeepEqual(got, want) {
			t.Fatalf("at %v the UI has\n%+v\nbut a replay has\n%+v\nof\n%s", m.Now(), got, want, file)
		}
	}
}

// state is a snapshot without its functions, which never compare equal.
func state(r *engine.Run) view.Snapshot {
	s := r.Snapshot()
	for i := range s.Groups {
		s.Groups[i].OffsetsRecords = nil
	}
	return s
}

func story(r *engine.Run) (lines []string) {
	for _, e := range r.Events() {
		lines = append(lines, fmt.Sprint(e.ID, e.At, e.Cause, e.Kind, e.Text))
	}
	return lines
}
