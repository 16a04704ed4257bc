package config

import (
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/kafkasim/kafkasim/internal/text/safetext"
	"github.com/kafkasim/kafkasim/internal/text/spelling"
	"github.com/kafkasim/kafkasim/internal/text/wording"
)

// NamePlaceholder stands for the consumer's name in a value.
const NamePlaceholder = "{name}"

// Normalize checks a value and returns the spelling that Properties holds.
// Rejected is set if Kafka itself would not take the text as it was spelt.
// Custom holds the names of a user's own assignors.
func (s Setting) Normalize(text string, custom []string) (value string, rejected bool, err error) {
	text = strings.TrimSpace(text)
	switch s.Type {
	case Int:
		return s.normalizeInt(text)
	case Strategies:
		return normalizeAssignors(text, clientAssignors, custom)
	case ServerAssignors:
		if len(SplitList(text)) == 0 {
			return "", false, errors.New("the list is empty; name uniform, range or both")
		}
		return normalizeAssignors(text, serverAssignors, custom)
	case List:
		return s.normalizeList(text)
	case Reset:
		return s.normalizeReset(text)
	case Bool:
		var on bool
		on, err = spelling.Bool(text)
		value = strconv.FormatBool(on)
	case Choice:
		value, err = spelling.Choice(text, s.Choices)
	case Duration:
		value, err = s.normalizeDuration(text)
	case Share:
		var share float64
		share, err = spelling.Share(text)
		value = spelling.FormatNumber(share)
	case InstanceID:
		value, err = text, CheckName(strings.ReplaceAll(text, NamePlaceholder, "a"))
	case Text, Rules:
		value = text
		if text == "" {
			err = errors.New("the value is blank; give one, or leave the setting out")
		} else if s.Type == Text && (len(text) > maxNameLength || safetext.Clean(text) != text) {
			err = fmt.Errorf("%s is not one line of at most %d bytes", spelling.Quote(text), maxNameLength)
		}
	}
	return value, value != text && (!s.AnyCase || !strings.EqualFold(value, text)), err
}

func (s Setting) normalizeList(text string) (value string, rejected bool, err error) {
	items := SplitList(text)
	for i, item := range items {
		items[i], err = spelling.Choice(item, s.Choices)
		if err != nil {
			return "", false, err
		}
		rejected = rejected || items[i] != item
	}
	return strings.Join(items, ","), rejected, nil
}

func (s Setting) normalizeInt(text string) (string, bool, error) {
	for _, word := range s.Choices {
		if spelling.Same(text, word) {
			return word, false, nil
		}
	}
	n, err := spelling.Integer(text)
	if err != nil && s.Unit != 0 {
		if d, notTime := spelling.Duration(text); notTime == nil && d%s.Unit == 0 {
			n, err = int64(d/s.Unit), nil
		} else if !errors.Is(err, spelling.ErrTooLarge) {
			err = fmt.Errorf("%s is not a whole number of %s", spelling.Quote(text), s.unitName())
		}
	}
	if err != nil {
		return "", false, fmt.Errorf("%w; it takes %s", err, s.Range())
	}
	if n < s.Min || n > s.Max {
		return "", false, fmt.Errorf("%s is out of range; the limits are %d and %d", spelling.Show(text), s.Min, s.Max)
	}
	_, notJava := strconv.ParseInt(text, 10, 64)
	return strconv.FormatInt(n, 10), notJava != nil, nil
}

func (s Setting) normalizeDuration(text string) (string, error) {
	d, err := spelling.Duration(text)
	if err == nil && (int64(d) < s.Min || int64(d) > s.Max) {
		err = fmt.Errorf("%s is out of range; the limits are %s and %s", spelling.Show(text),
			spelling.FormatDuration(time.Duration(s.Min)), spelling.FormatDuration(time.Duration(s.Max)))
	}
	return spelling.FormatDuration(d), err
}

func (s Setting) normalizeReset(text string) (string, bool, error) {
	word, span, _ := strings.Cut(text, ":")
	if !spelling.Same(word, string(ByDuration)) {
		value, err := spelling.Choice(text, s.Choices)
		return value, value != text, err
	}
	span = strings.TrimSpace(span)
	if _, ok := spelling.ISODuration(span); !ok {
		d, err := spelling.Duration(span)
		if err != nil {
			return "", false, fmt.Errorf("%s needs an ISO-8601 time, as in by_duration:PT1H", spelling.Quote(text))
		}
		span = spelling.FormatISODuration(d)
	}
	value := string(ByDuration) + ":" + span
	return value, value != text, nil
}

// unitName names a time's unit, in the plural.
func (s Setting) unitName() string {
	return map[time.Duration]string{time.Millisecond: "milliseconds", time.Second: "seconds", time.Minute: "minutes", time.Hour: "hours"}[s.Unit]
}

// Range says in words which values the setting takes.
func (s Setting) Range() string {
	switch s.Type {
	case Int:
		text := fmt.Sprintf("%d to %d", s.Min, s.Max)
		if s.Min == math.MinInt64 {
			text = "a whole number"
		} else if s.Max >= maxInt {
			text = fmt.Sprintf("%d or more", s.Min)
		}
		return strings.Join(append([]string{text}, s.Choices...), ", or ")
	case Bool:
		return "true or false"
	case Choice:
		return wording.List(s.Choices, "or")
	case Reset:
		return strings.Join(s.Choices, ", ") + " or by_duration:PT1H"
	case List, Strategies, ServerAssignors:
		return "a list of " + wording.List(s.Choices, "and")
	case InstanceID:
		return "letters, digits and . _ -"
	case Duration:
		if s.Min > 0 {
			return "a time, " + spelling.FormatDuration(time.Duration(s.Min)) + " or more"
		}
		return "a time"
	case Share:
		return "0% to 100%"
	case Rules:
		return "a list of rules"
	}
	return "text"
}

// IsList reports whether the setting's value is a list, with commas between its items.
func (s Setting) IsList() bool {
	return s.Type == List || s.Type == Strategies || s.Type == ServerAssignors
}

// SplitList takes a,b as Kafka writes a list, and [a, b] as its logs and YAML do.
func SplitList(text string) []string {
	if strings.HasPrefix(text, "[") && strings.HasSuffix(text, "]") {
		text = text[1 : len(text)-1]
	}
	var items []string
	for item := range strings.SplitSeq(text, ",") {
		item = strings.Trim(item, " \t\n'\"")
		if item != "" {
			items = append(items, item)
		}
	}
	return items
}

const maxNameLength = 249

var legalName = regexp.MustCompile(`^[A-Za-z0-9._-]+$`)

// CheckName applies Kafka's rule for topic names and instance ids (Topic.validate).
func CheckName(name string) error {
	if !legalName.MatchString(name) || len(name) > maxNameLength || slices.Contains([]string{".", ".."}, name) {
		return fmt.Errorf("%s is not a name that Kafka allows; use 1 to %d of A-Z, a-z, 0-9, '.', '_' and '-'", spelling.Quote(name), maxNameLength)
	}
	return nil
}
