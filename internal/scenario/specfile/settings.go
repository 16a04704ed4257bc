package specfile

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/kafkasim/kafkasim/internal/kafka/config"
	"github.com/kafkasim/kafkasim/internal/kafka/protocol"
	"github.com/kafkasim/kafkasim/internal/scenario/spec"
	"github.com/kafkasim/kafkasim/internal/text/spelling"
)

// homes says where each table's settings go in a file, and how an override names them.
var homes = []struct {
	table         *config.Table
	place, prefix string
}{
	{config.ConsumerTable, "a group's or a consumer's config", ""},
	{spec.ProcessTable, "process", "process."},
	{config.BrokerTable, "broker", "broker."},
	{config.TopicTable, "a topic's config", "topic."},
	{config.GroupTable, "a group's group-config", "group-config."},
}

// homeOf says where a setting that is out of place belongs.
func homeOf(key string) string {
	for _, h := range homes {
		if _, ok := h.table.Lookup(key); ok {
			return fmt.Sprintf("that is a %s, which goes under %s", h.table.Noun, h.place)
		}
	}
	return ""
}

// unknownSetting words the error for a name that is not in a table.
func unknownSetting(table *config.Table, name string) string {
	known := slices.DeleteFunc(table.UnmodelledNames(), func(n string) bool { return strings.HasSuffix(n, "*") })
	hint := spelling.Hint(name, append(table.Names(), known...), "kafkasim config lists them")
	if home := homeOf(name); home != "" {
		hint = "; " + home
	} else if strings.ContainsAny(name, ":=") {
		hint = "; write KEY: VALUE, with a space after the colon"
	}
	return fmt.Sprintf("there is no %s %s%s", table.Noun, spelling.Quote(name), hint)
}

// settings is a map of one table's settings. A null goes to remove, if that is not nil.
func settings[M ~map[string]string](table *config.Table, set *M, remove *[]string) form {
	discards := remove == nil
	if discards {
		remove = new([]string)
	}
	return form{
		read: func(d *decoder, n node) {
			if n.kind != mapNode {
				d.invalid(n, "expected a map of KEY: VALUE, but found %s", n.kind)
			}
			for key, value := range n.pairs() {
				s, ok := table.Lookup(key.text)
				switch {
				case d.full():
					return
				case !ok && table.Unmodelled(key.text):
					d.unmodelled = append(d.unmodelled, key)
				case !ok:
					d.fail(key, "%s", unknownSetting(table, key.text))
				case value.kind == nullNode && s.Name != config.GroupID:
					*remove = append(*remove, s.Name)
				default:
					if text, ok := d.settingValue(table, s, value); ok {
						if *set == nil {
							*set = M{}
						}
						(*set)[s.Name] = text
					}
				}
			}
			if slices.Sort(*remove); discards {
				*remove = nil
			}
		},
		write: func() string {
			var entries []string
			for _, name := range slices.Sorted(maps.Keys(*set)) {
				s, _ := table.Lookup(name)
				entries = append(entries, entry(name, writeSetting(s, (*set)[name])))
			}
			for _, name := range *remove {
				entries = append(entries, entry(name, "null"))
			}
			return inline("{", "}", entries)
		},
		empty:  func() bool { return len(*set)+len(*remove) == 0 },
		schema: func() *jsonschema.Schema { return &jsonschema.Schema{Ref: "#/$defs/" + definitionOf(table)} },
		fields: func() []field {
			var fields []field
			for _, s := range table.Settings {
				f := field{key: s.Name, form: form{words: s.Choices}}
				if s.Type == config.Bool {
					f.form = toggle(new(bool))
				}
				fields = append(fields, f)
			}
			return fields
		},
	}
}

func (d *decoder) settingValue(table *config.Table, s config.Setting, n node) (string, bool) {
	d.key = s.Name
	before := d.failures
	if n.kind == nullNode {
		return "", true
	}
	if s.Type == config.Rules {
		var rules []spec.RecordRule
		f := recordRules(&rules)
		f.read(d, n)
		return f.write(), d.failures == before
	}
	var text string
	if s.IsList() {
		var texts []string
		for item := range n.items() {
			if text, ok := d.text(item); ok {
				texts = append(texts, text)
			}
		}
		text = strings.Join(texts, ",")
	} else {
		text, _ = d.text(n)
	}
	if d.failures > before {
		return "", false
	}
	value, rejected, err := s.Normalize(text, d.Assignors)
	if err != nil {
		d.invalid(n, "%v", err)
	} else if rejected && table != spec.ProcessTable {
		d.notice(d.position(n), fmt.Sprintf("Kafka itself would reject %s; it needs %s=%s", spelling.Quote(text), s.Name, s.ForKafka(value)))
	}
	return value, err == nil
}

func writeSetting(s config.Setting, value string) string {
	switch {
	case s.Type == config.Rules:
		return value
	case s.IsList():
		items := config.Values{Given: map[string]string{s.Name: value}}.List(s.Name)
		return orOne(&items, label).write()
	case value == "":
		return "null"
	}
	return quoteValue(value)
}

func changeFields(c *spec.Change) []field {
	return []field{
		optional("config", "Kafka's consumer properties; null removes one", settings(config.ConsumerTable, &c.Config, &c.RemoveConfig)),
		optional("process", "what the application does with its records; null removes a key", settings(spec.ProcessTable, &c.Process, &c.RemoveProcess)),
	}
}

func recordRules(p *[]spec.RecordRule) form { return list(inline, p, ruleForm) }

func ruleForm(r *spec.RecordRule) form {
	return record(inline,
		optional("record", "one record, such as orders-2@117", pointer(&r.Record, recordID)),
		optional("key", "every record with this key", label(&r.Key)),
		optional("every", "every Nth record of each partition", integer(&r.Every, 1, math.MaxInt64)),
		optional("time", "how long the record takes, instead of the usual time", duration(&r.Time)),
		optional("fails", "how many attempts fail, counted across the group, or always", orWord(integer(&r.Fails, 1, math.MaxInt32), &r.Fails, "always", -1)),
		optional("poison", "the record cannot be deserialized, so poll() throws", toggle(&r.Poison)),
	).then(func(d *decoder, n node) {
		if d.atMostOne(n, "record", "key", "every") == 0 {
			d.fail(n, "a rule needs record, key or every, to choose its records")
		}
		if r.Time == 0 && r.Fails == 0 && !r.Poison {
			d.fail(n, "a rule needs a time above zero, fails or poison, to say what is wrong with its records")
		}
	})
}

func recordID(p *protocol.RecordID) form {
	return scalar(p, spec.ParseRecordID, func(id protocol.RecordID) string { return quote(id.String()) }, textSchema)
}

var subscriptionKeys = []string{"topics", "pattern", "server-pattern", "assign"}

func subscriptionFields(s *spec.Subscription) []field {
	return []field{
		optional("topics", "the topics to subscribe to", distinct(&s.Topics, subscribed).limited(spec.MaxPartitions)),
		optional("pattern", "subscribe to the topics whose whole name matches; the client does the matching", pattern(&s.Pattern)),
		optional("server-pattern", "the same, but a KIP-848 broker does the matching", pattern(&s.ServerPattern)),
		optional("assign", "take these partitions with assign(), without joining the group", distinct(&s.Assign, partition)),
	}
}

// distinct is a list in which nothing may repeat.
func distinct[T comparable](p *[]T, item func(*T) form) form {
	return listOf(p, item).then(func(d *decoder, n node) {
		if len(*p) < 2 {
			return
		}
		seen, i := map[T]bool{}, 0
		for n := range n.items() {
			if d.full() {
				return
			}
			if seen[(*p)[i]] {
				d.invalid(n, "%s is listed twice; remove one", item(&(*p)[i]).write())
			}
			seen[(*p)[i]] = true
			i++
		}
	})
}

func subscribes(s spec.Subscription) bool {
	return len(s.Topics)+len(s.Pattern)+len(s.ServerPattern)+len(s.Assign) > 0
}

const maxPatternLength = 1000

func pattern(p *string) form {
	return scalar(p, func(text string) (string, error) {
		if text == "" || len(text) > maxPatternLength {
			return "", fmt.Errorf("a pattern is 1 to %d bytes long", maxPatternLength)
		}
		_, err := regexp.Compile(text)
		if err == nil {
			_, err = protocol.CompilePattern(text)
		}
		if bad := new(syntax.Error); errors.As(err, &bad) {
			err = fmt.Errorf("%s is not a regular expression in RE2 syntax (%s); one that is: orders.*", spelling.Quote(text), bad.Code)
		}
		return text, err
	}, quote, textSchema)
}
