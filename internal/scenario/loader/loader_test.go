package loader

import (
	"slices"
	"strings"
	"testing"

	"github.com/kafkasim/kafkasim/internal/scenario/specfile"
)

func TestNoticeOfAStepThatUndoesAnOverride(t *testing.T) {
	const file = `duration: 30s
topics: {t: 2}
groups: {g: {topics: [t], consumers: [a, b]}}
steps:
  - {at: 0s, start: g}
  - `
	const configure = "configure: {consumer: a, config: {max.poll.records: 9}}"
	for _, c := range []struct {
		step, set string
		want      bool
	}{
		{"at: 1s, " + configure, "max.poll.records=7", true},
		{"at: 1s, " + configure, "g:max.poll.records=7", true},
		{"at: 1s, roll: {consumer: g, process: {time: null}}", "b:process.time=1s", true},
		{"at: 1s, roll: {consumer: g, process: {records: {every: 2, fails: 1}}}", "process.records=[]", true},
		{"at: 1s, " + configure, "max.poll.records=9", false},
		{"at: 1s, " + configure, "b:max.poll.records=7", false},
		{"at: 1m, " + configure, "max.poll.records=7", false},
		{"at: 1s, add-consumer: {group: g, name: c}", "max.poll.records=7", false},
		{"at: 1s, add-consumer: {group: g, name: c, config: {max.poll.records: 9}}", "max.poll.records=7", false},
	} {
		_, notices, err := Request{Set: []string{c.set}}.Load(Source{Name: "f", Data: []byte(file + "{" + c.step + "}")})
		got := slices.ContainsFunc(notices, func(n specfile.Notice) bool { return strings.Contains(n.Text, "replaces yours") })
		if err != nil || got != c.want {
			t.Errorf("%s with %s gives %v, %v", c.step, c.set, notices, err)
		}
	}
}
