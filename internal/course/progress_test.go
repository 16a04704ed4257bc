package course

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func mustFinish(t *testing.T, p *Progress, id string, right, asked int) {
	t.Helper()
	if err := p.Finish(id, right, asked); err != nil {
		t.Fatal(err)
	}
}

func TestProgressKeepsTheBestScoreAndOtherTerminalsWork(t *testing.T) {
	path := filepath.Join(t.TempDir(), "new", "progress.json")
	one, other := OpenProgress(path), OpenProgress(path)
	mustFinish(t, one, "quiz", 3, 4)
	mustFinish(t, other, "lesson", 0, 1)
	mustFinish(t, other, "quiz", 1, 4)

	later := OpenProgress(path)
	for id, want := range map[string]Record{"quiz": {true, 3, 4}, "lesson": {true, 0, 1}, "unseen": {}} {
		if got := later.Of(id); got != want {
			t.Errorf("%s is %+v, want %+v", id, got, want)
		}
	}
}

func TestProgressLeavesABadFileAlone(t *testing.T) {
	for _, c := range []struct {
		content string
		mode    os.FileMode
		notice  string
	}{
		{`{"version": 1, "items": {"a"`, 0o644, "is damaged"},
		{``, 0o644, "is damaged"},
		{`{"shopping": ["milk"]}`, 0o644, "is damaged"},
		{`{"version": 2, "items": []}`, 0o644, "is from a newer kafkasim"},
		{`{"version": 1, "items": {}}`, 0o444, "is read-only"},
	} {
		path := filepath.Join(t.TempDir(), "progress.json")
		if err := os.WriteFile(path, []byte(c.content), c.mode); err != nil {
			t.Fatal(err)
		}
		p := OpenProgress(path)
		if !strings.Contains(p.Notice(), c.notice) {
			t.Errorf("%q: the notice is %q, want %q", c.content, p.Notice(), c.notice)
		}
		if err := p.Finish("a", 1, 1); err == nil || !p.Of("a").Done {
			t.Errorf("%q: Finish gave %v and %+v, want an error and a record in memory", c.content, err, p.Of("a"))
		}
		if after, _ := os.ReadFile(path); string(after) != c.content {
			t.Errorf("%q was overwritten with %q", c.content, after)
		}
	}
}

func TestProgressWithNowhereToSave(t *testing.T) {
	for _, path := range []string{"", t.TempDir()} {
		p := OpenProgress(path)
		if err := p.Finish("a", 0, 0); err == nil || p.Notice() == "" || !p.Of("a").Done {
			t.Errorf("%q: Finish gave %v, with the notice %q", path, err, p.Notice())
		}
	}
}
