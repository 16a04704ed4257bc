package picture

import (
	"slices"
	"strconv"

	"github.com/kafkasim/kafkasim/internal/kafka/protocol"
	"github.com/kafkasim/kafkasim/internal/scenario/spec"
	"github.com/kafkasim/kafkasim/internal/screen/paint"
)

// boxed reports whether logs have a border above and below.
func (b *band) boxed() bool { return b.pitch >= 3 }

// log draws a partition: its name, its records and the marks under them.
func (b *band) log(r *row) {
	name := paint.Text(paint.Bold, strconv.Itoa(int(r.Partition.Partition)))
	if b.fullNames {
		name = paint.Text(paint.Bold, r.String())
	}
	name = name.Right(b.logsX - 1 - b.namesX)
	b.Write(b.namesX, r.y, name)
	b.offer(b.partitionSubject(r.Partition), rect{b.namesX, b.top(r), b.wiresX - b.namesX, b.pitch}, rect{b.namesX, r.y, name.Width(), 1})
	if b.pitch == ample.pitch {
		b.Write(b.logsX, b.top(r), b.logTitle(r).Clip(b.wiresX-b.logsX))
	}

	keys := b.showsKeys(r)
	cells := b.cells(r, b.lagX-b.logsX, keys)
	if r.End == 0 {
		cells = []cell{{text: paint.Fitting(b.lagX-b.logsX-2, paint.Text(paint.Dim, " empty "), space)}}
	}
	x := b.logsX
	for i := range cells {
		cells[i].x = x
		x = b.drawCell(r, &cells[i], keys)
	}
	b.edge(r, b.logsX, '┌', '└')
	b.edge(r, x, '┐', '┘')
	r.end = x + 1
	if b.pitch > 1 {
		b.marks(r, cells)
	}
}

func (b *band) logTitle(r *row) paint.Line {
	var title paint.Line
	if !b.fullNames {
		title = paint.Text(paint.Dim, "partition "+r.String()+" ")
	}
	if b.showsBrokers() && r.Leader != protocol.NoBroker {
		title = title.Addf(paint.Dim, "on broker %d", r.Leader)
	}
	return title
}

func (b *band) showsBrokers() bool { return b.Parts.Has(spec.PartBrokers) && len(b.scene.Brokers) > 1 }

func (b *band) edge(r *row, x int, above, below rune) {
	b.Put(x, r.y, paint.Faint, '│')
	if b.boxed() {
		b.Put(x, r.y-1, paint.Faint, above)
		b.Put(x, r.y+1, paint.Faint, below)
	}
}

// drawCell returns the column of the cell's right edge.
func (b *band) drawCell(r *row, c *cell, keys bool) int {
	b.edge(r, c.x, '┬', '┴')
	inside := rect{c.x + 1, r.y, c.text.Width(), 1}
	b.Write(inside.x, r.y, c.text)
	if b.boxed() {
		b.Across(inside.x, inside.right(), r.y-1, paint.Faint, '─')
		b.Across(inside.x, inside.right(), r.y+1, paint.Faint, '─')
	}
	if c.record == nil {
		return inside.right()
	}
	if keys && b.boxed() {
		sign := c.look.style &^ (paint.Tinted | paint.Inverse)
		if sign == paint.Dim {
			sign = paint.Good
		}
		over := paint.Text(paint.Dim, strconv.FormatInt(c.from, 10)).Add(sign, c.look.sign)
		b.Write(inside.x+(inside.width-len(strconv.FormatInt(c.from, 10))-paint.Width(c.look.sign)+1)/2, r.y-1, over)
	}
	subject := b.partitionSubject(r.Partition)
	subject.Kind, subject.Offset = Record, c.from
	b.offer(subject, inside, inside)
	return inside.right()
}

// columnOf returns where an offset's mark goes: on the edge before its record.
func columnOf(r *row, cells []cell, offset int64) int {
	for _, c := range cells {
		switch {
		case offset <= c.from:
			return c.x
		case offset < c.to:
			return c.x + 1 + c.text.Width()/2
		}
	}
	return r.end - 1
}

// caption is a row of words under a log, in which none overlaps another.
type caption struct {
	*band
	y, from, to int
	taken       []rect
}

func (c *caption) free(x, width int) bool {
	return x >= c.from && x+width <= c.to && !slices.ContainsFunc(c.taken, func(r rect) bool { return x < r.right() && r.x < x+width })
}

func (c *caption) write(x int, l paint.Line) {
	c.taken = append(c.taken, rect{x: x, width: l.Width()})
	c.Write(x, c.y, l)
}

// beside writes the longest wording that fits next to a mark, on either side.
func (c *caption) beside(x int, leftFirst bool, wordings ...paint.Line) {
	for _, l := range wordings {
		l = padded(l)
		places := []int{x + 1, x - l.Width()}
		if leftFirst {
			slices.Reverse(places)
		}
		for _, at := range places {
			if c.free(at, l.Width()) {
				c.write(at, l)
				return
			}
		}
	}
}

// under writes a word as near to the middle of some columns as there is room.
func (c *caption) under(from, to int, l paint.Line) {
	l = padded(l)
	middle := (from + to + 1 - l.Width()) / 2
	for shift := range (to - from + l.Width()) / 2 {
		for _, at := range []int{middle + shift, middle - shift} {
			if c.free(at, l.Width()) {
				c.write(at, l)
				return
			}
		}
	}
}

// marks draws the commit and the position, and names the records' troubles.
func (b *band) marks(r *row, cells []cell) {
	words := &caption{band: b, y: r.y + 1, from: b.namesX, to: b.wiresX + 1}
	if b.pitch > 3 {
		words.y++
	}
	words.to = min(words.to, b.area.right())
	hasCommit := r.Partition.Committed != protocol.NoOffset && b.Parts.Has(spec.PartCommit)
	reader := b.member(r.Reader)
	hasPosition := r.Position != protocol.NoOffset && reader != nil && b.Parts.Has(spec.PartPosition)
	r.commitX = columnOf(r, cells, r.Partition.Committed)
	positionX := columnOf(r, cells, r.Position)
	point := func(x int, style paint.Style, glyph string) {
		words.write(x, paint.Text(style, glyph))
		if b.pitch > 3 {
			b.Put(x, r.y+1, style, []rune(glyph)[0])
			b.Put(x, words.y, style, '╵')
		}
	}
	named := func(style paint.Style, name string, offset int64) paint.Line {
		return paint.Text(style, name+" "+strconv.FormatInt(offset, 10))
	}
	committed := paint.Good
	if b.lately(r.Handling.Committed, 1) {
		committed |= paint.Bold
	}
	if hasPosition {
		point(positionX, reader.colour, "△")
	}
	if hasCommit {
		point(r.commitX, committed, "▲")
	}
	if b.pitch <= 3 {
		defer nameFates(words, cells)
	}
	commit := []paint.Line{named(committed, "commit", r.Partition.Committed), paint.Text(committed, "commit")}
	together := hasCommit && hasPosition && r.Partition.Committed == r.Position
	if together {
		both := paint.Text(committed, "commit").Add(paint.Dim, " = ").Join(named(reader.colour, "position", r.Position))
		commit = slices.Insert(commit, 0, both)
	}
	if hasCommit {
		words.beside(r.commitX, !hasPosition || r.commitX <= positionX, commit...)
	}
	if hasPosition && !together {
		words.beside(positionX, false, named(reader.colour, "position", r.Position), paint.Text(reader.colour, "position"), paint.Text(reader.colour, "pos"))
	}
	if b.pitch > 3 {
		border := &caption{band: b, y: r.y + 1, from: b.logsX, to: b.wiresX}
		for _, mark := range words.taken {
			if mark.width == 1 {
				border.taken = append(border.taken, mark)
			}
		}
		nameFates(border, cells)
	}
}

// nameFates writes a word under each run of records that has one, the newest first.
func nameFates(words *caption, cells []cell) {
	for last := len(cells) - 1; last >= 0; {
		first := last
		for first > 0 && cells[first-1].look.word == cells[last].look.word {
			first--
		}
		if l := cells[last].look; l.word != "" {
			style := l.style &^ (paint.Tinted | paint.Inverse)
			words.under(cells[first].x+1, cells[last].x+1+cells[last].text.Width(), paint.Text(style, l.word))
		}
		last = first - 1
	}
}
