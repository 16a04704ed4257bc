package paint

import (
	"strings"

	"charm.land/lipgloss/v2"
)

// Style is a role, with any of the flags added by |.
type Style uint16

// The roles. Each says what a piece of text means; the theme picks its colour.
const (
	Plain Style = iota
	Dim
	Faint
	Accent
	Good
	Warn
	Bad
	firstMember
)

// The flags.
const (
	Bold Style = 1 << (iota + 4)
	Selected
	Inverse
	// Tinted puts a faint wash behind the text.
	Tinted
	roleMask = Bold - 1
)

// colour is one for a light background and one for a dark.
type colour struct{ light, dark string }

var (
	// tint is grey, since a terminal with 256 colours would turn a faint hue into a loud one.
	tint      = colour{"#e4e4e4", "#303030"}
	selection = colour{"#e4e6f0", "#30344a"}
)

// palette holds each role's colour, though a terminal has its own for Plain. The
// members' colours stay clear of the red and amber that mean trouble.
var palette = [...]colour{
	Plain:       {"#1e2026", "#e2e5ec"},
	Dim:         {"#626262", "#9e9e9e"},
	Faint:       {"#a8a8a8", "#585858"},
	Accent:      {"#5b3fc4", "#b4a0ff"},
	Good:        {"#1a7f37", "#6fd08c"},
	Warn:        {"#9a6700", "#f0b849"},
	Bad:         {"#cf222e", "#ff7373"},
	firstMember: {"#0b68cb", "#62b0ff"},
	{"#b8328f", "#f590d0"},
	{"#0a7d78", "#4fd6c8"},
	{"#667a00", "#bfd95a"},
	{"#9c5426", "#e0aa85"},
	{"#7a4fd0", "#c3a6ff"},
	{"#3f6f8a", "#9cd3e8"},
	{"#7d6a3a", "#e3dcae"},
}

// Member returns the colour of a group's i-th consumer.
func Member(i int) Style { return firstMember + Style(i%(len(palette)-int(firstMember))) }

// Theme turns lines into text for one kind of terminal.
type Theme struct {
	dark, ascii bool
	codes       map[Style][2]string
}

// NewTheme returns the theme for a dark or a light background. With ascii set
// it draws with ASCII characters only.
func NewTheme(dark, ascii bool) *Theme {
	return &Theme{dark: dark, ascii: ascii, codes: map[Style][2]string{}}
}

func (t *Theme) pick(c colour) string {
	if t.dark {
		return c.dark
	}
	return c.light
}

func (t *Theme) ink(s Style) string { return t.pick(palette[s&roleMask]) }

// wash returns what lies behind text, if anything does.
func (t *Theme) wash(s Style) string {
	switch {
	case s&Selected != 0:
		return t.pick(selection)
	case s&Tinted != 0:
		return t.pick(tint)
	}
	return ""
}

// escapes returns what goes before and after text in a style. Lip Gloss is
// asked once per style, since a frame has thousands of spans.
func (t *Theme) escapes(s Style) (before, after string) {
	if c, ok := t.codes[s]; ok {
		return c[0], c[1]
	}
	// The terminal does the inverting, so that it shows without colour too.
	style := lipgloss.NewStyle().Bold(s&Bold != 0).Reverse(s&Inverse != 0)
	if s&roleMask != Plain {
		style = style.Foreground(lipgloss.Color(t.ink(s)))
	}
	if wash := t.wash(s); wash != "" {
		style = style.Background(lipgloss.Color(wash))
	}
	before, after, _ = strings.Cut(style.Render("x"), "x")
	t.codes[s] = [2]string{before, after}
	return before, after
}

// Render draws lines, none wider than width.
func (t *Theme) Render(lines []Line, width int) string {
	var b strings.Builder
	for i, line := range lines {
		if i > 0 {
			b.WriteByte('\n')
		}
		for _, s := range line.Clip(width) {
			before, after := t.escapes(s.style)
			b.WriteString(before)
			if t.ascii {
				b.WriteString(strings.Map(toASCII, s.text))
			} else {
				b.WriteString(s.text)
			}
			b.WriteString(after)
		}
	}
	return b.String()
}

// glyphs holds every symbol that the UI draws, with its ASCII stand-in. All
// are one cell wide and in the common monospace fonts.
var glyphs = map[rune]rune{
	'█': '#', '▒': '%', '░': '.',
	'▁': '_', '▂': '_', '▃': '-', '▄': '-', '▅': '=', '▆': '=', '▇': '#',
	'─': '-', '━': '=', '│': '|', '┃': '|', '┤': '|', '├': '|', '┬': '+',
	'┴': '+', '┼': '+', '┌': '+', '┐': '+', '└': '+', '┘': '+', '╌': '.', '╎': ':', '▼': 'v', '△': '^', '■': '#', '♡': '.', '╵': '|', '□': '.',
	'╭': '+', '╮': '+', '╰': '+', '╯': '+',
	'►': '>', '◄': '<', '→': '>', '←': '<', '↑': '^', '↓': 'v', '▲': '^',
	'×': 'x', '√': 'v', '♥': 'h', '●': '*', '○': 'o', '◊': '+', '·': '.', '…': '~', '║': '|',
}

func toASCII(r rune) rune {
	if r < 0x80 {
		return r
	}
	if plain, ok := glyphs[r]; ok {
		return plain
	}
	return r
}
