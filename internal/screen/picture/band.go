package picture

import (
	"slices"
	"strconv"

	"github.com/kafkasim/kafkasim/internal/run/view"
	"github.com/kafkasim/kafkasim/internal/scenario/spec"
	"github.com/kafkasim/kafkasim/internal/screen/paint"
)

// band is one group's part of the picture. From the left it has the producer,
// the partitions' names, their logs, their lag, the wires and the consumers.
// Where those go depends on how many things there are and not on their state,
// so that the picture holds still while it plays.
type band struct {
	*sheet
	g    *view.Reading
	area rect
	// body is what lies between the heading and __consumer_offsets.
	body    rect
	topics  []string
	members []member
	rows    []row

	// pitch is the rows that a partition has, and boxHeight those of a consumer.
	pitch, boxHeight int
	producer         producerForm
	// fullNames writes orders-0 where there would be just 0.
	fullNames bool
	// The columns at which each part begins. Wires turn between wiresX and boxesX.
	trunkX, namesX, logsX, lagX, wiresX, boxesX int
	// spacing is the columns from one consumer's wire to the next. With none,
	// there are no wires, and each partition has its reader's name beside it.
	spacing int
}

// row is one partition in a band.
type row struct {
	*view.Partition
	*view.Track
	index int
	// y is the row of its records, and end the column after the last of them.
	y, end int
	// commitX is the column of its commit's mark.
	commitX int
}

// The widths that shape a band.
const (
	// plainLog and keyedLog are what a log needs before anything else gets more.
	plainLog, keyedLog = 32, 37
	// From roomy on, boxes and records are drawn wider. Below narrow, a band
	// is one of two side by side.
	roomy, narrow = 110, 60
	lagWidth      = 8
	mostWires     = 8
)

func (s *sheet) band(g *view.Reading, area rect) {
	if area.height < 1 {
		return
	}
	b := &band{sheet: s, g: g, area: area, topics: topicsOf(&g.Group)}
	b.members = b.lookAtMembers()
	b.body = rect{area.x, area.y + 1, area.width, area.height - 1}
	if len(g.Tracks) < len(g.Partitions) || b.logsHeight(1) > b.body.height {
		b.crowd()
		return
	}
	offsets := b.shareRows()
	b.shareColumns()
	b.heading()
	for i := range b.rows {
		b.log(&b.rows[i])
	}
	b.producers()
	if len(b.members) > 0 {
		b.consumers()
	}
	b.notes()
	b.offsets(offsets)
}

func (b *band) logsHeight(pitch int) int {
	return pitch*len(b.g.Partitions) + max(len(b.topics)-1, 0)
}

// shareRows places the partitions, and returns the room for __consumer_offsets.
func (b *band) shareRows() rect {
	offsets := 0
	if b.showsOffsets(b.g) {
		switch spare := b.body.height; {
		case spare-3 >= max(b.logsHeight(4), 5*len(b.members)):
			offsets = 3
		case spare > max(b.logsHeight(1), len(b.members)):
			offsets = 1
		}
	}
	b.body.height -= offsets
	b.pitch = ample.pitch
	for b.pitch > 1 && b.logsHeight(b.pitch) > b.body.height {
		b.pitch--
	}
	b.boxHeight = min(b.fullBox(), b.body.height/max(len(b.members), 1))
	used := max(b.logsHeight(b.pitch), (b.boxHeight+1)*len(b.members)-1, 1)
	below := min(b.body.height, used+1)
	b.body.height = min(b.body.height, used)

	y := b.body.y + [...]int{1: 0, 2: 0, 3: 1, 4: 1, 5: 2}[b.pitch]
	for i := range b.g.Partitions {
		p := &b.g.Partitions[i]
		if i > 0 && p.Topic != b.rows[i-1].Topic {
			y++
		}
		b.rows = append(b.rows, row{Partition: p, Track: &b.g.Tracks[i], index: i, y: y})
		y += b.pitch
	}
	return rect{b.area.x, b.body.y + below, b.area.width, offsets}
}

func (b *band) shareColumns() {
	width := b.area.width
	b.boxesX = b.area.right()
	if len(b.members) > 0 {
		b.boxesX -= b.boxWidth()
	}
	b.wiresX = b.boxesX - b.wiresWidth()
	b.lagX = b.wiresX
	if b.g.Name != "" && b.Parts.Has(spec.PartLag) && width >= narrow {
		b.lagX -= lagWidth
	}

	short, full := 1, 1
	for _, r := range b.rows {
		short = max(short, len(strconv.Itoa(int(r.Partition.Partition))))
		full = max(full, paint.Width(r.String()))
	}
	spare := b.lagX - b.area.x - short - 1 - plainLog
	if slices.ContainsFunc(b.topics, func(topic string) bool { return b.scene.Feeds[topic].Keyed }) {
		spare -= keyedLog - plainLog
	}
	b.producer = b.producerFormFor(spare)
	b.namesX = b.area.x + b.producer.width
	b.trunkX = b.area.x + b.producer.trunk
	b.fullNames = spare-b.producer.width >= full-short
	b.logsX = b.namesX + short + 1
	if b.fullNames {
		b.logsX = b.namesX + full + 1
	}
}

func (b *band) boxWidth() int {
	switch width := b.area.width; {
	case width >= roomy:
		return min(width/4, 34)
	case width >= narrow:
		return max(width*2/7, 20)
	default:
		return max(width*2/5, 10)
	}
}

// wiresWidth also settles whether there are wires. They need a free row on
// which to reach each box.
func (b *band) wiresWidth() int {
	n := len(b.members)
	if n == 0 {
		return 0
	}
	if n > 1 && (b.pitch < 2 || b.boxHeight < 2 || n > mostWires) {
		names := 1
		for _, m := range b.members {
			names = max(names, paint.Width(m.Name))
		}
		return min(names, b.area.width/8) + 6
	}
	b.spacing = 1
	if b.area.width >= roomy {
		b.spacing = 3
	}
	return (n+1)*b.spacing + 1
}

func (b *band) subject(kind Kind) Subject { return Subject{Kind: kind, Group: b.g.Name} }

func (b *band) partitionSubject(p *view.Partition) Subject {
	return Subject{Kind: Partition, Group: b.g.Name, Partition: p.TopicPartition}
}

// top returns the first row that a partition takes.
func (b *band) top(r *row) int { return r.y - (b.pitch-1)/2 }
