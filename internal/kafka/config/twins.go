package config

import (
	"cmp"
	"maps"
	"slices"
)

// twin ties a setting to the Java property that does the same. A setting that
// declares none is the twin of any setting with its name.
type twin struct {
	java string
	// values holds the values that differ in pairs: the client's own, then Java's.
	values []string
}

// TwinOf declares the Java property that does what this setting does. Where
// values are spelt differently they follow in pairs, the client's own first.
func (f Field) TwinOf(java string, values ...string) Field {
	f.twin = twin{java, values}
	return f
}

func (s Setting) javaName() string { return cmp.Or(s.twin.java, s.Name) }

func (t twin) toJava(value string) string {
	for pair := range slices.Chunk(t.values, 2) {
		if pair[0] == value {
			return pair[1]
		}
	}
	return value
}

func (t twin) fromJava(value string) string {
	for pair := range slices.Chunk(t.values, 2) {
		if pair[1] == value {
			return pair[0]
		}
	}
	return value
}

// NameOf returns the client's own name for any client's setting, or nothing if it has no twin.
func (c *Client) NameOf(name string) string {
	s, _ := c.twinOf(name)
	return s.Name
}

func (c *Client) twinOf(name string) (Setting, bool) {
	if s, found := find(c.Table.Settings, name); found {
		return s, true
	}
	for _, other := range Clients {
		if s, found := find(other.Table.Settings, name); found {
			name = s.javaName()
			break
		}
	}
	for _, s := range c.Table.Settings {
		if s.javaName() == name {
			return s, true
		}
	}
	return Setting{}, false
}

// Takes reports whether the client has a setting with this name, for which this is a value.
func (c *Client) Takes(name, value string) bool {
	s, found := c.Table.Lookup(name)
	return found && s.takes(value)
}

// takes is for a value that some table has normalized, so an assignor that it names exists.
func (s Setting) takes(value string) bool {
	if value == "" && s.Name == GroupID {
		return true
	}
	normal, _, err := s.Normalize(value, SplitList(value))
	return err == nil && normal == value
}

// Adopt puts any client's setting in this client's terms. It reports false if
// there is no twin, or if the twin has no such value.
func (c *Client) Adopt(name, value string) (ownName, ownValue string, ok bool) {
	if c.Takes(name, value) {
		return name, value, true
	}
	own, found := c.twinOf(name)
	if !found {
		return "", "", false
	}
	for _, other := range Clients {
		if s, has := other.Table.Lookup(name); has && s.takes(value) {
			value = own.twin.fromJava(s.twin.toJava(value))
			return own.Name, value, own.takes(value)
		}
	}
	return "", "", false
}

// Translate puts settings in this client's terms, and lists those that it has to leave out.
func (c *Client) Translate(p Properties) (own Properties, leftOut []string) {
	for _, name := range slices.Sorted(maps.Keys(p)) {
		ownName, value, ok := c.Adopt(name, p[name])
		if !ok {
			leftOut = append(leftOut, name)
			continue
		}
		if own == nil {
			own = Properties{}
		}
		own[ownName] = value
	}
	return own, leftOut
}

// Spell writes any client's setting as this one has it, NAME=VALUE. It is empty if there is no twin.
func (c *Client) Spell(name, value string) string {
	ownName, ownValue, ok := c.Adopt(name, value)
	if !ok {
		return ""
	}
	return ownName + "=" + ownValue
}
