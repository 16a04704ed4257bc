package tui

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	tea "charm.land/bubbletea/v2"

	"github.com/kafkasim/kafkasim/internal/run/view"
	"github.com/kafkasim/kafkasim/internal/scenario/spec"
	"github.com/kafkasim/kafkasim/internal/scenario/specfile"
)

const ms, s = time.Millisecond, time.Second

func (d *driver) lifeIs(name string, want view.Life) *driver {
	d.t.Helper()
	if c := d.player.stage.frame().Consumer(name); c == nil || c.Life != want {
		d.t.Fatalf("%s is not %s:\n%s", name, want, d.screen())
	}
	return d
}

func TestSpeedAndPause(t *testing.T) {
	d := playPanes(t, "crash", 80, 24).wait(s).isAt(s)
	d.press("+ +").wait(s).isAt(6 * s).shows("5×")
	d.press("space").wait(s).isAt(6 * s).shows("paused")
	if d.ticking = false; d.flush() != nil {
		t.Error("a paused UI asks for ticks")
	}
	d.press("- - - - - - space").wait(s).isAt(6*s + ms)
	d.press("-").shows("no further")
}

func TestMovingInTime(t *testing.T) {
	d := playPanes(t, "crash", 80, 24).at("0:10").isAt(10 * s)
	d.press("n").isAt(16500*ms).lifeIs("b", view.Crashed)
	d.press("left").isAt(11500*ms).lifeIs("b", view.Running)
	d.press("r").shows("PreparingRebalance", "waits for a to rejoin until")
	rebalance := d.now()
	d.press("G").isAt(70 * s).press("R").isAt(rebalance)
	d.press("N").isAt(16500 * ms)
	d.at("-6.5s").isAt(10 * s).at("+1m").isAt(70 * s)
	d.at("2m").shows("from 0:00 to 1:10").press("esc g").isAt(0).press("left").shows("This is the start")
}

func TestPlayingBeyondTheEnd(t *testing.T) {
	d := playPanes(t, "crash", 80, 24).press("G").shows("ended").press("space").wait(s).isAt(71 * s)
	checkReplay(t, d)
}

func TestCancellingARewindKeepsThePresent(t *testing.T) {
	d := playPanes(t, "crash", 80, 24).at("50s")
	d.player.machine.Seek(40*s, nil)
	d.player.machine.Work(t.Context(), 0)
	d.shows("seeking 0:40", "esc cancel").deliver(keyNamed("esc"))
	d.hides("seeking").isAt(50 * s)
}

func TestStoppingAndSkipping(t *testing.T) {
	d := playPanes(t, "crash", 80, 24).at("20s").press("o e esc + + + + + space").wait(2 * s)
	d.shows("Stopped: ", "paused", "PreparingRebalance")
	expiry := d.now()
	d.press("o e r esc").at("20s").press("space").wait(2 * s).isAt(expiry)
	d.press("o r s esc - - - - -").at("20s").press("space").wait(1700 * ms)
	if d.now() < expiry {
		t.Errorf("skipping quiet stretches reached only %v", d.now())
	}
}

func TestStoppingOnALostRecord(t *testing.T) {
	d := playPanes(t, "crash", 80, 24).at("30s").press(":").enter("delete-records: {topic: orders, before: 120}")
	d.press("left o l esc space").wait(8 * s).shows("a record was lost")
}

func TestForkAndUndo(t *testing.T) {
	d := playPanes(t, "crash", 80, 24).at("30s").press("a").isAt(30001*ms).lifeIs("c", view.Running)
	d.at("10s").press("x 1").shows("drops 1 later step").lifeIs("a", view.Crashed)
	if d.at("35s").player.stage.frame().Consumer("c") != nil {
		t.Error("a step from the abandoned future still ran")
	}
	d.press("u").isAt(10*s).at("35s").lifeIs("a", view.Running).lifeIs("c", view.Running)
	d.press("U").lifeIs("a", view.Crashed).press("u u u").shows("nothing to undo")
}

func TestKeysActOnTheSelection(t *testing.T) {
	d := playPanes(t, "crash", 80, 24).at("10s").press("1 j j j x").lifeIs("b", view.Crashed)
	d.press("2 j j s").shows("Cannot stop b: it is crashed").press("S").lifeIs("b", view.Running)
}

func TestPrompt(t *testing.T) {
	d := playPanes(t, "crash", 80, 24).at("10s").press(":").enter("crash: z").shows("z", ":crash: z")
	d.enter("").press(": c r a s tab").shows(":crash")
	d.enter("crash: a").lifeIs("a", view.Crashed).press(": up").shows(":crash: a")
	d.enter("configure: {consumer: a, config: {bootstrap.servers: x}}").shows("no effect here: bootstrap.servers")
}

func TestSettingsFormRestartsTheConsumer(t *testing.T) {
	d := play(t, "crash", 80, 24).at("7s").press("e 1").shows("► group.protocol", "auto.offset.reset")
	d.press("z z z").shows("No setting matches").press("enter esc s e s s q backspace").shows("► session.timeout.ms").hides("auto.offset.reset")
	d.press("enter").enter("soon").shows("soon").enter("8s").shows("8000  changed")
	d.press("esc").shows("not applied").press("ctrl+s").at("15s")
	for name, want := range map[string]time.Duration{"a": 8 * s, "b": 45 * s} {
		if got := d.player.stage.frame().Consumer(name).Member.SessionTimeout; got != want {
			t.Errorf("%s's session timeout is %v", name, got)
		}
	}
}

func TestSettingsOfAWholeGroupReachThoseAddedLater(t *testing.T) {
	d := play(t, "crash", 80, 24).at("5s").press("e 2 s e s s enter").enter("20s").press("enter")
	d.at("7s").press("e g").shows("Settings of billing", "differs among the consumers")
	d.press("s e s s enter").enter("8s").shows("► Done").press("enter").at("+1s").press("a").at("+8s")
	for _, name := range []string{"a", "b", "c"} {
		if got := d.player.stage.frame().Consumer(name).Member.SessionTimeout; got != 8*s {
			t.Errorf("%s's session timeout is %v", name, got)
		}
	}
}

func TestFilterZoomAndMouse(t *testing.T) {
	d := playPanes(t, "crash", 80, 24).at("30s").press("1 z /").enter("orders-2").shows("orders-2").hides("orders-1").hides("crashed")
	d.press("esc").shows("orders-1").press("esc").shows("crashed")
	d.send(tea.MouseClickMsg{X: 5, Y: 5, Button: tea.MouseLeft})
	d.shows("►orders-1")
}

func TestWhy(t *testing.T) {
	d := playPanes(t, "crash", 100, 40).at("66s").press("2 j j w").shows("session.timeout.ms=45000", "b crashes")
	d.press("esc W").enter("orders-2@5").shows("The life of orders-2@5")
	d.press("esc W").enter("ordrs-2").shows("did you mean orders-2")
	d.press("esc esc").at("62s").press("w").shows("Why? billing", "b crashes")
}

func TestCompare(t *testing.T) {
	d := playPanes(t, "crash", 120, 40).at("40s").press("v enter").shows("base", "short")
	owner := func(side int) string { return d.player.machine.Runs()[side].Group("billing").Partitions[3].Owner }
	if owner(0) != "b" || owner(1) != "a" {
		t.Errorf("orders-3 belongs to %s and %s", owner(0), owner(1))
	}
	d.press("a v G enter").enter("partition.assignment.strategy=roundrobin").shows("roundrobin, eager")
	checkReplay(t, d)
}

func TestBuildingFromNothing(t *testing.T) {
	d := start(t, Options{}, 80, 24).press("j enter d").shows("No group yet").press("p").shows("no topic yet")
	d.press("T enter A enter a P enter").wait(15*s).lifeIs("a", view.Running).shows("orders-3", "Stable")
	if d.player.stage.frame().Totals.Processed == 0 {
		t.Error("nothing was processed")
	}
	d.press("G").wait(s).isAt(121 * s)
	checkReplay(t, d)
}

func TestSavingAndQuitting(t *testing.T) {
	path := filepath.Join(t.TempDir(), "mine.yaml")
	if err := os.WriteFile(path, []byte("precious"), 0o600); err != nil {
		t.Fatal(err)
	}
	d := playPanes(t, "crash", 80, 24).at("10s").press("a q").shows("1 step that no file holds")
	d.press("s").enter(filepath.Join(path, "nowhere")).shows("nothing was saved")
	d.enter(path).shows("Overwrite?").press("enter")
	if data, _ := os.ReadFile(path); string(data) != "precious" || d.quitting {
		t.Fatalf("overwritten or left without consent: %s", data)
	}
	d.enter(path).press("y")
	saved, err := readScenario(path)
	if err != nil || !d.quitting {
		t.Fatal(err, d.screen())
	}
	start(t, Options{Play: &Source{Scenario: saved}}, 80, 24).at("11s").lifeIs("c", view.Running)
}

func TestReloading(t *testing.T) {
	path := filepath.Join(t.TempDir(), "live.yaml")
	original, _ := os.ReadFile("testdata/crash.yaml")
	source := fixture(t, "crash")
	source.Path, source.Reload = path, func() (*spec.Scenario, []specfile.Notice, error) {
		s, err := readScenario(path)
		return s, nil, err
	}
	d := start(t, Options{Play: source}, 80, 24).at("10s").press("a").at("20s")
	edit := func(from, to string) tea.Cmd {
		d.player.file.watch()
		watch := d.cmds[0]
		if err := os.WriteFile(path, []byte(strings.Replace(string(original), from, to, 1)), 0o600); err != nil {
			t.Fatal(err)
		}
		return watch
	}
	d.send(edit("partitions: 4", "partitions: many")())
	d.shows("last good run", "orders-3").isAt(20 * s)
	edit("crash: b", "crash: a")
	d.send(fileChangedMsg{d.player.file})
	d.hides("last good run").isAt(20*s).lifeIs("a", view.Crashed).lifeIs("c", view.Running)
}

func TestKeysAreDocumented(t *testing.T) {
	doc, err := os.ReadFile("../docs/keys.md")
	if err != nil {
		t.Fatal(err)
	}
	taken := map[string]bool{}
	for _, section := range keymap() {
		for _, b := range section.bindings {
			label := "`" + strings.ReplaceAll(strings.ReplaceAll(b.label, "|", `\|`), " ", "` `") + "`"
			if row := "| " + label + " | " + b.help + " |"; !strings.Contains(string(doc), row) {
				t.Errorf("docs/keys.md lacks: %s", row)
			}
			for key := range strings.FieldsSeq(b.keys) {
				if taken[key] {
					t.Errorf("%s is bound twice", key)
				}
				taken[key] = true
			}
		}
	}
}

func TestAStepThatCannotApplySaysSo(t *testing.T) {
	playPanes(t, "crash", 80, 24).at("20s").press("1 z :").enter("crash: b").shows("ignored")
}

func TestANewGroupIsShown(t *testing.T) {
	playPanes(t, "crash", 80, 24).at("20s").press("A enter").shows("[2/2] shipping")
}

func TestRecordRulesCanBeTypedInTheForm(t *testing.T) {
	d := play(t, "crash", 80, 24).at("5s").press("e g").press("p r o c e s s . r e c o r d s enter").enter("[{key: key-1, time: 1s}]")
	d.press("enter")
	if settings, _ := d.player.stage.run().Settings("a"); len(settings.Records) != 1 {
		t.Errorf("the rules are %v:\n%s", settings.Records, d.screen())
	}
}

func TestAWholeGroupCanChangeItsAssignor(t *testing.T) {
	for _, at := range []string{"7s", "7.01s", "7.06s"} {
		d := play(t, "crash", 80, 24).at(at).press("e g s t r a t enter").enter("cooperative-sticky").press("enter").at("15s")
		checkReplay(t, d.lifeIs("a", view.Running).lifeIs("b", view.Running).press("d").shows("cooperative-sticky"))
		d.press("u").hides("unsaved").at("15s").shows("range")
	}
}
