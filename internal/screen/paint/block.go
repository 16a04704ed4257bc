package paint

import "strings"

// Wrap breaks a line at spaces so that no part is wider than width.
func (l Line) Wrap(width int) []Line {
	width = max(width, 2)
	if l.Width() <= width {
		return []Line{l}
	}
	var lines []Line
	var current Line
	for _, word := range l.words() {
		bare := Width(strings.TrimRight(word.String(), " "))
		if len(current) > 0 && current.Width()+bare > width {
			lines, current = append(lines, current.take(width)), nil
		}
		for bare > width {
			head := word.take(width)
			n := max(head.Width(), 1)
			lines, word, bare = append(lines, head), word.Drop(n), bare-n
		}
		current = append(current, word...)
	}
	return append(lines, current.take(width))
}

// words splits a line after each space.
func (l Line) words() []Line {
	var words []Line
	var word Line
	for _, s := range l {
		for part := range strings.SplitAfterSeq(s.text, " ") {
			word = word.Add(s.style, part)
			if strings.HasSuffix(part, " ") {
				words, word = append(words, word), nil
			}
		}
	}
	if len(word) > 0 {
		words = append(words, word)
	}
	return words
}

// Paragraphs wraps text, and keeps its own line breaks.
func Paragraphs(style Style, text string, width int) []Line {
	var lines []Line
	for part := range strings.SplitSeq(strings.TrimRight(text, "\r\n "), "\n") {
		line := Text(style, part)
		if style == Plain {
			line = Prose(part)
		}
		lines = append(lines, line.Wrap(width)...)
	}
	return lines
}

// Prose is Plain text in which `this` is picked out, as something to type.
func Prose(text string) Line {
	parts := strings.Split(text, "`")
	if len(parts)%2 == 0 {
		return Text(Plain, text)
	}
	var l Line
	for i, part := range parts {
		l = l.Add([]Style{Plain, Accent}[i%2], part)
	}
	return l
}

// Hang wraps body to the right of a label.
func Hang(label, body Line, width int) []Line {
	lines := body.Wrap(width - label.Width())
	for i := range lines {
		lines[i] = label.Join(lines[i])
		label = Repeat(Plain, ' ', label.Width())
	}
	return lines
}

// Indent puts prefix before each line.
func Indent(prefix Line, lines []Line) []Line {
	out := make([]Line, len(lines))
	for i, l := range lines {
		out[i] = prefix.Join(l)
	}
	return out
}

// Tall cuts or pads a block to exactly height lines.
func Tall(lines []Line, height int) []Line {
	out := make([]Line, max(height, 0))
	copy(out, lines)
	return out
}

// Beside puts right next to left, which is given leftWidth cells.
func Beside(left []Line, leftWidth int, gap Line, right []Line) []Line {
	height := max(len(left), len(right))
	left, right = Tall(left, height), Tall(right, height)
	for i := range left {
		left[i] = left[i].Fit(leftWidth).Join(gap, right[i])
	}
	return left
}

// Rule is a horizontal line with a title at its left, and a note at its right
// if there is room.
func Rule(style Style, title, note Line, width int) Line {
	line := Text(style, "─")
	if len(title) > 0 {
		line = line.Add(Plain, " ").Join(title.Clip(width-3)).Add(Plain, " ")
	}
	var end Line
	if len(note) > 0 && line.Width()+note.Width()+4 <= width {
		end = Text(Plain, " ").Join(note).Add(style, " ─")
	}
	return line.Join(Repeat(style, '─', width-line.Width()-end.Width()), end)
}

// Box draws a border around a body, width cells wide in all.
func Box(title, foot Line, body []Line, width int) []Line {
	lines := []Line{Text(Accent, "╭").Join(Rule(Accent, title, nil, width-2)).Add(Accent, "╮")}
	for _, l := range body {
		lines = append(lines, Text(Accent, "│ ").Join(l.Fit(width-4)).Add(Accent, " │"))
	}
	return append(lines, Text(Accent, "╰").Join(Rule(Accent, nil, foot, width-2)).Add(Accent, "╯"))
}

// Overlay returns the screen with a block drawn over it at x, y.
func Overlay(screen, block []Line, x, y int) []Line {
	screen = Tall(screen, len(screen))
	for i, l := range block {
		if row := y + i; row >= 0 && row < len(screen) {
			screen[row] = screen[row].take(x).Fit(x).Join(l, screen[row].Drop(x+l.Width()))
		}
	}
	return screen
}

// Gauge is a bar that is filled to a share from 0 to 1.
func Gauge(style Style, share float64, width int) Line {
	full := min(max(int(share*float64(width)+0.5), 0), width)
	if share > 0 && width > 0 {
		full = max(full, 1)
	}
	return Repeat(style, '━', full).Join(Repeat(Faint, '─', width-full))
}

// Level returns a block that fills a share of its cell from the bottom.
func Level(share float64) rune {
	if share <= 0 {
		return ' '
	}
	return '▁' + rune(min(share*8, 7.5))
}
