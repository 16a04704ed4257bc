package assigncase

import (
	"strings"
	"testing"

	"github.com/kafkasim/kafkasim/assignors"
)

const valid = `{"assignor":"range","topics":{"t":2},"members":[{"id":"a","topics":["t"],"owned":["t-0"],"generation":1}]}`

var malformed = []struct{ old, replacement, want string }{
	{`}]}`, `}]`, "not valid JSON"},
	{valid, `[]`, "found a JSON array"},
	{`"assignor":"range",`, ``, `"assignor" is missing`},
	{`"topics":{"t":2},`, ``, `"topics" is missing`},
	{`"members"`, `"member"`, `"members" is missing`},
	{`"t":2`, `"t":2.5`, "found number 2.5 where a whole number belongs"},
	{`"t":2`, `"t":-2`, "cannot be negative"},
	{`"t":2`, `"t":1500000,"u":1500000`, "past the limit"},
	{`"id":"a",`, ``, "member 1 has no id"},
	{`"topics":["t"],`, ``, `member "a" has no "topics"`},
	{`["t"]`, `"t"`, "found string where a list belongs"},
	{`"t-0"`, `"t"`, `"t" is not a partition`},
	{`"generation":1`, `"generation":-2`, "generation -2"},
	{`1}]`, `1,"instance":"i"},{"id":"b","instance":"i","topics":[]}]`, `duplicate instance "i"`},
}

func TestMalformedCases(t *testing.T) {
	for _, c := range malformed {
		line := strings.Replace(valid, c.old, c.replacement, 1)
		if _, err := Parse([]byte(line)); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s\ngot %v, want %q", line, err, c.want)
		}
	}
}

// Whatever parses, every assignor can answer.
func FuzzParse(f *testing.F) {
	f.Add([]byte(valid))
	for _, c := range malformed {
		f.Add([]byte(strings.Replace(valid, c.old, c.replacement, 1)))
	}
	f.Fuzz(func(t *testing.T, line []byte) {
		c, err := Parse(line)
		if err != nil {
			return
		}
		for _, a := range assignors.Builtin() {
			if got := len(a.Assign(c.Group)); got != len(c.Group.Members) {
				t.Errorf("%s answers for %d members of %d", a.Name(), got, len(c.Group.Members))
			}
		}
	})
}
