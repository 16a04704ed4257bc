package safetext

import "testing"

func TestClean(t *testing.T) {
	for text, want := range map[string]string{
		"zoë 注文":        "zoë 注文",
		"a\nb\tc\r":     "a b c ",
		"\x1b[31mred":   "\uFFFD[31mred",
		"\u009b2J":      "\uFFFD2J",
		"bad \xff byte": "bad \uFFFD byte",
		"\u202Eolleh":   "\uFFFDolleh",
	} {
		if got := Clean(text); got != want {
			t.Errorf("Clean(%q) = %q, want %q", text, got, want)
		}
	}
}

func TestLinesKeepsOnlyLineFeeds(t *testing.T) {
	if got, want := Lines("a\nb\x07"), "a\nb\uFFFD"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
