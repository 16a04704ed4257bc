// Package compare runs a scenario once for each combination of some settings,
// and sets the totals side by side.
package compare

import (
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"
)

// maxRuns bounds a comparison, so that a slip in a range is refused at once.
const maxRuns = 10_000

// variantKey varies a scenario's own variants, by name.
const variantKey = "variant"

// An Axis is a setting and the values to try. Key is as for --set.
type Axis struct {
	Key    string
	Values []string
}

// ParseAxis reads KEY=V1,V2. A value may be a list, [a,b], or a range of whole
// numbers with an optional step and unit: 1..8, or 100ms..500ms..200ms.
func ParseAxis(text string) (Axis, error) {
	key, list, _ := strings.Cut(text, "=")
	axis := Axis{Key: strings.TrimSpace(key)}
	if axis.Key == "" || strings.TrimSpace(list) == "" {
		return axis, errors.New("write KEY=V1,V2, as in consumers=1,2,4")
	}
	items, err := splitOutsideBrackets(list)
	if err != nil {
		return axis, err
	}
	for _, item := range items {
		values, err := expand(strings.TrimSpace(item))
		if err != nil {
			return axis, err
		}
		axis.Values = append(axis.Values, values...)
		if len(axis.Values) > maxRuns {
			return axis, errTooMany
		}
	}
	return axis, nil
}

var errTooMany = fmt.Errorf("that is over the limit of %d runs: try fewer values", maxRuns)

func splitOutsideBrackets(list string) (items []string, err error) {
	depth, start := 0, 0
	for i := 0; i < len(list) && depth >= 0; i++ {
		switch list[i] {
		case '[', '{':
			depth++
		case ']', '}':
			depth--
		case ',':
			if depth == 0 {
				items = append(items, list[start:i])
				start = i + 1
			}
		}
	}
	if depth != 0 {
		return nil, errors.New("its brackets do not match: write a list as [a,b]")
	}
	return append(items, list[start:]), nil
}

var (
	startsAsRange = regexp.MustCompile(`^-?[\d._]+[a-z]*\.\.`)
	rangePart     = regexp.MustCompile(`^(\d[\d_]*)([a-z]*)$`)
)

func expand(item string) ([]string, error) {
	if item == "" {
		return nil, errors.New("a value is empty: remove the extra comma")
	}
	if !startsAsRange.MatchString(item) {
		return []string{item}, nil
	}
	bad := fmt.Errorf("%s is not a range: write FROM..TO or FROM..TO..STEP, rising, in whole numbers of one unit, as in 1..8 or 10ms..50ms..20ms", item)
	var numbers []int64
	var unit string
	for i, part := range strings.Split(item, "..") {
		match := rangePart.FindStringSubmatch(part)
		if match == nil || i > 2 || i > 0 && match[2] != unit {
			return nil, bad
		}
		n, err := strconv.ParseInt(strings.ReplaceAll(match[1], "_", ""), 10, 62)
		if err != nil {
			return nil, bad
		}
		numbers = append(numbers, n)
		unit = match[2]
	}
	numbers = append(numbers, 1)
	from, to, step := numbers[0], numbers[1], numbers[2]
	if to < from || step < 1 {
		return nil, bad
	}
	if (to-from)/step >= maxRuns {
		return nil, errTooMany
	}
	var values []string
	for n := from; n <= to; n += step {
		values = append(values, strconv.FormatInt(n, 10)+unit)
	}
	return values, nil
}

// combinations lists every choice of one value per axis. The last axis changes
// fastest.
func combinations(axes []Axis) ([][]string, error) {
	all := [][]string{nil}
	for _, axis := range axes {
		if len(all)*len(axis.Values) > maxRuns {
			return nil, errTooMany
		}
		var longer [][]string
		for _, chosen := range all {
			for _, value := range axis.Values {
				longer = append(longer, append(chosen[:len(chosen):len(chosen)], value))
			}
		}
		all = longer
	}
	return all, nil
}
