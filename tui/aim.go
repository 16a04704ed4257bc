package tui

import (
	"cmp"
	"strconv"
	"strings"
	"time"

	"github.com/kafkasim/kafkasim/internal/kafka/protocol"
	"github.com/kafkasim/kafkasim/internal/run/view"
	"github.com/kafkasim/kafkasim/internal/scenario/spec"
	"github.com/kafkasim/kafkasim/internal/screen/panes"
	"github.com/kafkasim/kafkasim/tui/internal/dialog"
)

// The keys in this file act on the selection, or else ask on whom.

func alive(c *view.Consumer) bool     { return c.Life.Alive() }
func startable(c *view.Consumer) bool { return !c.Life.Alive() || c.Life == view.Closing }

// those returns the consumers of a group that suit a step.
func those(f *panes.Frame, suits func(*view.Consumer) bool) (who spec.Who) {
	for i := range f.Consumers {
		if c := &f.Consumers[i]; suits(c) {
			who = append(who, c.Name)
		}
	}
	return who
}

// meant returns the selected consumer, or the owner of the selected partition or record, or nil.
func meant(f *panes.Frame, about panes.Subject) *view.Consumer {
	if part := f.Partition(about.Partition); about.Consumer == "" && part != nil {
		return f.Consumer(cmp.Or(part.Owner, part.Reader))
	}
	return f.Consumer(about.Consumer)
}

// choices offers some consumers in a menu, with number keys if there are few.
func choices(f *panes.Frame, who spec.Who, then func(spec.Who)) (offered []dialog.Choice) {
	for i, name := range who {
		choice := dialog.Choice{Label: f.Label(f.Consumer(name)), Do: func() { then(spec.Who{name}) }}
		if len(who) <= 9 {
			choice.Key = strconv.Itoa(i + 1)
		}
		offered = append(offered, choice)
	}
	return offered
}

// pick finds whom a key is meant for. In the picture that can be a whole group.
func (ac *actor) pick(verb string, suits func(*view.Consumer) bool, then func(spec.Who)) {
	f, about := ac.stage.frame(), ac.board.subject()
	switch c, all := meant(f, about), those(f, suits); {
	case c != nil && suits(c):
		then(spec.Who{c.Name})
	case c != nil:
		ac.ui.warn("Cannot " + strings.ToLower(verb) + " " + c.Name + ": it is " + string(c.Life) + ".")
	case len(all) == 0:
		ac.ui.warn("There is no consumer to " + strings.ToLower(verb) + ". Press a to add one.")
	case len(all) == 1 || isWholeGroup(about):
		then(all)
	default:
		ac.ui.dialog = &dialog.Menu{Title: verb + " which consumer?", Choices: choices(f, all, then)}
	}
}

func isWholeGroup(about panes.Subject) bool {
	return about.IsGroup && about.Group != "" && about.Producer == "" && !about.IsOffsets
}

func (ac *actor) stop() {
	ac.end("Stop", func(who spec.Who) spec.Action { return spec.Stop{Who: who} }, func(b protocol.BrokerID) spec.Action { return spec.StopBroker{Broker: b} })
}

func (ac *actor) crash() {
	ac.end("Crash", func(who spec.Who) spec.Action { return spec.Crash{Who: who} }, func(b protocol.BrokerID) spec.Action { return spec.CrashBroker{Broker: b} })
}

// end stops or crashes consumers or a producer. For __consumer_offsets it
// proposes to do so to the broker that holds the group's part of it.
func (ac *actor) end(verb string, consumers func(spec.Who) spec.Action, broker func(protocol.BrokerID) spec.Action) {
	switch about, coordinator := ac.board.subject(), ac.stage.frame().Coordination.Coordinator; {
	case about.Producer != "":
		ac.ui.report(ac.act(spec.StopProducing{Name: about.Producer}))
	case about.IsOffsets && coordinator == protocol.NoBroker:
		ac.ui.warn("The group's coordinator is down already.")
	case about.IsOffsets:
		ac.propose(broker(coordinator))
	default:
		ac.pick(verb, alive, func(who spec.Who) { ac.ui.report(ac.act(consumers(who))) })
	}
}

func (ac *actor) start() {
	ac.pick("Start", startable, func(who spec.Who) { ac.ui.report(ac.act(spec.Start{Who: who})) })
}

func (ac *actor) stall() {
	ac.pick("Stall", alive, func(who spec.Who) { ac.propose(spec.Stall{Who: who, For: 30 * time.Second}) })
}

func (ac *actor) freeze() {
	ac.pick("Freeze", alive, func(who spec.Who) { ac.propose(spec.Freeze{Who: who, For: time.Minute}) })
}
