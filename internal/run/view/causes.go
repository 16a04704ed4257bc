package view

import (
	"fmt"
	"slices"

	"github.com/kafkasim/kafkasim/internal/kafka/protocol"
	"github.com/kafkasim/kafkasim/internal/text/wording"
)

// Eviction counts the times that members were put out of their group in one way.
type Eviction struct {
	// How follows the count in a sentence.
	How   string
	Count int64
	// Setting is "name=value", as of the last time.
	Setting string
}

// Deaths counts the processes that an exception ended.
type Deaths struct {
	Count int64
	Last  protocol.Exception
}

// Down reports whether the group's consumers have died and left its work
// undone: none is alive, or they have only ever died.
func (g *Group) Down() bool {
	if slices.ContainsFunc(g.Consumers, func(c Consumer) bool { return c.Life.Alive() }) {
		return g.Deaths.Count > 0 && g.Totals.Processed == 0 && g.Totals.Waiting > 0
	}
	return g.count(Failed) > 0 || g.count(Crashed) > 0 && g.Totals.Waiting > 0
}

func (g *Group) count(life Life) (n int) {
	for _, c := range g.Consumers {
		n += one(c.Life == life)
	}
	return n
}

// Casualties says which of the group's consumers died, or nothing if none did.
// One that a step crashed counts only if that leaves the group Down.
func (g *Group) Casualties() string {
	failed := g.count(Failed)
	switch {
	case g.Deaths.Count == 0 && g.Down():
		return fmt.Sprintf("%s crashed, and none is running", wording.Count(g.count(Crashed), "consumer"))
	case g.Deaths.Count == 0:
		return ""
	case int64(failed) == g.Deaths.Count:
		return fmt.Sprintf("%d of %s died, %s", failed, wording.Count(len(g.Consumers), "consumer"), g.Deaths.cause())
	}
	return fmt.Sprintf("%s, %s; %d of %s down now", wording.Count(g.Deaths.Count, "death"), g.Deaths.cause(), failed, wording.Count(len(g.Consumers), "consumer"))
}

func (d Deaths) cause() string {
	if d.Count == 1 {
		return "of " + string(d.Last)
	}
	return "the last of " + string(d.Last)
}
