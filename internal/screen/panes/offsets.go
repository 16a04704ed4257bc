package panes

import (
	"fmt"

	"github.com/kafkasim/kafkasim/internal/run/view"
	"github.com/kafkasim/kafkasim/internal/screen/paint"
	"github.com/kafkasim/kafkasim/internal/sim"
)

// browsable is how many of the newest entries a long list offers.
const browsable = 500

func offsets(f *Frame, r room) content {
	c := content{tail: true, empty: "Nothing has been written for this group yet."}
	if f.Name == "" {
		return c
	}
	limit := r.height
	if r.browsing {
		limit = browsable
	}
	list := f.run.Offsets(f.Name, limit, r.other)
	form := "as written; · marks what compaction can drop"
	if r.other {
		form = "as compaction would leave it"
	}
	c.head = one(paint.Textf(paint.Bold, "__consumer_offsets-%d ", f.Coordination.OffsetsPartition).Add(paint.Dim, form))
	c.rows = len(list)
	c.row = func(i int) []paint.Line {
		rec := &list[i]
		style, mark := paint.Plain, "  "
		if rec.Superseded {
			style, mark = paint.Dim, "· "
		} else if f.now-rec.At <= f.fresh {
			style |= paint.Bold
		}
		value := paint.Text(style, rec.Value)
		if rec.Tombstone {
			value = paint.Text(paint.Warn, "tombstone")
		}
		label := f.stamp(rec.At, 1).Join(paint.Textf(paint.Dim, "@%d", rec.Offset).Right(len(fmt.Sprint(list[len(list)-1].Offset))+1)).Add(paint.Dim, " "+mark)
		var kind paint.Line
		if r.width >= 70 {
			kind = paint.Text(paint.Dim, rec.Type+" ")
		}
		text := kind.Add(style, rec.Key).Add(paint.Accent, " → ").Join(value)
		return paint.Hang(label, text.Clip(160), r.width)
	}
	c.details = func(i int) Details { return offsetsDetails(&list[i]) }
	return c
}

func offsetsDetails(rec *view.OffsetsRecord) Details {
	d := Details{Title: fmt.Sprintf("__consumer_offsets-%d@%d", rec.Partition, rec.Offset)}
	d.add("written", paint.Clock(rec.At, 3))
	d.add("type", rec.Type)
	d.add("key", rec.Key)
	if rec.Tombstone {
		d.add("value", "none. This is a tombstone: it deletes its key.")
	} else {
		d.add("value", rec.Value)
	}
	if rec.Superseded {
		d.add("compaction", "can drop it, since a newer record has the same key")
	} else if !rec.Tombstone {
		d.add("compaction", "keeps it, since it is the newest with its key")
	}
	if rec.Expires != sim.Never && rec.Expires > 0 {
		d.add("expires", "from "+paint.Clock(rec.Expires, 0)+", as things stand")
	}
	return d
}
