package paint

import (
	"strconv"
	"strings"

	"github.com/kafkasim/kafkasim/internal/kafka/protocol"
)

// Ranges writes sorted partitions briefly: orders-0..3,7 refunds-1.
func Ranges(ps []protocol.TopicPartition) string {
	if len(ps) == 0 {
		return "nothing"
	}
	var b strings.Builder
	for i := 0; i < len(ps); i++ {
		switch {
		case i == 0:
			b.WriteString(ps[i].Topic + "-")
		case ps[i].Topic != ps[i-1].Topic:
			b.WriteString(" " + ps[i].Topic + "-")
		default:
			b.WriteByte(',')
		}
		b.WriteString(strconv.Itoa(int(ps[i].Partition)))
		last := i
		for last+1 < len(ps) && ps[last+1].Topic == ps[i].Topic && ps[last+1].Partition == ps[last].Partition+1 {
			last++
		}
		if last-i >= 2 {
			b.WriteString(".." + strconv.Itoa(int(ps[last].Partition)))
			i = last
		}
	}
	return b.String()
}
