package course

import (
	"fmt"
	"os"
	"os/exec"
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

// The test starts its own program several times over, as the learners.
func TestProcessesThatFinishTogetherLoseNothing(t *testing.T) {
	const learners, items = 4, 15
	if learner := os.Getenv("KAFKASIM_TEST_LEARNER"); learner != "" {
		p := OpenProgress(ProgressPath())
		for i := range items {
			mustFinish(t, p, fmt.Sprint(learner, "/", i), 0, 0)
		}
		return
	}

	path := filepath.Join(t.TempDir(), "new", "progress.json")
	var processes []*exec.Cmd
	for learner := range learners {
		process := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^"+t.Name()+"$")
		process.Env = append(os.Environ(), "KAFKASIM_PROGRESS="+path, fmt.Sprint("KAFKASIM_TEST_LEARNER=", learner))
		if err := process.Start(); err != nil {
			t.Fatal(err)
		}
		processes = append(processes, process)
	}
	for _, process := range processes {
		if err := process.Wait(); err != nil {
			t.Error(err)
		}
	}
	if saved := len(OpenProgress(path).state.Items); saved != learners*items {
		t.Errorf("%d records were saved, want %d", saved, learners*items)
	}
}

func TestProgressIsSavedOnceTheFileIsMended(t *testing.T) {
	d := newDesk(t)
	d.write("progress.json", "damaged")
	p := OpenProgress(d.path("progress.json"))
	if p.Finish("first", 0, 0) == nil {
		t.Fatal("a damaged file was written")
	}
	d.must(os.Remove(d.path("progress.json")))
	mustFinish(t, p, "second", 0, 0)
	if !OpenProgress(d.path("progress.json")).Of("first").Done {
		t.Error("what was finished meanwhile is lost")
	}
}
