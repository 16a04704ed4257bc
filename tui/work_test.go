package tui

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/kafkasim/kafkasim/internal/run/view"
	"github.com/kafkasim/kafkasim/internal/scenario/loader"
	"github.com/kafkasim/kafkasim/internal/scenario/spec"
	"github.com/kafkasim/kafkasim/internal/scenario/specfile"
)

// These tests are about losing none of the user's work.

// onDisk is a copy of a test file, played as the command line would.
type onDisk struct {
	*driver
	path string
}

func playCopy(t *testing.T, name string, request loader.Request, edits ...string) onDisk {
	t.Helper()
	text, _ := os.ReadFile("testdata/" + name + ".yaml")
	file := loader.Source{Name: name, Path: filepath.Join(t.TempDir(), "played.yaml"), Data: []byte(strings.NewReplacer(edits...).Replace(string(text)))}
	if err := os.WriteFile(file.Path, file.Data, 0o600); err != nil {
		t.Fatal(err)
	}
	source := &Source{Name: name, Path: file.Path, Text: file.Data, Variant: request.Variant}
	source.Reload = func() (*spec.Scenario, []specfile.Notice, error) {
		again, _ := loader.Find(file.Path, nil)
		return request.LoadWhole(again)
	}
	var err error
	if source.Scenario, _, err = source.Reload(); err != nil {
		t.Fatal(err)
	}
	return onDisk{start(t, Options{Play: source}, 100, 30), file.Path}
}

func (f onDisk) text() string {
	text, _ := os.ReadFile(f.path)
	return string(text)
}

func (f onDisk) edit(edits ...string) *driver {
	if err := os.WriteFile(f.path, []byte(strings.NewReplacer(edits...).Replace(f.text())), 0o600); err != nil {
		f.t.Fatalf("%v", err)
	}
	f.send(fileChangedMsg{f.player.file})
	return f.driver
}

func (f onDisk) saveOver() *driver { return f.press("ctrl+s").enter(f.path).press("y") }

func TestALiveStepGetsTheVariantsSettings(t *testing.T) {
	for name, variant := range map[string]string{"slow": "process.time: 2s", "larger": "consumers: 3", "wider": "partitions: 8"} {
		for way, keys := range map[string]string{"": "v j enter", "slow": ""} {
			t.Run(name+"/"+keys, func(t *testing.T) {
				f := playCopy(t, "live-step-variant", loader.Request{Variant: way}, "process.time: 2s", variant)
				f.press(keys).shows("slow").at("5s")
				for _, step := range []string{"create-topic: {topic: more, partitions: 1}", "add-group: {group: late, topics: [orders], consumers: [z]}", "start: late"} {
					f.press(":").enter(step)
				}
				checkReplay(t, f.press("G"))
				if n := f.player.stage.run().Group("late").Totals.Processed; (n < 30) != (name == "slow") {
					t.Errorf("the new group processed %d records", n)
				}
			})
		}
	}
}

func TestAStepThatFitsOnlyTheVariantOnShowIsSavedForIt(t *testing.T) {
	f := playCopy(t, "live-step-variant", loader.Request{Variant: "slow"}, "process.time: 2s", "consumers: 2")
	f.at("10s").press(":").enter("crash: billing-2").lifeIs("billing-2", view.Crashed)
	checkReplay(t, f.saveOver())
	if !strings.Contains(f.text(), "variant: slow, crash: billing-2") {
		t.Error(f.text())
	}
}

func TestSavingKeepsVariantsAndComments(t *testing.T) {
	for _, request := range []loader.Request{{}, {Variant: "base"}, {Variant: "fixed"}} {
		f := playCopy(t, "save-over-variants", request, "steps:\n", "# The story.\nsteps:\n", "70s", "70s # enough")
		before := f.text()
		f.at("18s").press(":").enter("start: b")
		f.saveOver().shows("Saved.").hides("unsaved")
		if want := strings.Replace(before, "crash: b}\n", "crash: b}\n  - {at: 18.001s, start: b}\n", 1); f.text() != want {
			t.Errorf("as %q, the file became\n%s", request.Variant, f.text())
		}
	}
}

func TestSavingKeepsWhatTheCommandLineSet(t *testing.T) {
	for _, variant := range []string{"", "fixed"} {
		f := playCopy(t, "save-over-variants", loader.Request{Variant: variant, Set: []string{"session.timeout.ms=7s"}})
		f.saveOver()
		s, _, err := loader.Request{Variant: variant}.Load(loader.Source{Data: []byte(f.text())})
		if err != nil || s.Groups[0].Config["session.timeout.ms"] != "7000" || !strings.Contains(f.text(), "slow: {process.time: 1s}") {
			t.Errorf("as %q: %v\n%s", variant, err, f.text())
		}
	}
}

func TestAReloadKeepsUndoAndRedo(t *testing.T) {
	f := playCopy(t, "reload", loader.Request{})
	f.at("5s").press("x 1").at("6s").press("a u")
	f.edit("A crash", "One crash").shows("Reloaded").lifeIs("a", view.Crashed)
	f.press("U").lifeIs("c", view.Running).press("u u").at("8s").lifeIs("a", view.Running).shows("One crash")
}

func TestAStepThatDoesNotFitWaitsUntilItDoes(t *testing.T) {
	for _, edit := range [][2]string{{"[a, b]", "[z, b]"}, {"duration: 70s", "duration: 17s"}} {
		f := playCopy(t, "reload", loader.Request{})
		f.at("20s").press("x")
		checkReplay(t, f.edit(edit[0], edit[1]).shows("1 step set aside"))
		f.press("q s").enter(f.path).press("y").shows("without 1 step")
		if f.quitting {
			t.Error("left with a step that no file holds")
		}
		f.edit(edit[1], edit[0]).hides("set aside").at("21s").lifeIs("a", view.Crashed)
		f.press("u").at("21s").lifeIs("a", view.Running)
	}
}

func TestASavedStepRunsOnceAndCanBeUndoneOrEdited(t *testing.T) {
	f := playCopy(t, "reload", loader.Request{})
	f.at("5s").press("a").at("6s").press("x 1")
	f.saveOver()
	f.edit("A crash", "One crash").hides("set aside").lifeIs("a", view.Crashed)
	f.press("u").at("7s").lifeIs("a", view.Running)
	f.saveOver()
	if strings.Contains(f.text(), "crash: a") || strings.Count(f.text(), "add-consumer") != 1 {
		t.Error(f.text())
	}
	f.edit("5.001s", "9s").hides("set aside")
	if f.player.stage.frame().Consumer("c") != nil {
		t.Error("the step still runs at its old time")
	}
	f.at("10s").lifeIs("c", view.Running)
}

func TestAVariantOfYourOwnOutlastsAReload(t *testing.T) {
	f := playCopy(t, "reload", loader.Request{})
	f.press("v").enter("consumers=3")
	f.edit("A crash", "One crash").shows("changed")
}
