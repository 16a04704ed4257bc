package picture

import (
	"cmp"
	"slices"
	"strings"

	"github.com/kafkasim/kafkasim/internal/kafka/protocol"
	"github.com/kafkasim/kafkasim/internal/screen/paint"
	"github.com/kafkasim/kafkasim/internal/text/wording"
)

// bundle is all the partitions of one consumer, or of nobody.
type bundle struct {
	partitions   []protocol.TopicPartition
	done, length int64
	lag          int64
}

// crowd draws a group whose partitions do not fit, with a row for each consumer's.
func (b *band) crowd() {
	bundles := map[string]*bundle{}
	for i := range b.g.Partitions {
		p := &b.g.Partitions[i]
		holder := p.Reader
		if holder == "" && p.Owner != "" {
			if m := b.member(p.Owner); m != nil && !m.Life.Alive() {
				holder = p.Owner
			}
		}
		sum := bundles[holder]
		if sum == nil {
			sum = &bundle{}
			bundles[holder] = sum
		}
		sum.partitions = append(sum.partitions, p.TopicPartition)
		sum.done += max(p.Done, p.Committed, 0)
		sum.length += p.End
		if lag, known := p.Lag(); known {
			sum.lag += lag
		}
	}
	width := b.area.width
	b.boxesX = b.area.right() - b.boxWidth()
	topics := paint.Text(paint.Dim, plural(len(b.topics), "topic")+" ").Add(paint.Bold, strings.Join(b.topics, ", ")).Clip(width / 3)
	x := b.Write(b.area.x+1, b.area.y, topics)
	if b.g.Name != "" {
		b.groupHeading(x+2, b.boxesX+1)
	}
	y, last := b.body.y, b.body.bottom()-1
	if unread := bundles[""]; unread != nil && y < last {
		b.bundle(y, unread, nil)
		y++
	}
	shown := b.troubledFirst(last - y)
	for _, m := range shown {
		m.box = rect{b.boxesX, y, b.area.right() - b.boxesX, 1}
		b.consumer(m)
		if sum := bundles[m.Name]; sum != nil {
			b.bundle(y, sum, m)
		}
		y++
	}
	many := wording.Count(len(b.g.Partitions), "partition").String()
	if len(shown) < len(b.members) {
		many += " and " + wording.Count(len(b.members), "consumer").String()
	}
	if last >= b.body.y {
		b.Write(b.area.x+1, min(y+1, last), paint.Fitting(width-1, words(paint.Dim,
			"There is no room to draw "+many+". The panes list them all.", many+": see the panes", "see the panes")...))
	}
}

// bundle draws some partitions as one bar, with a line to their member, if they have one.
func (b *band) bundle(y int, sum *bundle, m *member) {
	names := b.area.width / 5
	count := wording.Count(len(sum.partitions), "partition").String()
	wordings := []string{count, paint.Number(int64(len(sum.partitions)))}
	if len(sum.partitions) <= names {
		wordings = slices.Insert(wordings, 0, paint.Ranges(sum.partitions))
	}
	name := paint.Fitting(names, words(paint.Plain, wordings...)...)
	b.Write(b.area.x+1, y, name)
	pen, lag := solid(paint.Dim), paint.Bad|paint.Bold
	if m != nil {
		pen = m.pen()
		if !m.troubled() {
			lag = paint.Plain
		}
	}
	x := b.area.x + names + 2
	x = b.Write(x, y, paint.Gauge(pen.style, float64(sum.done)/float64(cmp.Or(sum.length, 1)), max((b.boxesX-x)/2, 0))) + 1
	if m == nil {
		b.Write(b.boxesX+1, y, paint.Fitting(b.area.right()-b.boxesX-1, words(paint.Warn, "nobody reads them", "no reader")...))
	} else {
		b.Across(x, b.boxesX-1, y, pen.style, pen.across)
		b.Put(b.boxesX-1, y, pen.style, tip(m, pen))
	}
	if sum.lag > 0 {
		b.Write(x, y, paint.Fitting(b.boxesX-2-x, paint.Text(lag, "lag "+paint.Number(sum.lag)+" "), nil))
	}
}
