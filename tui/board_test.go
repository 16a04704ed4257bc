package tui

import (
	"slices"
	"testing"

	"github.com/kafkasim/kafkasim/internal/run/view"
	"github.com/kafkasim/kafkasim/internal/screen/panes"
)

func (d *driver) isPictured(want bool) *driver {
	d.t.Helper()
	drawn := slices.ContainsFunc(d.player.board.regions, func(r region) bool { return r.pane == panes.Picture })
	if drawn != want {
		d.t.Fatalf("picture on screen: %v, want %v:\n%s", drawn, want, d.screen())
	}
	return d
}

// selects moves down until something is selected.
func (d *driver) selects(wanted func(panes.Subject) bool) *driver {
	d.t.Helper()
	for range 60 {
		if wanted(d.press("down").player.board.subject()) {
			return d
		}
	}
	d.t.Fatalf("it cannot be selected:\n%s", d.screen())
	return d
}

func TestThePictureComesFirstUnlessTheScenarioIsLarge(t *testing.T) {
	play(t, "large", 80, 24).isPictured(false).press("d").isPictured(true)
	start(t, Options{}, 80, 24).press("s").isPictured(true)
	d := play(t, "crash", 80, 24).isPictured(true).hides("Partitions")
	d.press("d").isPictured(false).shows("1 Partitions", "d picture").press("d").isPictured(true)
	d.press("3").isPictured(false).shows("[3 Timeline]").press("d tab").shows("[1 Partitions]")
	d.press("d /").enter("orders-2").shows("orders-2").hides("orders-1")
}

func TestASmallWindowNamesTheLatestEventUnderThePicture(t *testing.T) {
	play(t, "reload", 80, 24).at("1s").press("n").isPictured(true).shows("0:03.0  ")
}

func TestALargeWindowHasEventsAndChartsToo(t *testing.T) {
	d := play(t, "crash", 160, 48).at("10s").isPictured(true).shows("4 Events", "8 Charts")
	d.press("tab").isPictured(true).shows("[4 Events]").press("d").isPictured(false).shows("4 Events")
	if !slices.ContainsFunc(d.player.board.regions, func(r region) bool { return r.body && r.pane == panes.Charts }) {
		t.Errorf("no charts beside the events:\n%s", d.screen())
	}
}

func TestKeysActOnWhatIsSelectedInThePicture(t *testing.T) {
	at10 := func() *driver { return play(t, "crash", 80, 24).at("10s") }
	at10().selects(func(s panes.Subject) bool { return s.Consumer == "b" }).press("x").lifeIs("b", view.Crashed).lifeIs("a", view.Running)
	at10().selects(isWholeGroup).press("x").lifeIs("b", view.Crashed).lifeIs("a", view.Crashed)
	at10().selects(func(s panes.Subject) bool { return s.Producer != "" }).press("s").shows("stop-producing: orders")
	at10().selects(func(s panes.Subject) bool { return s.IsOffsets }).press("x").shows(":crash-broker: 1")
	at10().selects(func(s panes.Subject) bool { return s.IsRecord }).press("enter").shows("The life of orders-")
	at10().selects(func(s panes.Subject) bool { return s.Partition.Partition == 3 }).press("w").shows("Why? orders-3")
}

func TestASelectionInAnotherGroupIsActedOnThere(t *testing.T) {
	d := play(t, "lesson", 120, 40).at("8s").selects(func(s panes.Subject) bool { return s.Consumer == "z" })
	d.press("x").lifeIs("z", view.Crashed).press("] x").lifeIs("a", view.Crashed)
	d.shows("group audit").press("|").at("9s").hides("group audit")
}

func TestALessonShowsOnlyWhatItHasBroughtIn(t *testing.T) {
	d := play(t, "unfolding", 100, 36).at("10s").hides("commit").hides("session").hides("Events")
	d.press("D").shows("commit", "session").press("D").hides("commit")
	d.press("d").shows("commit", "session").press("d").hides("commit")
	d.at("11s").shows("commit").hides("session")
	d.at("12s").isPictured(true).shows("4 Events ◄")
	d.at("13s").isPictured(true).shows("8 Charts").hides("Events").hides("commit")
	d.at("14s").isPictured(false).shows("8 Charts")
	d.at("15s").isPictured(true).hides("Charts")
	d.at("11.5s").shows("commit").hides("Charts")
}

func TestChoicesThatAreNumbersGetLetters(t *testing.T) {
	asked := func() *driver { return play(t, "unfolding", 80, 24).at("16s").shows("a) 0", "c) 4", "a-c answer") }
	asked().press("b").shows("Right: 2")
	asked().press("2").shows("Right: 2")
	asked().press("3").shows("with the letter", "a) 0")
}
