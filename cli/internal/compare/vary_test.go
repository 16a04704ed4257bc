package compare

import (
	"strings"
	"testing"
)

var axes = []struct{ text, want string }{
	{"k=a, b", "a|b"},
	{"k=[a,b],c,{x: 1, y: 2}", "[a,b]|c|{x: 1, y: 2}"},
	{"g:k=1..3,8", "1|2|3|8"},
	{"k=10ms..55ms..20ms", "10ms|30ms|50ms"},
	{"k=1_000..2_000..1_000", "1000|2000"},
	{"k=1.5s,-1,orders..*", "1.5s|-1|orders..*"},
	{"k", "write KEY=V1,V2"},
	{"=1", "write KEY=V1,V2"},
	{"k=1,,2", "a value is empty"},
	{"k=[a,b", "its brackets do not match"},
	{"k=]a[", "its brackets do not match"},
	{"k=3..1", "3..1 is not a range"},
	{"k=1..3..0", "1..3..0 is not a range"},
	{"k=1s..3m", "1s..3m is not a range"},
	{"k=0.5..2", "0.5..2 is not a range"},
	{"k=1..1000000000000", "that is over the limit"},
}

func TestParseAxis(t *testing.T) {
	for _, c := range axes {
		axis, err := ParseAxis(c.text)
		if got := strings.Join(axis.Values, "|"); err == nil && got != c.want || err != nil && !strings.HasPrefix(err.Error(), c.want) {
			t.Errorf("%s gives %q, %v; want %s", c.text, got, err, c.want)
		}
	}
}

func FuzzParseAxis(f *testing.F) {
	for _, c := range axes {
		f.Add(c.text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if axis, err := ParseAxis(text); err == nil && (len(axis.Values) == 0 || len(axis.Values) > maxRuns) {
			t.Errorf("%d values", len(axis.Values))
		}
	})
}
