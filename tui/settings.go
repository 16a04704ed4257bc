package tui

import (
	"errors"
	"slices"
	"strings"

	"github.com/kafkasim/kafkasim/internal/kafka/config"
	"github.com/kafkasim/kafkasim/internal/scenario/spec"
	"github.com/kafkasim/kafkasim/tui/internal/dialog"
)

const processPrefix = "process."

// entryFor offers a setting in a form.
func entryFor(s config.Setting) dialog.Entry {
	e := dialog.Entry{Name: s.Name, Default: s.Default, Choices: s.Choices, Help: s.Help + " It takes " + s.Range() + "."}
	if s.Type == config.Bool {
		e.Choices = []string{"true", "false"}
	}
	return e
}

// overrideEntry offers any key that --set takes.
func overrideEntry(key string) dialog.Entry {
	for prefix, table := range map[string]*config.Table{
		"": config.ConsumerTable, processPrefix: spec.ProcessTable, "broker.": config.BrokerTable, "topic.": config.TopicTable,
	} {
		if name, ok := strings.CutPrefix(key, prefix); ok {
			if s, ok := table.Lookup(name); ok {
				return entryFor(s)
			}
		}
	}
	return dialog.Entry{Help: map[string]string{
		"consumers":  "How many consumers the group has.",
		"partitions": "How many partitions the topic has.",
	}[key]}
}

// editConsumer offers every setting, with those that are set first.
func (ac *actor) editConsumer(name string) {
	settings, ok := ac.stage.run().Settings(name)
	if !ok {
		ac.ui.warn(name + " has no settings to edit.")
		return
	}
	var set, unset []dialog.Entry
	offer := func(prefix string, table *config.Table, given, effective map[string]string) {
		for _, s := range table.Settings {
			e := entryFor(s)
			e.Name, e.Value = prefix+s.Name, given[s.Name]
			e.Check = func(text string) (string, error) {
				value, _, err := s.Normalize(text, ac.parse.Assignors)
				return value, err
			}
			if e.Value != "" {
				set = append(set, e)
				continue
			}
			if value, ok := effective[s.Name]; ok {
				e.Default = value
			}
			unset = append(unset, e)
		}
	}
	offer("", config.ConsumerTable, settings.Config, config.Effective(settings.Properties(), name, ac.stage.frame().Name))
	offer(processPrefix, spec.ProcessTable, settings.ProcessText(), nil)
	ac.ui.dialog = &dialog.Form{
		Title: "Settings of " + name, Entries: slices.Concat(set, unset), SubmitName: "apply and restart",
		Submit: func(entries []dialog.Entry) error {
			if !slices.ContainsFunc(entries, func(e dialog.Entry) bool { return e.Changed }) {
				return errors.New("nothing has changed yet: Enter edits a setting")
			}
			who := spec.Who{name}
			actions := []spec.Action{spec.Configure{Who: who, Change: changeOf(entries)}}
			if c := ac.stage.frame().Consumer(name); c != nil && !startable(c) {
				actions = append(actions, spec.Stop{Who: who})
			}
			return ac.act(append(actions, spec.Start{Who: who})...)
		},
	}
}

func changeOf(entries []dialog.Entry) spec.Change {
	c := spec.Change{Config: config.Properties{}, Process: spec.ProcessKeys{}}
	for _, e := range entries {
		switch key, isProcess := strings.CutPrefix(e.Name, processPrefix); {
		case !e.Changed:
		case isProcess && e.Value == "":
			c.RemoveProcess = append(c.RemoveProcess, key)
		case isProcess:
			c.Process[key] = e.Value
		case e.Value == "":
			c.RemoveConfig = append(c.RemoveConfig, key)
		default:
			c.Config[key] = e.Value
		}
	}
	return c
}
