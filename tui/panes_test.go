package tui

import "testing"

func TestAnOldProcessIsShownUntilItsSessionEnds(t *testing.T) {
	d := playPanes(t, "crash", 80, 24).at("20s").press("S").at("30s")
	d.shows("its old process", "waits for b's old process to rejoin until")
	d.at("65s").hides("old process")
}

func TestOnlyPartitionsThatChangedHandsAreMarked(t *testing.T) {
	d := playPanes(t, "crash", 80, 24).at("63.5s").shows("orders-2 a +", "+ just got it").hides("orders-0 a +")
	d.at("68s").hides("a +")
}

func TestABarShowsLostRecords(t *testing.T) {
	d := playPanes(t, "crash", 80, 24).at("30s").hides("××")
	d.press(":").enter("delete-records: {topic: orders, before: 120}").at("40s").shows("××", "× lost")
}

func TestWaitingStandsInForAnUnknownLag(t *testing.T) {
	playPanes(t, "crash", 120, 40).at("5s").shows("waiting 101").hides("lag 0")
}

func TestMembersShowEpochsAndTargets(t *testing.T) {
	playPanes(t, "names", 80, 24).at("22s").shows("epoch 4  has nothing  target …-1")
}

func TestOffsetsScrollBeyondTheScreen(t *testing.T) {
	d := playPanes(t, "crash", 80, 24).at("66s").press("5").hides("@0 ")
	d.press("k pgup pgup pgup pgup pgup pgup").shows("@0 ").press("enter").shows("can drop it")
	d.press("esc m").hides("@0 ").shows("as compaction would leave it")
}

func TestALargeGroupPutsTroubleFirst(t *testing.T) {
	d := playPanes(t, "large", 80, 24).at("30s").shows("billing-77   × crashed", "colour: owner")
	d.press("m").shows("orders-0 ").hides("colour: owner")
}
