package texttable

import "testing"

func TestFormat(t *testing.T) {
	got := Format([][]string{{"name", "n", "note"}, {"注文", "10", "a\x1bb"}, {}, {"zoë", "7"}}, 1)
	want := "name   n  note\n注文  10  a\uFFFDb\n\nzoë    7\n"
	if got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}
