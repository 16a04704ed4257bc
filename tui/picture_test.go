package tui

import (
	"flag"
	"os"
	"testing"

	"github.com/kafkasim/kafkasim/internal/screen/svg"
)

var redraw = flag.Bool("picture", false, "rewrite docs/screen.svg")

// TestPicture draws the README's picture from the real screen:
//
//	go test ./tui -run 'TestPicture$' -picture
func TestPicture(t *testing.T) {
	if !*redraw {
		t.Skip("run with -picture to rewrite docs/screen.svg")
	}
	d := play(t, "readme", 100, 26).at("31s").press("space")
	picture := svg.Draw(d.still().text, svg.Options{Title: "kafkasim, while a crashed consumer's session runs out", Dark: true})
	if err := os.WriteFile("../docs/screen.svg", []byte(picture), 0o644); err != nil {
		t.Fatal(err)
	}
}
