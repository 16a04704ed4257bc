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
	"github.com/kafkasim/kafkasim/internal/scenario/document"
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
	if n.KeyCount() == 1 && n.Get("name").Kind == document.Null {
		return config.NamePlaceholder, true
	}
	if n.Kind != document.Scalar {
		d.invalid(n, "expected one value, but found %s", n.Kind)
	}
	return n.Text, n.Kind == document.Scalar
}

var plainValue = regexp.MustCompile(`^(0|-?[1-9]\d*)(\.\d+)?(([dhms]|ms)[\d.dhms]*)?$|^(true|false)$`)

// quoteValue leaves numbers, times and switches bare.
func quoteValue(text string) string {
	if plainValue.MatchString(text) {
		return text
	}
	return spelling.YAML(text)
}

// prose is free text.
func prose(p *string) form {
	return scalar(p, func(text string) (string, error) { return strings.TrimSpace(text), nil }, spelling.YAML, textSchema)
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
	text = strings.TrimSpace(text)
	if text == "" || len(text) > maxNameLength || safetext.Clean(text) != text || text == "<<" {
		return "", fmt.Errorf("%s is not a name; use 1 to %d bytes, with no control characters", spelling.Quote(text), maxNameLength)
	}
	return text, nil
}

// label is a name that is being declared, or that refers to nothing in the file.
func label(p *string) form { return scalar(p, parseName, spelling.YAML, textSchema) }

func topicLabel(p *string) form {
	return scalar(p, func(text string) (string, error) {
		if text == "__consumer_offsets" {
			return "", errors.New("__consumer_offsets is Kafka's own topic; kafkasim offsets shows it")
		}
		return text, config.CheckName(text)
	}, spelling.YAML, textSchema)
}

// refer is the name of something that is declared elsewhere, and completes as one.
func refer(kind spec.NameKind, p *string) form {
	f := label(p)
	f.names = kind
	return f
}

// subscribed is a topic that Kafka may create on first use.
func subscribed(p *string) form {
	f := topicLabel(p)
	f.names = spec.TopicName
	return f
}

func who(p *spec.Who) form {
	f := orOne(p, label).then(func(d *decoder, n node) {
		if len(*p) == 0 {
			d.invalid(n, "the list is empty; name a consumer or a group")
		}
	})
	f.names = spec.WhoName
	return f
}

func partition(p *protocol.TopicPartition) form {
	f := scalar(p, func(text string) (protocol.TopicPartition, error) {
		tp, err := assignors.ParseTopicPartition(text)
		if err != nil {
			err = fmt.Errorf("%s is not a partition; write the topic, a dash and a number, as in orders-3", spelling.Quote(text))
		}
		return tp, err
	}, func(tp protocol.TopicPartition) string { return spelling.YAML(tp.String()) }, textSchema)
	f.names = spec.PartitionName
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
		if spelling.Same(n.Text, word) {
			*p = value
		} else if len(number.words) == 0 && n.Kind == document.Scalar && !spelling.IsNumber(n.Text) {
			d.invalid(n, "%s is neither a number nor %s", spelling.Quote(n.Text), word)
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
			d.invalid(n, "%s is too short; the least is 1ms", spelling.Show(n.Text))
		}
	})
}

func oneOf[T ~string](p *T, choices ...T) form {
	words := make([]string, len(choices))
	for i, c := range choices {
		words[i] = string(c)
	}
	f := scalar(p, func(text string) (T, error) { return spelling.Choice(text, choices) },
		func(c T) string { return spelling.YAML(string(c)) }, func() *jsonschema.Schema { return enumSchema(words) })
	f.words = words
	return f
}
