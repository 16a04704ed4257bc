package specfile

import (
	"errors"
	"fmt"
	"strings"
	"testing"
)

// numberedLines repeats a format, which takes one number, from 0 up.
func numberedLines(format string, count int) string {
	var text strings.Builder
	for i := range count {
		fmt.Fprintf(&text, format, i)
	}
	return text.String()
}

// What is left unread must not be reported as undeclared.
func TestEntriesPastALimit(t *testing.T) {
	const head = "duration: 1m\ntopics: {o: 1}\n"
	for _, c := range []struct{ text, want string }{
		{"duration: 1m\nsteps: [{at: 0s, produce: {topic: t100009, count: 1}}]\ntopics:\n" + numberedLines("  t%d: 1\n", 100_010),
			"100004:3: the scenario is past the limit of 100,000 partitions"},
		{head + "groups:\n  g: {topics: [" + numberedLines("t%d, ", 100_010) + "]}", "4:788906: the scenario is past the limit of 100,000 partitions"},
		{head + "steps: [{at: 0s, start: g5009}]\ngroups:\n" + numberedLines("  g%d: {topics: o}\n", 5010), "5005:3: the scenario is past the limit of 5,000 groups"},
		{head + "steps: [{at: 0s, start: c5009}]\ngroups:\n  g:\n    topics: o\n    consumers:\n" + numberedLines("    - c%d\n", 5010),
			"5008:7: the scenario is past the limit of 5,000 consumers"},
		{head + "groups: {g: {topics: o}}\nsteps:\n" + numberedLines("- {at: 0s, add-consumer: {group: g, name: c%d}}\n", 10_010) + "- {at: 1s, stop: c10009}",
			"5005:43: the scenario is past the limit of 5,000 consumers"},
		{head + "steps:\n" + numberedLines("- {at: 0s, add-group: {group: g%d, topics: o, consumers: []}}\n", 5000) +
			"- {at: 0s, console-consumer: {name: c, topic: o}}\n- {at: 0s, add-group: {group: last, topics: o, consumers: []}}",
			"5005:31: the scenario is past the limit of 5,000 groups"},
		{head + "steps: [{at: 0s, say: hi, variant: v29}]\nvariants:\n" + numberedLines("  v%d: {seed: 2}\n", 30), "25:3: the scenario is past the limit of 20 variants"},
	} {
		_, _, err := Parse("f.yaml", []byte(c.text), Options{})
		if problems, _ := errors.AsType[Problems](err); len(problems) != 1 || !strings.HasPrefix(err.Error(), "f.yaml:"+c.want) {
			t.Errorf("want one error with %q, got: %v", c.want, err)
		}
	}
}

func TestRefusedBeforeTheRestIsRead(t *testing.T) {
	for text, want := range map[string]string{
		aliasBomb(): "past the limit of 3,000,000 values",
		"x-deep: " + strings.Repeat("[", 40) + strings.Repeat("]", 40) + "\n": "past the limit of 32 levels",
	} {
		_, _, err := Parse("f.yaml", []byte(text+small+"\t@ not YAML"), Options{})
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("want %q, got %v", want, err)
		}
	}
}

func aliasBomb() string {
	bomb := "x-0: &a0 [x, x, x, x, x, x, x, x, x]\n"
	for i := 1; i < 12; i++ {
		bomb += fmt.Sprintf("x-%d: &a%[1]d [%s]\n", i, strings.Repeat(fmt.Sprintf("*a%d, ", i-1), 9))
	}
	return bomb
}

func TestALongLineIsCutRoundTheError(t *testing.T) {
	long := strings.Repeat("é", 500)
	_, _, err := Parse("f.yaml", []byte("{title: "+long+", duration: 1y, about: "+long+"}"), Options{})
	want := "f.yaml:1:521: duration: 1y is past the limit of 90 days\n  ..." + long[:2*78] + ", duration: 1y, about: " + long[:2*79] + "...\n" + strings.Repeat(" ", 95) + "^"
	if err == nil || err.Error() != want {
		t.Errorf("got\n%v\nwant\n%s", err, want)
	}
}
