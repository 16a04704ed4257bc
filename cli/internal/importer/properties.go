package importer

import (
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/magiconair/properties"

	"github.com/kafkasim/kafkasim/internal/kafka/config"
	"github.com/kafkasim/kafkasim/internal/text/spelling"
	"github.com/kafkasim/kafkasim/internal/text/wording"
)

// client is one consumer's honoured properties.
type client struct {
	group, id string
	config    config.Properties
}

var lineInError = regexp.MustCompile(`Line (\d+)`)

// readProperties reads a .properties file. Beside a table, other text is no error.
func (in *input) readProperties(file, text string, besideTable bool) error {
	loader := properties.Loader{Encoding: properties.UTF8, DisableExpansion: true}
	p, err := loader.LoadBytes([]byte(lenient(text)))
	if err != nil {
		if besideTable {
			return nil
		}
		line := 1
		if m := lineInError.FindStringSubmatch(err.Error()); m != nil {
			line, _ = strconv.Atoi(m[1])
		}
		return failure(file, line, "this is not valid in a .properties file")
	}
	given := p.Map()
	if besideTable {
		maps.DeleteFunc(given, func(key, _ string) bool { return !propertyName.MatchString(key) })
	}
	// A log's block that has lost its heading still has its nulls and its brackets.
	in.addClient(file, given, given["group.instance.id"] == "null" || given["interceptor.classes"] == "[]")
	return nil
}

var (
	brokenEscape = regexp.MustCompile(`\\(\\|u[0-9a-fA-F]{4}|u)`)
	spacedBreak  = regexp.MustCompile(`\\[ \t]+\n`)
	keylessLine  = regexp.MustCompile(`(?m)^[ \t]*[=:].*$`)
)

// lenient mends what the library refuses in values that are not used anyway,
// such as C:\users. It also drops spaces that hide the \ of a continued line.
func lenient(text string) string {
	text = brokenEscape.ReplaceAllStringFunc(text, func(escape string) string {
		if escape == `\u` {
			return `\\u`
		}
		return escape
	})
	return keylessLine.ReplaceAllString(spacedBreak.ReplaceAllString(text, "\\\n"), "") + "\n\n"
}

var propertyName = regexp.MustCompile(`^[a-z]+([._-][a-z]+[0-9]{0,3})+$`)

// prefixes are what Spring Boot and Kafka Connect put before a consumer's properties.
var prefixes = []string{"spring.kafka.consumer.properties.", "spring.kafka.consumer.", "spring.kafka.properties.", "spring.kafka.", "consumer.override.", "consumer."}

// kafkaName returns Kafka's name for a key, if it has one.
func kafkaName(key string) (string, bool) {
	name := key
	for _, prefix := range prefixes {
		if rest, ok := strings.CutPrefix(key, prefix); ok {
			name = strings.NewReplacer("-", ".", "fetch-min-size", "fetch.min.bytes").Replace(rest)
			break
		}
	}
	for _, candidate := range []string{name, name + ".ms"} {
		if _, ok := config.ConsumerTable.Lookup(candidate); ok && (candidate == name || name != key) {
			return candidate, true
		}
	}
	return name, config.ConsumerTable.Unmodelled(name)
}

// addClient keeps what is honoured. A log prints every property, so there a
// default value does not mean that it was set.
func (in *input) addClient(file string, given map[string]string, fromLog bool) {
	c := client{config: config.Properties{}}
	var unmodelled, unknown, invalid []string
	recognised, others := false, 0
	for _, key := range slices.Sorted(maps.Keys(given)) {
		text := strings.TrimSpace(given[key])
		name, real := kafkaName(key)
		setting, honoured := config.ConsumerTable.Lookup(name)
		recognised = recognised || real
		switch {
		case text == "null" || text == "" && (real || propertyName.MatchString(key)):
		case honoured:
			if len(text) > 1 && (text[0] == '"' || text[0] == '\'') && text[len(text)-1] == text[0] {
				text = text[1 : len(text)-1]
			}
			value, _, err := setting.Normalize(text, in.assignors)
			// A value with = in it has swallowed the next line, and ${ is a placeholder.
			if err != nil || strings.Contains(text, "${") || strings.Contains(text, "=") {
				invalid = append(invalid, name+", whose value is not "+describe(setting))
			} else if !fromLog || value != setting.Default {
				c.config[name] = value
			}
		case !propertyName.MatchString(key):
			others++ // It could be a piece of a secret.
		case real:
			unmodelled = append(unmodelled, name)
		default:
			unknown = append(unknown, key)
		}
	}
	if !recognised {
		return
	}
	c.group, c.id = c.config[config.GroupID], c.config["client.id"]
	delete(c.config, config.GroupID)
	delete(c.config, "client.id")
	in.clients = append(in.clients, c)

	for _, text := range invalid {
		in.leaveOut("%s", text)
	}
	if len(unmodelled) > 0 {
		in.leaveOut("what makes no difference here: %s", families(unmodelled))
	}
	for _, key := range unknown {
		if near, ok := spelling.Closest(key, config.ConsumerTable.Names()); ok {
			in.leaveOut("%s, which is not a consumer property of Kafka 4.3.1 (%s is)", spelling.Show(key), near)
		} else {
			in.leaveOut("%s, which is not a consumer property of Kafka 4.3.1", spelling.Show(key))
		}
	}
	if others > 0 {
		in.leaveOut("%v of %s with no property's name", wording.Count(others, "line"), file)
	}
}

func describe(s config.Setting) string {
	switch s.Type {
	case config.Int:
		return "a whole number, " + s.Range()
	case config.Text:
		return "a plain name"
	}
	return s.Range()
}

// families lists sorted names, with a long run of one prefix as ssl.*.
func families(names []string) string {
	counts := map[string]int{}
	family := func(name string) string { first, _, _ := strings.Cut(name, "."); return first + ".*" }
	for _, name := range names {
		counts[family(name)]++
	}
	for i, name := range names {
		names[i] = spelling.Show(name)
		if counts[family(name)] > 3 {
			names[i] = family(name)
		}
	}
	return strings.Join(slices.Compact(names), ", ")
}
