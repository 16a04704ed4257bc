package specfile

import (
	"slices"
	"strings"
	"testing"
	"time"
)

func TestParseStep(t *testing.T) {
	s := mustParse(t, small)
	for line, want := range map[string]string{
		":crash: b":                       "crash: b",
		"crash b":                         "crash: b",
		"stop:a, b":                       "stop: [a, b]",
		"stall: consumer: a, for: 90 s":   "stall: {consumer: a, for: 90s}",
		"say Look: it's down, for now #1": "say: 'Look: it''s down, for now #1'",
		"say: {text: Hi, pause: true}":    "say: {text: Hi, pause: true}",
	} {
		step, err := ParseStep(line, s, time.Hour, Options{})
		if err != nil || step.At != time.Hour || FormatStep(step.Action) != want {
			t.Errorf("%s gives %+v, %v", line, step, err)
		}
	}
	for line, want := range map[string]string{
		"":                                    `there is no step ""`,
		"kill: b":                             "did you mean crash?",
		"carsh: b":                            "did you mean crash?",
		"crash":                               "crash has no value; write one as in crash: b",
		"crash: c":                            `there is no consumer or group "c"; use a, b or billing`,
		"crash: [b":                           "a bracket is not closed",
		"produce: {topic: orders, rate: 9e6}": "past the limit of 200,000,000",
		"add-consumer: {group: billing, name: a}":            "is taken",
		"add-partitions: {topic: orders, to: 1e9}":           "past the limit of 100,000",
		"add-group: {group: g, pattern: x, consumers: 4999}": "past the limit of 5,000 consumers",
	} {
		if _, err := ParseStep(line, s, time.Second, Options{}); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "\n") {
			t.Errorf("%s: want one line with %q, got %v", line, want, err)
		}
	}
}

func TestEveryExampleParses(t *testing.T) {
	s := mustParse(t, small+"services: {db: {concurrency: 1}}")
	for _, v := range Verbs {
		step, err := ParseStep(v.Example, s, time.Minute, Options{})
		if err != nil || FormatStep(step.Action) != v.Example {
			t.Errorf("%s gives %+v, %v", v.Example, step, err)
		}
	}
}

func TestComplete(t *testing.T) {
	s := mustParse(t, small)
	for line, endings := range map[string][]string{
		"cra":                            {"sh: ", "sh-broker: "},
		"crash:":                         {" a", " b", " billing"},
		"crash bi":                       {"lling"},
		"start: [a, bi":                  {"lling"},
		"stall: ":                        {"{consumer: ", "{for: "},
		"stall: {consumer: [a, b], ":     {"for: "},
		"stall: consumer: a, f":          {"or: "},
		"produce: {topic: o":             {"rders"},
		"seek: {consumer: a, to: e":      {"arliest"},
		"expect: {partition: orders-9":   {""},
		"roll: {config: {max.poll.r":     {"ecords: "},
		"roll: {process: {model: k":      {"eys"},
		"roll: {process: {time: 1s}, ki": {"ll: "},
		"nonsense: {":                    nil,
	} {
		var want []string
		for _, ending := range endings {
			want = append(want, line+ending)
		}
		if got := Complete(line, s); !slices.Equal(got, want) {
			t.Errorf("%q completes to %q, want %q", line, got, want)
		}
	}
}
