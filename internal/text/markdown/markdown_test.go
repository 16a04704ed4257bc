package markdown

import "testing"

func TestEscape(t *testing.T) {
	for text, want := range map[string]string{
		"peak_lag of orders-3 is 1.5 s": "peak_lag of orders-3 is 1.5 s",
		"-5":                            "-5",
		"zoë, 注文":                       "zoë, 注文",
		"__consumer_offsets":            `\_\_consumer_offsets`,
		"*a* _b_ `c` ~d~ $e$":           "\\*a\\* \\_b\\_ \\`c\\` \\~d\\~ \\$e\\$",
		"![x](http://y) <b> &lt;":       `!\[x\](http\://y) \<b\> \&lt;`,
		`a|b\`:                          `a\|b\\`,
		"# a\n    b\x1b":                "\\# a     b\ufffd",
		"    - a":                       `\- a`,
		"---":                           `\---`,
		"12. a":                         `12\. a`,
	} {
		if got := Escape(text); got != want {
			t.Errorf("Escape(%q) = %q, want %q", text, got, want)
		}
	}
}

func TestTable(t *testing.T) {
	got := Table([][]string{{"name", "n"}, {"a|b", "1,000"}, {"注文"}}, 1)
	want := `| name |     n |
| ---- | ----: |
| a\|b | 1,000 |
| 注文 |       |
`
	if got != want {
		t.Errorf("got\n%swant\n%s", got, want)
	}
}

func TestCodeBlockCannotBeClosedFromInside(t *testing.T) {
	if got, want := CodeBlock("text", "a\n````\nb\n"), "`````text\na\n````\nb\n`````\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
