package course

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// A desk is a learner's computer: some folders and a progress file.
type desk struct {
	*testing.T
	root string
}

func newDesk(t *testing.T) desk { return desk{t, t.TempDir()} }

func (d desk) path(name string) string { return filepath.Join(d.root, name) }

func (d desk) must(err error) {
	d.Helper()
	if err != nil {
		d.Fatal(err)
	}
}

func (d desk) write(name, text string) {
	d.must(os.MkdirAll(filepath.Dir(d.path(name)), 0o755))
	d.must(os.WriteFile(d.path(name), []byte(text), 0o644))
}

func (d desk) lesson(name, title, about string) {
	d.write(name, fmt.Sprintf("{title: %s, about: %s, duration: 1s}", title, about))
}

// course writes three lessons, whose files have the same names whatever the subject.
func (d desk) course(folder, subject string) {
	for _, name := range []string{"1-intro", "2-more", "3-quiz"} {
		d.lesson(folder+"/"+name+".yaml", subject+" "+name[2:], "All about "+subject)
	}
}

func (d desk) move(from, to string) {
	d.must(os.MkdirAll(filepath.Dir(d.path(to)), 0o755))
	d.must(os.Rename(d.path(from), d.path(to)))
}

func (d desk) copy(from, to string) { d.must(os.CopyFS(d.path(to), os.DirFS(d.path(from)))) }

func (d desk) open(folder string) (*Course, *Progress) {
	d.Helper()
	c, err := Open(d.path(folder), options)
	d.must(err)
	p := OpenProgress(d.path("progress.json"))
	p.Follow(c)
	if len(c.Problems) > 0 || p.Notice() != "" {
		d.Fatal(c.Problems, p.Notice())
	}
	return c, p
}

func (d desk) finish(folder, title string) {
	c, p := d.open(folder)
	for item := range c.Items() {
		if item.Title() == title {
			d.must(p.Finish(item.ID, 0, 0))
		}
	}
}

func (d desk) wantDone(folder, want string) {
	d.Helper()
	c, p := d.open(folder)
	var done []string
	for item := range c.Items() {
		if p.Of(item.ID).Done {
			done = append(done, item.Title())
		}
	}
	if got := strings.Join(done, ", "); got != want {
		d.Errorf("done in %s: %q, want %q", folder, got, want)
	}
}

func TestProgressFollowsACopyAndAMove(t *testing.T) {
	d := newDesk(t)
	d.course("a", "Keys")
	d.finish("a", "Keys intro")
	d.copy("a", "copy")
	d.finish("copy", "Keys more")
	d.move("a", "elsewhere/b")
	d.wantDone("copy", "Keys intro, Keys more")
	d.wantDone("elsewhere/b", "Keys intro, Keys more")
}

func TestProgressFollowsANewEdition(t *testing.T) {
	d := newDesk(t)
	d.course("v1", "Keys")
	d.finish("v1", "Keys intro")
	d.finish("v1", "Keys quiz")
	d.move("v1", "v2")
	d.lesson("v2/1-intro.yaml", "A better title", "All about Keys")
	d.move("v2/3-quiz.yaml", "v2/9-quiz.yaml")
	for i := range 5 {
		d.lesson(fmt.Sprintf("v2/4-new%d.yaml", i), "New", "Added later")
	}
	d.wantDone("v2", "A better title, Keys quiz")

	// In one place, even a lesson that is wholly rewritten stays done.
	d.lesson("v2/1-intro.yaml", "Rewritten", "Nothing is left")
	d.wantDone("v2", "Rewritten, Keys quiz")
}

func TestAnAddedLessonDoesNotTakeItsNamesakesRecord(t *testing.T) {
	d := newDesk(t)
	d.lesson("a/2-lag/quiz.yaml", "On lag", "Questions")
	d.finish("a", "On lag")
	d.lesson("a/1-keys/quiz.yaml", "On keys", "Questions")
	d.wantDone("a", "On lag")
	d.move("a/2-lag", "a/3-lag")
	d.wantDone("a", "On lag")
}

func TestOtherCoursesShareNothing(t *testing.T) {
	d := newDesk(t)
	d.course("keys/course", "Keys")
	d.finish("keys/course", "Keys intro")
	d.finish("keys/course", "Keys quiz")

	d.course("lag/course", "Lag")
	d.lesson("lag/course/1-intro.yaml", "Keys intro", "All about Keys")
	d.wantDone("lag/course", "")

	// Another course takes the folder of the first, which is opened only later.
	d.move("keys/course", "old")
	d.course("keys/course", "Offsets")
	d.wantDone("keys/course", "")
	d.wantDone("old", "Keys intro, Keys quiz")
}

func TestLookingAtACourseWritesNothing(t *testing.T) {
	d := newDesk(t)
	d.course("a", "Keys")
	d.open("a")
	if entries, _ := os.ReadDir(d.root); len(entries) != 1 {
		t.Errorf("beside the course are %v", entries)
	}
}

// testdata/release/progress.json is as the first release wrote it.
func TestProgressOfTheFirstRelease(t *testing.T) {
	for name, c := range map[string]struct {
		change func(desk)
		open   string
		want   string
	}{
		"in place": {func(desk) {}, "kafka-course", "Hello, A quiz"},
		"copied":   {func(d desk) { d.copy("kafka-course", "b") }, "b", "Hello, A quiz"},
		"moved":    {func(d desk) { d.move("kafka-course", "x/kafka-course") }, "x/kafka-course", "Hello, A quiz"},
		"opened, then renamed": {func(d desk) {
			d.open("kafka-course")
			d.move("kafka-course", "b")
		}, "b", "Hello, A quiz"},
		"another course with the same names": {func(d desk) {
			d.lesson("x/kafka-course/hello.yaml", "Hi", "Other")
			d.lesson("x/kafka-course/quiz.yaml", "Test", "Other")
		}, "x/kafka-course", ""},
	} {
		t.Run(name, func(t *testing.T) {
			d := newDesk(t)
			d.must(os.CopyFS(d.root, os.DirFS("testdata/release")))
			saved, err := os.ReadFile(d.path("progress.json"))
			d.must(err)
			d.write("progress.json", strings.ReplaceAll(string(saved), "/tmp", filepath.ToSlash(d.root)))

			c.change(d)
			d.wantDone(c.open, c.want)
			course, p := d.open(c.open)
			if !p.Of("exercises/stuck-group").Done {
				t.Error("the built-in exercise is no longer done")
			}
			if quiz := p.Of(course.Chapters[0].Items[1].ID); c.want != "" && quiz != (Record{Done: true, Right: 1, Asked: 1}) {
				t.Errorf("the quiz's record is %+v", quiz)
			}
		})
	}
}
