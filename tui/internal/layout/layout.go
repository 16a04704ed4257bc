// Package layout decides which panes are on screen, and where.
package layout

import (
	"slices"

	"github.com/kafkasim/kafkasim/internal/screen/panes"
)

// Request is what a layout depends on.
type Request struct {
	Width, Height int
	// Tab is the pane on top where several share a place.
	Tab panes.ID
	// Attention is served first: the pane in focus, or the one being pointed at.
	Attention panes.ID
	// Wants returns the rows that one of the top three panes could fill.
	Wants func(panes.ID) int
}

// Band is panes side by side, across the whole width.
type Band struct {
	Panes []panes.ID
	// Tabs lists those that share the place of the band's last pane.
	Tabs []panes.ID
	// Height includes the titles.
	Height int

	wants, least int
}

// The sizes from which there is room for more.
const (
	twoColumns = 110
	wide       = 150
	tall       = 44
)

// Bands returns the bands from the top down. Their heights add up to r.Height.
func Bands(r Request) []Band {
	list := func(least, share int, ids ...panes.ID) Band {
		b := Band{Panes: ids}
		for _, id := range ids {
			b.wants = max(b.wants, r.Wants(id))
		}
		b.wants = min(b.wants, max(least, r.Height*share/100))
		b.least = min(b.wants, 4)
		return b
	}
	// The least sizes let ten partitions and five members fit in 24 rows.
	bands := []Band{list(12, 38, panes.Partitions), list(7, 25, panes.Members)}
	if r.Width >= wide {
		bands = []Band{list(12, 38, panes.Partitions, panes.Members)}
	}
	// A timeline that is cut short shows too little to be worth its rows.
	timeline := list(8, 22, panes.Timeline)
	timeline.least = timeline.wants
	bands = append(bands, timeline)
	if r.Width >= wide && r.Height >= tall-8 {
		bands = append(bands, Band{Panes: []panes.ID{panes.Records, panes.Workers}, wants: r.Height * 3 / 10, least: 8})
	}
	bottom := Band{wants: r.Height, least: 4}
	if r.Width >= twoColumns {
		bottom.Panes = []panes.ID{panes.Events}
	}
	for id := panes.Events; id < panes.Count; id++ {
		if !slices.Contains(bottom.Panes, id) && !slices.Contains(bands[len(bands)-1].Panes, id) {
			bottom.Tabs = append(bottom.Tabs, id)
		}
	}
	if !slices.Contains(bottom.Tabs, r.Tab) {
		r.Tab = panes.Charts
	}
	bottom.Panes = append(bottom.Panes, r.Tab)
	bands = append(bands, bottom)
	share(bands, r)
	return slices.DeleteFunc(bands, func(b Band) bool { return b.Height == 0 })
}

// share hands out the rows in order of need.
func share(bands []Band, r Request) {
	left := r.Height
	grow := func(b *Band, to int) {
		if to = min(to, b.Height+left); to > b.Height && to >= b.least {
			left, b.Height = left-(to-b.Height), to
		}
	}
	bottom := &bands[len(bands)-1]
	var main, others []*Band
	for i := range bands {
		b := &bands[i]
		if slices.Contains(b.Panes, r.Attention) {
			b.least = min(b.least, r.Height)
			if b == bottom {
				grow(b, max(min(r.Height/2, 9), b.least))
			} else {
				grow(b, b.wants)
			}
		}
		if b.Panes[0] <= panes.Members {
			main = append(main, b)
		} else if b != bottom {
			others = append(others, b)
		}
	}
	for _, b := range main {
		grow(b, b.wants)
	}
	if grow(bottom, bottom.least); slices.Contains(bottom.Panes, r.Attention) {
		grow(bottom, 10)
	}
	for i, b := range others {
		if i > 0 {
			grow(bottom, 9)
		}
		grow(b, b.wants)
	}
	// A row or two are enough to show the tabs, and so what else there is.
	bottom.Height += left
}
