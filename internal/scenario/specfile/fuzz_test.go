package specfile

import (
	"strings"
	"testing"
	"time"

	"github.com/kafkasim/kafkasim/internal/scenario/spec"
	"github.com/kafkasim/kafkasim/internal/text/safetext"
)

// A file is refused with a position, or reads as a scenario that can be written and read again.
func FuzzParse(f *testing.F) {
	f.Add(small)
	f.Add("duration: 1s\nx-a: &a {topics: [t], consumers: 2}\ngroups: {g: {<<: *a}, h: *a}\nvariants: {v: {consumers: 1}}\nsteps: [{at: 0, start: g}]")
	head, steps, _ := strings.Cut(everything(f), "steps:\n")
	f.Add(head)
	for step := range strings.SplitSeq(steps, "\n  - ") {
		f.Add(small + "  - " + strings.TrimPrefix(step, "  - "))
	}
	f.Fuzz(func(t *testing.T, text string) {
		s, _, err := Parse("f.yaml", []byte(text), Options{})
		if err == nil {
			checkRoundTrip(t, s)
		} else if !strings.HasPrefix(err.Error(), "f.yaml:") || safetext.Lines(err.Error()) != err.Error() {
			t.Fatalf("the error is %q", err)
		}
	})
}

// What the prompt and --set take can be saved as a file.
func FuzzTyped(f *testing.F) {
	for _, v := range Verbs {
		f.Add(v.Example)
	}
	f.Add("say: \xff\x00")
	f.Add("configure: {consumer: a, config: {client.rack: x}}")
	for _, override := range []string{"consumers=1", "b:process.time=1s", "process.records=[{key: k, poison: true}]", "auto.offset.reset=by_duration:1h", "group.id=x",
		`process.records=[{key: "\ufeff'\\", time: 1s}, {key: '~', fails: always}]`} {
		f.Add(override)
	}
	f.Fuzz(func(t *testing.T, line string) {
		s := mustParse(t, small)
		for _, completed := range Complete(line, s) {
			if !strings.HasPrefix(completed, line) {
				t.Fatalf("%q completes to %q", line, completed)
			}
		}
		if step, err := ParseStep(line, s, 30*time.Second, Options{}); err == nil {
			s.Steps = append(s.Steps, step)
			checkRoundTrip(t, s)
		} else if o, err := ParseOverride(line); err == nil {
			if changed, err := Apply(s, []spec.Override{o}, Options{}); err == nil {
				checkRoundTrip(t, changed)
			}
		}
	})
}
