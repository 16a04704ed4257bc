package layout

import (
	"cmp"
	"slices"

	"github.com/kafkasim/kafkasim/internal/screen/panes"
)

// Heights, titles included.
const (
	// smallestPicture is the least in which the picture is still worth its rows.
	smallestPicture = 10
	// endlessPane is what a pane needs if its list has no end.
	endlessPane = 8
)

// Around returns the bands of the picture's screen: the picture, if it is
// among the views, and under it a row of the other views. Where there is no
// room for both, it returns only the one that has the attention.
func Around(r Request, views []panes.ID) []Band {
	others := slices.DeleteFunc(slices.Clone(views), func(id panes.ID) bool { return id == panes.Picture })
	picture := Band{Panes: []panes.ID{panes.Picture}, Height: r.Height}
	if len(others) == 0 {
		return []Band{picture}
	}
	row := rowOf(r, others)
	wants := r.Wants(panes.Picture)
	least := min(wants, smallestPicture)
	switch {
	case len(others) == len(views), least+row.least > r.Height && r.Attention != panes.Picture:
		return []Band{row}
	case least+row.least > r.Height:
		return []Band{picture}
	}
	picture.Height = max(min(wants, r.Height-row.wants), least)
	row.Height -= picture.Height
	return []Band{picture, row}
}

// rowOf puts panes side by side. Those that do not fit share the last place.
func rowOf(r Request, ids []panes.ID) Band {
	row := Band{Panes: ids, Height: r.Height}
	if fit := max(r.Width/(twoColumns/2), 1); len(ids) > fit {
		row.Tabs = ids[fit-1:]
		top := row.Tabs[0]
		if slices.Contains(row.Tabs, r.Attention) {
			top = r.Attention
		}
		row.Panes = append(slices.Clone(ids[:fit-1]), top)
	}
	for _, id := range row.Panes {
		row.wants = max(row.wants, cmp.Or(r.Wants(id), endlessPane))
	}
	row.least = min(row.wants, endlessPane)
	return row
}

// Spare reports whether the picture leaves room for panes that nobody asked for.
func Spare(r Request) bool { return r.Height-r.Wants(panes.Picture) >= endlessPane }
