package picture

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/charmbracelet/x/ansi"
	"pgregory.net/rapid"

	"github.com/kafkasim/kafkasim/internal/kafka/protocol"
	"github.com/kafkasim/kafkasim/internal/run/view"
	"github.com/kafkasim/kafkasim/internal/scenario/spec"
	"github.com/kafkasim/kafkasim/internal/screen/paint"
	"github.com/kafkasim/kafkasim/internal/test/screentest"
)

func anyTime(t *rapid.T) time.Duration {
	return time.Duration(rapid.IntRange(0, 700).Draw(t, "tenths")) * 100 * ms
}

func anyOptions(t *rapid.T) Options {
	o := Options{
		Width: rapid.IntRange(0, 220).Draw(t, "width"), Height: rapid.IntRange(0, 70).Draw(t, "height"),
		Alone: rapid.Bool().Draw(t, "alone"), Other: rapid.Bool().Draw(t, "other"),
		Beat: rapid.SampledFrom([]time.Duration{0, 500 * ms, time.Minute}).Draw(t, "beat"),
	}
	if rapid.Bool().Draw(t, "some parts") {
		o.Parts = spec.PartSet{}
		for _, part := range rapid.SliceOf(rapid.SampledFrom(spec.Parts)).Draw(t, "parts") {
			o.Parts[part] = true
		}
	}
	return o
}

func TestItFitsItsRectangle(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		run := screentest.Play(t, rapid.SampledFrom(screentest.Small).Draw(t, "scenario"), anyTime(t))
		for range 10 {
			o := anyOptions(t)
			lines := draw(run, o).Lines
			if len(lines) != o.Height {
				t.Fatalf("%d lines", len(lines))
			}
			for _, l := range lines {
				if width := ansi.StringWidth(l.String()); width > o.Width || width != l.Width() {
					t.Fatalf("%q is %d wide, and says %d", l, width, l.Width())
				}
			}
		}
	})
}

func TestItLooksTheSameHoweverTheRunGotThere(t *testing.T) {
	theme := paint.NewTheme(true, false)
	rapid.Check(t, func(t *rapid.T) {
		name, at := rapid.SampledFrom(screentest.Small).Draw(t, "scenario"), anyTime(t)
		o := anyOptions(t)
		watched := screentest.Play(t, name, 0)
		for step := range time.Duration(4) {
			draw(watched, o)
			watched.AdvanceTo(at * (step + 1) / 4)
		}
		got, want := theme.Render(draw(watched, o).Lines, o.Width), theme.Render(draw(screentest.Play(t, name, at), o).Lines, o.Width)
		if got != want {
			t.Fatalf("watched:\n%s\nplayed at once:\n%s", got, want)
		}
	})
}

// follow goes back along the line that ends at a place, as an eye would, and
// returns the rows on which it reaches the logs.
func follow(grid [][]rune, x, y int) []int {
	for x--; strings.ContainsRune("─╌│╎", grid[y][x]); x-- {
		if strings.ContainsRune("│", grid[y][x]) && !strings.ContainsRune("─╌│╎╭╰├┬┴┼", grid[y][x-1]) {
			return []int{y}
		}
	}
	armsAt := func(y int) arms {
		for a, glyph := range joints {
			if glyph == grid[y][x] || glyph == '│' && grid[y][x] == '╎' {
				return a
			}
		}
		return arms{}
	}
	for armsAt(y).up {
		y--
	}
	var rows []int
	for ; ; y++ {
		if armsAt(y).left {
			rows = append(rows, y)
		}
		if !armsAt(y).down {
			return rows
		}
	}
}

// wiredTo returns the partitions that a drawing joins to a consumer's box.
func wiredTo(d Drawing, consumer string) []protocol.TopicPartition {
	grid := make([][]rune, len(d.Lines))
	for y, l := range d.Lines {
		grid[y] = []rune(l.Fit(250).String())
	}
	box := d.targets[slices.IndexFunc(d.targets, func(t target) bool { return t.Consumer == consumer })].area
	var partitions []protocol.TopicPartition
	for y := box.y; y < box.bottom(); y++ {
		if !strings.ContainsRune("►×", grid[y][box.x-1]) {
			continue
		}
		for _, row := range follow(grid, box.x-1, y) {
			partitions = append(partitions, d.At(2, row).Partition)
		}
	}
	return partitions
}

func TestLinesLeadToTheRightConsumer(t *testing.T) {
	run := screentest.Play(t, "crash", 12*time.Second)
	rapid.Check(t, func(t *rapid.T) {
		o := Options{
			Width: rapid.IntRange(38, 200).Draw(t, "width"), Height: rapid.IntRange(13, 50).Draw(t, "height"),
			Parts: spec.PartSet{spec.PartConsumers: true, spec.PartSession: rapid.Bool().Draw(t, "timers")},
		}
		scene := run.Scene(o.Request())
		g := &scene.Groups[0]
		for i := range g.Consumers {
			g.Consumers[i].Client.Partitions = nil
		}
		for i := range g.Partitions {
			c := &g.Consumers[rapid.IntRange(0, len(g.Consumers)-1).Draw(t, "owner")]
			c.Client.Partitions = append(c.Client.Partitions, view.Position{TopicPartition: g.Partitions[i].TopicPartition})
		}
		d := Draw(scene, o)
		for _, c := range g.Consumers {
			if got := wiredTo(d, c.Name); !slices.Equal(got, c.Client.Held()) {
				t.Fatalf("%s holds %v, but is joined to %v in\n%s", c.Name, c.Client.Held(), got, screentest.Text(d.Lines))
			}
		}
	})
}
