package svg

import (
	"encoding/xml"
	"fmt"
	"strings"
	"testing"
)

func wantParts(t *testing.T, picture string, parts ...string) {
	t.Helper()
	if err := xml.Unmarshal([]byte(picture), new(struct{})); err != nil {
		t.Error(err)
	}
	for _, part := range parts {
		if !strings.Contains(picture, part) {
			t.Errorf("%s is not in\n%s", part, picture)
		}
	}
}

func TestLinesMeetAtTheSidesOfCells(t *testing.T) {
	picture := Draw("┌──╮\n├► │", Options{})
	wantParts(t, picture, `d="M12 12H6V24`+`M12 12H36`+`M36 12Q42 12 42 18V24`+`M6 36H12M6 24V48`+`M42 24V48"`, `d="M12 36v-6`)
	if strings.Contains(picture, "<text") {
		t.Error("a line was left to the font")
	}
}

func TestTextKeepsToItsCells(t *testing.T) {
	wantParts(t, Draw("zoë is  注文 <b>&", Options{Title: "</title>"}),
		`<text x="0" textLength="72" y="19" fill="#1f2328">zoë is</text>`,
		`<text x="108" text-anchor="middle" y="19" fill="#1f2328">注</text>`,
		`<text x="132" text-anchor="middle" y="19" fill="#1f2328">文</text>`,
		`<text x="156" textLength="48" y="19" fill="#1f2328">&lt;b&gt;&amp;</text>`)
}

func TestColours(t *testing.T) {
	wantParts(t, Draw("\x1b[1;38;2;255;0;0mred\x1b[m\x1b[7;38;2;0;0;255mon\x1b[m▄▄", Options{Dark: true}),
		`font-weight="bold" y="19" fill="#ff0000">red<`,
		`<path fill="#0000ff" d="M36 0h24v24h-24z"/>`, `fill="#16181f">on<`,
		`<path fill="#e2e5ec" opacity="1" d="M60 12h24v12h-24z"/>`)
}

func TestASlideOfAnyScreenIs16To9(t *testing.T) {
	for _, screen := range []string{"", strings.Repeat("x", 200), strings.Repeat("x\n", 60)} {
		var width, height int
		_, box, _ := strings.Cut(Draw(screen, Options{Slide: true}), "viewBox=")
		if _, err := fmt.Sscanf(box, `"0 0 %d %d"`, &width, &height); err != nil || width*9 != height*16 {
			t.Errorf("the page is %d by %d, %v", width, height, err)
		}
	}
}
