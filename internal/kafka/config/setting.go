package config

import (
	"cmp"
	"strconv"
	"strings"
	"time"

	"github.com/kafkasim/kafkasim/internal/text/spelling"
)

// Type is the kind of value that a setting takes.
type Type uint8

// The types.
const (
	// Int is a whole number. With a Unit it is a time, which may also be written 45s.
	Int Type = iota
	Bool
	// Choice is one of Choices.
	Choice
	// List is any number of Choices.
	List
	Text
	// InstanceID is text with the characters of a topic's name.
	InstanceID
	// Reset is one of Choices, or by_duration with a time.
	Reset
	// Strategies lists client-side assignors, and ServerAssignors the broker's.
	Strategies
	ServerAssignors
	// Duration, Share and Rules are for process keys: 20ms, 5% and a YAML list.
	Duration
	Share
	Rules
)

// Setting declares one Kafka property or process key.
type Setting struct {
	Name string
	Type Type
	// Default is empty where there is none, or where Help says how it is worked out.
	Default string
	// Min and Max bound an Int, or a Duration in nanoseconds.
	Min, Max int64
	Unit     time.Duration
	// Choices holds the usual values. An Int takes them as words for -1.
	Choices []string
	// AnyCase is set where Kafka itself ignores case.
	AnyCase bool
	// Lenient marks a property that files of version 1 could give any value, since
	// it was not simulated. A bad value gets a notice, and is passed over.
	Lenient bool
	Help    string
	twin    twin
}

// Table is the settings that may be given in one place.
type Table struct {
	// Noun is what one is called in a message, such as "consumer property".
	Noun     string
	Settings []Setting
	// OfClient marks the table of a Client.
	OfClient bool
	// Objects names the settings that are made of others. If retry is one, retry.retries may be written retry: {retries: 3}.
	Objects []string
	// refused holds properties that are not offered, and are kept only to be failed on.
	refused []Setting
	// unmodelled lists real properties that make no difference here, separated
	// by white space. One that ends in * stands for a whole family.
	unmodelled string
}

// Lookup returns the setting with this name.
func (t *Table) Lookup(name string) (Setting, bool) {
	if s, found := find(t.Settings, name); found {
		return s, true
	}
	return find(t.refused, name)
}

func find(settings []Setting, name string) (Setting, bool) {
	for i := range settings {
		if settings[i].Name == name {
			return settings[i], true
		}
	}
	return Setting{}, false
}

// Names lists the settings' names.
func (t *Table) Names() []string {
	names := make([]string, len(t.Settings))
	for i, s := range t.Settings {
		names[i] = s.Name
	}
	return names
}

// UnmodelledNames lists the real properties that the simulation has no use
// for. One that ends in * stands for all that start that way.
func (t *Table) UnmodelledNames() []string { return strings.Fields(t.unmodelled) }

// Unmodelled reports whether Kafka has this property but the simulation does not.
func (t *Table) Unmodelled(name string) bool {
	for known := range strings.FieldsSeq(t.unmodelled) {
		if family, ok := strings.CutSuffix(known, "*"); name == known || ok && strings.HasPrefix(name, family) {
			return true
		}
	}
	return false
}

// Values is some validated settings laid over their table's defaults.
type Values struct {
	Table *Table
	Given map[string]string
}

// Has reports whether the setting was given.
func (v Values) Has(name string) bool {
	_, ok := v.Given[name]
	return ok
}

// Text returns the setting's value as written.
func (v Values) Text(name string) string {
	if value, ok := v.Given[name]; ok {
		return value
	}
	return v.setting(name).Default
}

func (v Values) setting(name string) Setting {
	s, ok := v.Table.Lookup(name)
	if !ok {
		panic("config: no " + v.Table.Noun + " is named " + name)
	}
	return s
}

// Int64 returns a number. The word for "no limit", where there is one, is -1.
func (v Values) Int64(name string) int64 { return whole(v.Text(name)) }

// Duration returns a time, which is -1 for any negative count of a Unit.
func (v Values) Duration(name string) time.Duration { return v.setting(name).duration(v.Text(name)) }

func whole(text string) int64 {
	n, err := strconv.ParseInt(text, 10, 64)
	if err != nil && text != "" {
		return -1
	}
	return n
}

// forEver outlasts any run, and can be added to a time without overflow.
const forEver = 25 * 365 * spelling.Day

func (s Setting) duration(text string) time.Duration {
	if s.Unit == 0 {
		d, _ := spelling.Duration(cmp.Or(text, "0"))
		return d
	}
	n := whole(text)
	if n < 0 {
		return -1
	}
	return time.Duration(min(n, int64(forEver/s.Unit))) * s.Unit
}
