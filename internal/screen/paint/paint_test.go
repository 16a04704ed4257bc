package paint

import (
	"os"
	"strings"
	"testing"
	"time"
	"unicode"

	"github.com/charmbracelet/x/ansi"
	"pgregory.net/rapid"

	"github.com/kafkasim/kafkasim/internal/test/testseed"
)

func TestMain(m *testing.M) {
	testseed.Fix()
	os.Exit(m.Run())
}

func anyLine(t *rapid.T) (l Line) {
	pieces := rapid.SampledFrom([]string{"a", "word", " ", "  ", "é", "e\u0301", "注文", "█", "🙂", "\x1b[31m", "\n", "\t", "\x9b"})
	for range rapid.IntRange(0, 4).Draw(t, "spans") {
		l = l.Add(Bad, strings.Join(rapid.SliceOfN(pieces, 0, 8).Draw(t, "text"), ""))
	}
	return l
}

func TestLinesTakeTheRoomTheyAreGiven(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		l, width := anyLine(t), rapid.IntRange(2, 30).Draw(t, "width")
		for name, got := range map[string]Line{"Fit": l.Fit(width), "Right": l.Right(width), "Spread": Spread(l, l, width)} {
			if n := ansi.StringWidth(got.String()); n != width {
				t.Fatalf("%s(%d) takes %d cells: %q", name, width, n, got)
			}
		}
		if got, want := ansi.StringWidth(l.Drop(width).String()), max(l.Width()-width, 0); got != want {
			t.Fatalf("Drop(%d) leaves %d cells, want %d", width, got, want)
		}
		if strings.ContainsFunc(l.String(), unicode.IsControl) {
			t.Fatalf("%q holds a control character", l)
		}
	})
}

func TestWrapLosesOnlySpaces(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		l, width := anyLine(t), rapid.IntRange(2, 30).Draw(t, "width")
		var joined string
		for _, part := range l.Wrap(width) {
			if joined += part.String(); ansi.StringWidth(part.String()) > width {
				t.Fatalf("%q is wider than %d", part, width)
			}
		}
		if strings.ReplaceAll(joined, " ", "") != strings.ReplaceAll(l.String(), " ", "") {
			t.Fatalf("%q became %q", l, joined)
		}
	})
}

func TestGlyphsAreOneCellWide(t *testing.T) {
	for glyph := range glyphs {
		if ansi.StringWidth(string(glyph)) != 1 {
			t.Errorf("%c is not", glyph)
		}
	}
}

func TestFormats(t *testing.T) {
	for _, c := range [][2]string{
		{Clock(31250*time.Millisecond, 1), "0:31.2"},
		{Clock(6003*time.Millisecond, 3), "0:06.003"},
		{Clock(65*time.Minute, 0), "1:05:00"},
		{Clock(51*time.Hour, 0), "2d 03:00:00"},
		{Brief(250 * time.Millisecond), "250ms"},
		{Brief(9999 * time.Millisecond), "10s"},
		{Brief(299 * time.Second), "4m59s"},
		{Brief(-time.Second), "0s"},
		{Number(99_999), "99999"},
		{Number(12_340_000), "12.3M"},
	} {
		if c[0] != c[1] {
			t.Errorf("got %s, want %s", c[0], c[1])
		}
	}
}
