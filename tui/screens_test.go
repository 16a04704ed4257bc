package tui

import (
	"fmt"
	"image/color"
	"strings"
	"testing"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/colorprofile"
	"github.com/charmbracelet/x/exp/golden"

	"github.com/kafkasim/kafkasim/internal/screen/panes"
)

// Rewrite the golden screens with: go test ./tui -update

var sizes = [][2]int{{80, 24}, {120, 40}, {200, 60}}

func TestSizes(t *testing.T) {
	for name, at := range map[string]string{"crash": "31.2s", "names": "22s", "large": "40s"} {
		// One program for all sizes, so that it is resized while running.
		d := playPanes(t, name, 100, 30).at(at)
		for _, size := range sizes {
			t.Run(fmt.Sprintf("%s-%dx%d", name, size[0], size[1]), func(t *testing.T) {
				d.send(tea.WindowSizeMsg{Width: size[0], Height: size[1]})
				d.fits()
				golden.RequireEqual(t, d.screen())
			})
		}
	}
}

func TestPanes(t *testing.T) {
	d := playPanes(t, "crash", 80, 24).at("66s").press("z")
	for id := range panes.Count {
		t.Run(id.Title(), func(t *testing.T) {
			d.press(id.Digit()).fits()
			golden.RequireEqual(t, d.screen())
		})
	}
}

func TestDialogs(t *testing.T) {
	for name, keys := range map[string]string{
		"help": "?", "why": "2 j j w", "details": "1 j enter", "settings": "e",
		"prompt": ": s t", "compare": "v enter",
	} {
		t.Run(name, func(t *testing.T) {
			d := playPanes(t, "crash", 80, 24).at("66s").press(keys)
			if name == "settings" {
				d.press("enter")
			}
			d.fits()
			golden.RequireEqual(t, d.screen())
		})
	}
}

func TestTerminals(t *testing.T) {
	screen := func(o Options, background color.Color) string {
		o.Play = fixture(t, "crash")
		d := start(t, o, 80, 24).press("1").at("31.2s")
		d.send(tea.BackgroundColorMsg{Color: background})
		return d.still().text
	}
	t.Run("dark", func(t *testing.T) { golden.RequireEqual(t, screen(Options{}, color.Black)) })
	t.Run("light", func(t *testing.T) { golden.RequireEqual(t, screen(Options{}, color.White)) })
	t.Run("no-color", func(t *testing.T) {
		// Bubble Tea picks its profile from the environment in the same way.
		var out strings.Builder
		profile := colorprofile.Env([]string{"TERM=xterm-256color", "NO_COLOR=1"})
		fmt.Fprint(&colorprofile.Writer{Forward: &out, Profile: profile}, screen(Options{}, color.Black))
		if strings.Contains(out.String(), "38;") {
			t.Errorf("colour under NO_COLOR: %q", out.String())
		}
		golden.RequireEqual(t, out.String())
	})
	t.Run("ascii", func(t *testing.T) {
		golden.RequireEqual(t, start(t, Options{Play: fixture(t, "crash"), ASCII: true}, 80, 24).press("1").at("31.2s").screen())
	})
}

func TestTooSmall(t *testing.T) {
	playPanes(t, "crash", 50, 10).shows("needs 60 columns").fits()
}

func BenchmarkFrame(b *testing.B) {
	for _, name := range []string{"crash", "large"} {
		d := playPanes(b, name, 80, 24).press("G")
		for _, size := range sizes {
			for _, screen := range []string{"panes", "picture"} {
				b.Run(fmt.Sprintf("%s-%s-%dx%d", name, screen, size[0], size[1]), func(b *testing.B) {
					d.send(tea.WindowSizeMsg{Width: size[0], Height: size[1]})
					if d.player.board.pictured != (screen == "picture") {
						d.press("d")
					}
					b.ReportAllocs()
					for b.Loop() {
						d.still()
					}
				})
			}
		}
	}
}
