package validate

import (
	"reflect"
	"slices"
	"strings"

	"github.com/kafkasim/kafkasim/internal/kafka/config"
	"github.com/kafkasim/kafkasim/internal/kafka/protocol"
	"github.com/kafkasim/kafkasim/internal/scenario/spec"
	"github.com/kafkasim/kafkasim/internal/text/spelling"
)

// claim takes a name for a group or a consumer, since a step can name either.
func (v *validator) claim(name string) bool {
	if name != "" && v.names[spec.WhoName][name] {
		v.failOn(name, "the name %s is taken; each group and consumer needs its own", spelling.Quote(name))
		return false
	}
	v.add(spec.WhoName, name)
	return name != ""
}

func (v *validator) declareGroup(g *spec.Group) {
	v.lookAt(g.Pos)
	if v.Full() || !v.claim(g.Name) {
		return
	}
	v.groups[g.Name] = &group{settings: &g.Settings}
	v.add(spec.GroupName, g.Name)
	v.add(spec.GroupID, g.Name)
	if len(v.groups)-v.consoles > spec.MaxGroups {
		v.PastLimit(v.where(g.Name), spec.MaxGroups, "groups")
	}
	if len(g.BrokerConfig) > 0 && len(config.BrokerConflicts(v.s.Broker, nil)) == 0 {
		for _, c := range config.BrokerConflicts(v.s.Broker, g.BrokerConfig) {
			v.failAt(c.Names, "%s", c.Text)
		}
	}
	if len(g.BrokerConfig) > 0 {
		v.configured = append(v.configured, g)
	}
	for _, o := range g.Offsets {
		v.checkPartition(o.TopicPartition)
	}
	checked := false
	for i := range g.Consumers {
		c := &g.Consumers[i]
		v.lookAt(c.Pos, g.Pos)
		settings := &c.Settings
		if reflect.DeepEqual(c.Settings, g.Settings) {
			settings = &g.Settings
		}
		if settings != &g.Settings || !checked {
			v.checkSettings(settings)
		}
		checked = checked || settings == &g.Settings
		v.declareConsumer(c.Name, g.Name, settings)
	}
}

func (v *validator) declareConsumer(name, group string, s *spec.Settings) {
	if !v.claim(name) {
		return
	}
	if !s.Subscription.IsSet() && !v.incomplete {
		v.at = v.at[len(v.at)-1:]
		v.failOn(group, "group %s has a consumer with nothing to read; give it topics, pattern or assign", group)
	}
	v.addConsumer(name, group, s)
	v.checkIdentity(name, group, s)
}

func (v *validator) addConsumer(name, group string, s *spec.Settings) {
	c := &consumer{name, group, s}
	v.consumers[name] = c
	v.groups[group].members = append(v.groups[group].members, c)
	v.add(spec.ConsumerName, name)
	if len(v.consumers) > spec.MaxConsumers && !v.Full() {
		v.PastLimit(v.where(name), spec.MaxConsumers, "consumers")
	}
}

// change follows a step that changes settings, and checks what comes of it.
func (v *validator) change(who spec.Who, c spec.Change) {
	identity := touches(c, config.GroupID, "group.instance.id", "group.protocol")
	var before, after *spec.Settings
	for _, name := range who {
		for _, m := range v.named(name) {
			if m.settings != before {
				before, after = m.settings, new(m.settings.With(c))
				v.checkSettings(after)
			}
			m.settings = after
			if identity {
				v.checkIdentity(m.name, m.group, after)
			}
		}
	}
}

func touches(c spec.Change, properties ...string) bool {
	return slices.ContainsFunc(properties, func(name string) bool {
		_, set := c.Config[name]
		return set || slices.Contains(c.RemoveConfig, name)
	})
}

// named returns the consumers with settings that a name stands for.
func (v *validator) named(name string) []*consumer {
	if g := v.groups[name]; g != nil && g.settings != nil {
		return g.members
	}
	if c := v.consumers[name]; c != nil && c.settings != nil {
		return []*consumer{c}
	}
	return nil
}

// checkIdentity looks at which group a consumer joins, how, and as whom.
func (v *validator) checkIdentity(name, group string, s *spec.Settings) {
	if id, ok := s.Config[config.GroupID]; ok {
		group = strings.ReplaceAll(id, config.NamePlaceholder, name)
		v.add(spec.GroupID, group)
	}
	if s.Config["group.protocol"] == string(protocol.ConsumerProtocol) {
		v.modern[group] = true
	}
	if id, ok := s.Config["group.instance.id"]; ok {
		if err := config.CheckName(strings.ReplaceAll(id, config.NamePlaceholder, name)); err != nil {
			v.failOn("group.instance.id", "group.instance.id: %v", err)
		}
	}
}

// checkGroupConfig waits for the last step, since any may bring a KIP-848 consumer.
func (v *validator) checkGroupConfig() {
	for _, g := range v.configured {
		v.lookAt(g.Pos)
		if !v.modern[g.Name] {
			v.noticeOnSetting("group-config", "group-config has no effect on %s without a consumer that has group.protocol=consumer; "+
				"for the classic protocol, set session.timeout.ms and heartbeat.interval.ms under config", g.Name)
		}
	}
}
