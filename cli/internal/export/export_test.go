package export

import (
	"bytes"
	"encoding/xml"
	"io"
	"strings"
	"testing"
	"time"

	"github.com/kafkasim/kafkasim/internal/run/engine"
	"github.com/kafkasim/kafkasim/internal/scenario/specfile"
	"github.com/kafkasim/kafkasim/internal/sim"
	"github.com/kafkasim/kafkasim/internal/sim/trace"
)

const markup = `
title: "</title><script>alert(1)</script>"
about: "a & b \e[31m"
duration: 70s
topics: {orders: 2}
groups:
  billing: {topics: [orders], consumers: [zoë, 注文], config: {auto.offset.reset: earliest}}
steps:
  - {at: 0s, produce: {topic: orders, rate: 20, partition: round-robin}}
  - {at: 0s, start: billing}
  - {at: 1s, say: "</text></pre><script>]]>"}
  - {at: 16s, crash: zoë}
`

func render(t *testing.T, write func(*Report, io.Writer) error) string {
	t.Helper()
	s, _, err := specfile.Parse("markup.yaml", []byte(markup), specfile.Options{})
	if err != nil {
		t.Fatal(err)
	}
	story := &Story{}
	run := engine.New(s, engine.Options{Keep: true, OnEvent: story.Hear})
	run.AdvanceTo(s.Duration)
	var out bytes.Buffer
	if err := write(New(run, run.GroupNames(), story), &out); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func TestBothFormats(t *testing.T) {
	for name, write := range map[string]func(*Report, io.Writer) error{"html": (*Report).WriteHTML, "svg": (*Report).WriteSVG} {
		t.Run(name, func(t *testing.T) {
			text := render(t, write)
			for _, want := range []string{"&lt;script&gt;alert(1)", "zoë: crashed, from 16 s for 54 s", "group: Stable, generation 2", "<polyline", "zoë crashes", "zoë starts (also 注文)"} {
				if !strings.Contains(text, want) {
					t.Errorf("%q is missing", want)
				}
			}
			for _, banned := range []string{"<script", "\x1b", "href=", "src=", "url("} {
				if strings.Contains(text, banned) {
					t.Errorf("it holds %q", banned)
				}
			}
			picture := text[strings.Index(text, "<svg"):strings.LastIndex(text, "</svg>")] + "</svg>"
			if err := xml.Unmarshal([]byte(picture), new(struct{})); err != nil {
				t.Error(err)
			}
			if text != render(t, write) {
				t.Error("a second run gave other bytes")
			}
		})
	}
}

func TestRoutineDoesNotCrowdOutTrouble(t *testing.T) {
	story := Story{Group: "ours"}
	for id := range sim.EventID(5000) {
		story.Hear(&trace.Event{ID: id, Kind: trace.Assigned, Group: "ours"})
	}
	story.Hear(&trace.Event{ID: 5000, Kind: trace.MemberExpired, Group: "theirs"})
	story.Hear(&trace.Event{ID: 5001, Kind: trace.MemberExpired, Group: "ours"})
	if events, omitted := story.best(3); len(events) != 1 || events[0].ID != 5001 || omitted != 5000 {
		t.Errorf("got %v and %d omitted", events, omitted)
	}
}

func TestTimeAxisFitsAnyRun(t *testing.T) {
	for _, end := range []time.Duration{0, time.Millisecond, 70 * time.Second, 8 * time.Hour, 90 * 24 * time.Hour} {
		axis := timeAxis{end}
		if ticks := end / axis.step(); ticks > 8 || end > 0 && axis.x(end) != plotRight {
			t.Errorf("%s: %d ticks, ending at %d", end, ticks, axis.x(end))
		}
	}
}
