package layout

import (
	"slices"
	"testing"

	"github.com/kafkasim/kafkasim/internal/screen/panes"
)

func wants(partitions, members int) func(panes.ID) int {
	return func(id panes.ID) int {
		return map[panes.ID]int{panes.Partitions: 2 + partitions, panes.Members: 1 + members, panes.Timeline: 3 + members, panes.Picture: 4 * partitions}[id]
	}
}

func TestBandsFillTheRoomAndShowWhatHasAttention(t *testing.T) {
	for _, width := range []int{30, 80, 120, 200} {
		for height := 2; height < 70; height++ {
			for attention := range panes.Count {
				for _, n := range []int{1, 5, 100} {
					total, shown := 0, false
					for _, b := range Bands(Request{width, height, attention, attention, wants(2*n, n)}) {
						total += b.Height
						shown = shown || slices.Contains(b.Panes, attention) && b.Height > 1
					}
					if total != height || !shown {
						t.Fatalf("%d×%d with %d members: %d rows, %s shown: %v", width, height, n, total, attention.Title(), shown)
					}
				}
			}
		}
	}
}

func TestTenPartitionsAndFiveMembersFit(t *testing.T) {
	// 24 rows, less two of header, one of footer and three of narration.
	bands := Bands(Request{Width: 80, Height: 18, Wants: wants(10, 5)})
	if bands[0].Height != 12 || bands[1].Height != 6 {
		t.Fatalf("got %+v", bands)
	}
}

func TestThePicturesScreenFillsTheRoomAndShowsWhatHasAttention(t *testing.T) {
	views := []panes.ID{panes.Picture, panes.Events, panes.Members, panes.Charts}
	for _, width := range []int{30, 80, 120, 200} {
		for height := 2; height < 70; height++ {
			for _, attention := range views {
				total, shown := 0, false
				for _, b := range Around(Request{Width: width, Height: height, Attention: attention, Wants: wants(4, 3)}, views) {
					total += b.Height
					shown = shown || slices.Contains(b.Panes, attention) && b.Height > 1
				}
				if total != height || !shown {
					t.Fatalf("%d×%d: %d rows, %s shown: %v", width, height, total, attention.Title(), shown)
				}
			}
		}
	}
}
