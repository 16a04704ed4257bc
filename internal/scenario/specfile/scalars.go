package specfile

import (
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/kafkasim/kafkasim/assignors"
	"github.com/kafkasim/kafkasim/internal/kafka/config"
	"github.com/kafkasim/kafkasim/internal/kafka/protocol"
	"github.com/kafkasim/kafkasim/internal/scenario/spec"
	"github.com/kafkasim/kafkasim/internal/text/safetext"
	"github.com/kafkasim/kafkasim/internal/text/spelling"
	"github.com/kafkasim/kafkasim/internal/text/wording"
)

// scalar is one value. Format returns YAML.
func scalar[T comparable](p *T, parse func(string) (T, error), format func(T) string, schema func() *jsonschema.Schema) form {
	return form{
		read: func(d *decoder, n node) {
			text, ok := d.text(n)
			if !ok {
				return
			}
			if value, err := parse(text); err != nil {
				d.invalid(n, "%v", err)
			} else {
				*p = value
			}
		},
		write:  func() string { return format(*p) },
		empty:  func() bool { var zero T; return *p == zero },
		schema: schema,
	}
}

func (d *decoder) text(n node) (string, bool) {
	// YAML reads {name} without quotes as a map.
	if n.keyCount() == 1 && n.get("name").kind == nullNode {
		return config.NamePlaceholder, true
	}
	if n.kind != scalarNode {
		d.invalid(n, "expected one value, but found %s", n.kind)
	}
	return n.text, n.kind == scalarNode
}

var (
	plainText  = regexp.MustCompile(`^\pL([\pL\pN_./()+;= -]*[\pL\pN_./)])?$`)
	plainValue = regexp.MustCompile(`^(0|-?[1-9]\d*)(\.\d+)?(([dhms]|ms)[\d.dhms]*)?$|^(true|false)$`)
	yamlWord   = regexp.MustCompile(`^(?i:null|true|false|yes|no|on|off|y|n)$`)
)

// quote writes text so that any YAML reader takes it as that text.
func quote(text string) string {
	switch {
	case plainText.MatchString(text) && !yamlWord.MatchString(text):
		return text
	case strings.IndexFunc(text, func(r rune) bool { return !strconv.IsPrint(r) }) < 0:
		return "'" + strings.ReplaceAll(text, "'", "''") + "'"
	}
	return strconv.Quote(text)
}

// quoteValue leaves numbers, times and switches bare.
func quoteValue(text string) string {
	if plainValue.MatchString(text) {
		return text
	}
	return quote(text)
}

// prose is free text.
func prose(p *string) form {
	return scalar(p, func(text string) (string, error) { return strings.TrimSpace(text), nil }, quote, textSchema)
}

// sentence is prose that cannot be blank.
func sentence(p *string) form {
	return prose(p).then(func(d *decoder, n node) {
		if *p == "" {
			d.invalid(n, "the text is blank")
		}
	})
}

const maxNameLength = 249

func parseName(text string) (string, error) {
	if text = strings.TrimSpace(text); text == "" || len(text) > maxNameLength || safetext.Clean(text) != text || text == "<<" {
		return "", fmt.Errorf("%s is not a name; use 1 to %d bytes, with no control characters", spelling.Quote(text), maxNameLength)
	}
	return text, nil
}

// label is a name that is being declared, or that refers to nothing in the file.
func label(p *string) form { return scalar(p, parseName, quote, textSchema) }

func topicLabel(p *string) form {
	return scalar(p, func(text string) (string, error) {
		if text == "__consumer_offsets" {
			return "", errors.New("__consumer_offsets is Kafka's own topic; kafkasim offsets shows it")
		}
		return text, config.CheckName(text)
	}, quote, textSchema)
}

// nameKind says what a name refers to.
type nameKind string

const (
	whoName      nameKind = "consumer or group"
	consumerName nameKind = "consumer"
	groupName    nameKind = "group"
	topicName    nameKind = "topic"
	serviceName  nameKind = "service"
	variantName  nameKind = "variant"
	producerName nameKind = "produce step with the name or topic"
	brokerName   nameKind = "broker"
	// groupID is also any group.id that a consumer sets.
	groupID       nameKind = "group with the id"
	partitionName nameKind = "partition"
)

// refer is the name of something that is declared elsewhere.
func refer(kind nameKind, p *string) form {
	f := label(p)
	f.names, f.visit = kind, func(v *visitor) { v.name(kind, *p) }
	return f
}

// subscribed is a topic that Kafka may create on first use.
func subscribed(p *string) form {
	f := topicLabel(p)
	f.names = topicName
	return f
}

func who(p *spec.Who) form {
	f := orOne(p, label).then(func(d *decoder, n node) {
		if len(*p) == 0 {
			d.invalid(n, "the list is empty; name a consumer or a group")
		}
	})
	f.names, f.visit = whoName, func(v *visitor) { v.who(p) }
	return f
}

func partition(p *protocol.TopicPartition) form {
	f := scalar(p, func(text string) (protocol.TopicPartition, error) {
		tp, err := assignors.ParseTopicPartition(text)
		if err != nil {
			err = fmt.Errorf("%s is not a partition; write the topic, a dash and a number, as in orders-3", spelling.Quote(text))
		}
		return tp, err
	}, func(tp protocol.TopicPartition) string { return quote(tp.String()) }, textSchema)
	f.names, f.visit = partitionName, func(v *visitor) { v.partition(*p) }
	return f
}

type whole interface{ ~int | ~int32 | ~int64 }

func parseInteger(text string, least, most int64) (int64, error) {
	n, err := spelling.Integer(text)
	switch {
	case errors.Is(err, spelling.ErrTooLarge), err == nil && n > most:
		err = fmt.Errorf("%s is past the limit of %s", spelling.Show(text), wording.Number(most))
	case err == nil && n < least:
		err = fmt.Errorf("%s is too low; the least is %d", spelling.Show(text), least)
	}
	return n, err
}

func integer[T whole](p *T, least, most int64) form {
	return scalar(p, func(text string) (T, error) {
		n, err := parseInteger(text, least, most)
		return T(n), err
	}, func(n T) string { return strconv.FormatInt(int64(n), 10) }, func() *jsonschema.Schema { return integerSchema(least, most) })
}

// orWord lets a word stand for one value of a number.
func orWord[T whole](number form, p *T, word string, value T) form {
	f := number
	f.read = func(d *decoder, n node) {
		if spelling.Same(n.text, word) {
			*p = value
		} else if len(number.words) == 0 && n.kind == scalarNode && !spelling.IsNumber(n.text) {
			d.invalid(n, "%s is neither a number nor %s", spelling.Quote(n.text), word)
		} else {
			number.read(d, n)
		}
	}
	f.write = func() string {
		if *p == value {
			return word
		}
		return number.write()
	}
	f.schema = func() *jsonschema.Schema { return anyOf(number.schema(), enumSchema([]string{word})) }
	f.words = append([]string{word}, number.words...)
	return f
}

// positive is a number above zero. The suffix, such as /s, may follow it.
func positive(p *float64, least float64, most int64, suffix string) form {
	return scalar(p, func(text string) (float64, error) {
		n, err := spelling.Number(strings.TrimSuffix(text, suffix))
		if err == nil && n > float64(most) {
			err = fmt.Errorf("%s is past the limit of %s%s", spelling.Show(text), wording.Number(most), suffix)
		} else if err == nil && n < least {
			err = fmt.Errorf("%s is too low; the least is %s", spelling.Show(text), spelling.FormatNumber(least))
		}
		return n, err
	}, spelling.FormatNumber, numberSchema)
}

func share(p *float64) form { return scalar(p, spelling.Share, spelling.FormatNumber, numberSchema) }

func toggle(p *bool) form {
	f := scalar(p, spelling.Bool, strconv.FormatBool, boolSchema)
	f.words = []string{"true", "false"}
	return f
}

// parseDuration reads a time such as 250ms, 10.5 s or 1h30m, up to the longest run.
func parseDuration(text string) (time.Duration, error) {
	d, err := spelling.Duration(text)
	if err == nil && d > spec.MaxDuration {
		return 0, fmt.Errorf("%s is past the limit of %d days", spelling.Show(text), spec.MaxDuration/spelling.Day)
	}
	return d, err
}

func duration(p *time.Duration) form {
	return scalar(p, parseDuration, spelling.FormatDuration, durationSchema)
}

// period is a time that cannot be zero.
func period(p *time.Duration) form {
	return duration(p).then(func(d *decoder, n node) {
		if *p < time.Millisecond {
			d.invalid(n, "%s is too short; the least is 1ms", spelling.Show(n.text))
		}
	})
}

func oneOf[T ~string](p *T, choices ...T) form {
	words := make([]string, len(choices))
	for i, c := range choices {
		words[i] = string(c)
	}
	f := scalar(p, func(text string) (T, error) { return spelling.Choice(text, choices) },
		func(c T) string { return quote(string(c)) }, func() *jsonschema.Schema { return enumSchema(words) })
	f.words = words
	return f
}
