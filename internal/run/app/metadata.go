package app

import (
	"strconv"
	"strings"

	"github.com/kafkasim/kafkasim/internal/kafka/protocol"
	"github.com/kafkasim/kafkasim/internal/run/offsetset"
)

// A commit's metadata lists the finished offsets beyond it: "done 5-9,12".
const (
	metadataPrefix = "done "
	// metadataRoom is Kafka's default offset.metadata.max.bytes. Ranges that do
	// not fit are left out, and so are processed again.
	metadataRoom = 4096
)

// metadata describes what is finished at or above a commit.
func (p *partition) metadata(commit int64) string {
	var done offsetset.Set
	// A range takes two bytes at least, so no more than this many can fit.
	room := metadataRoom / 2
	for t := p.first; t != nil && room > 0; t = t.next {
		next := p.next
		if t.next != nil {
			next = t.next.record.Offset
		}
		if next > t.record.Offset+1 {
			done.Add(t.record.Offset+1, next)
			room--
		}
	}
	for from, to := range p.ahead.From(commit) {
		done.Add(from, to)
	}
	var text []byte
	for from, to := range done.From(commit) {
		fits := len(text)
		text = strconv.AppendInt(append(text, ','), from, 10)
		if to > from+1 {
			text = strconv.AppendInt(append(text, '-'), to-1, 10)
		}
		if len(metadataPrefix)+len(text) > metadataRoom {
			text = text[:fits]
			break
		}
	}
	if len(text) == 0 {
		return ""
	}
	return metadataPrefix + string(text[1:])
}

// readMetadata passes over whatever it does not understand: anyone can write metadata.
func (p *partition) readMetadata(metadata string) {
	list, ok := strings.CutPrefix(metadata, metadataPrefix)
	if !ok {
		return
	}
	for item := range strings.SplitSeq(list, ",") {
		first, last, isRange := strings.Cut(item, "-")
		if !isRange {
			last = first
		}
		from, badFrom := strconv.ParseInt(first, 10, 64)
		to, badTo := strconv.ParseInt(last, 10, 64)
		if badFrom == nil && badTo == nil {
			p.ahead.Add(from, to+1)
		}
	}
}

// startFrom takes in the commit that the partition's position came from, once.
func (p *partition) startFrom(commit protocol.Offset, useMetadata bool) {
	if p.committed != nil {
		return
	}
	p.committed = new(commit)
	if useMetadata {
		p.readMetadata(commit.Metadata)
	}
}

// forgetMetadata makes a seek replay everything, finished or not.
func (p *partition) forgetMetadata() {
	p.startFrom(p.at(protocol.NoOffset), false)
	p.ahead = offsetset.Set{}
}
