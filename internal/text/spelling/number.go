package spelling

import (
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/kafkasim/kafkasim/internal/text/wording"
)

var withCommas = regexp.MustCompile(`^[-+]?\d+(,\d+)+$`)

// Number reads a decimal number such as 2.5, 10_000 or 1e6. One too large to
// hold comes back as the largest there is, for the caller's range to refuse.
func Number(text string) (float64, error) {
	digits := bare(text)
	n, ok := parseDecimal(digits)
	switch {
	case !ok && withCommas.MatchString(digits):
		return 0, fmt.Errorf("%s has a comma, which could mean two things; write 10000, 10_000 or 2.5", Quote(text))
	case !ok:
		return 0, fmt.Errorf("%s is not a number", Quote(text))
	case n == 0:
		return 0, nil // Not minus zero.
	}
	return max(-math.MaxFloat64, min(n, math.MaxFloat64)), nil
}

// IsNumber reports whether Number takes the text.
func IsNumber(text string) bool {
	_, ok := parseDecimal(bare(text))
	return ok
}

func bare(text string) string { return strings.ReplaceAll(strings.TrimSpace(text), "_", "") }

// parseDecimal is ParseFloat without its words and its hexadecimal. What is too large is an infinity.
func parseDecimal(digits string) (float64, bool) {
	if digits == "" || strings.ContainsFunc(digits, func(r rune) bool { return (r < '0' || r > '9') && !strings.ContainsRune(".eE+-", r) }) {
		return 0, false
	}
	n, err := strconv.ParseFloat(digits, 64)
	return n, err == nil || errors.Is(err, strconv.ErrRange)
}

// ErrTooLarge says that a whole number does not fit in 64 bits.
var ErrTooLarge = errors.New("is too large")

// Integer reads a whole number. Leading zeros do not make it octal.
func Integer(text string) (int64, error) {
	if n, err := strconv.ParseInt(bare(text), 10, 64); err == nil {
		return n, nil
	}
	f, err := Number(text)
	switch {
	case err != nil:
		return 0, err
	case f != math.Trunc(f):
		return 0, fmt.Errorf("%s is not a whole number", Quote(text))
	case math.Abs(f) >= 1<<63:
		return 0, fmt.Errorf("%s %w", Show(text), ErrTooLarge)
	}
	return int64(f), nil
}

// FormatNumber writes what Number reads.
func FormatNumber(n float64) string { return strconv.FormatFloat(n, 'f', -1, 64) }

// Share reads a part of a whole: 0.05 or 5%.
func Share(text string) (float64, error) {
	digits, percent := strings.CutSuffix(strings.TrimSpace(text), "%")
	n, err := Number(digits)
	if percent {
		n /= 100
	}
	if err != nil || n < 0 || n > 1 {
		return 0, fmt.Errorf("%s is not a share; write one from 0 to 1, or from 0%% to 100%%", Quote(text))
	}
	return n, nil
}

// Bool reads true or false, or YAML's older words for them.
func Bool(text string) (bool, error) {
	switch strings.ToLower(strings.TrimSpace(text)) {
	case "true", "yes", "on":
		return true, nil
	case "false", "no", "off":
		return false, nil
	}
	return false, fmt.Errorf("%s is not true or false", Quote(text))
}

// Choice returns the choice that text is, apart from case and separators.
func Choice[T ~string](text string, choices []T) (T, error) {
	if i := slices.Index(choices, T(text)); i >= 0 {
		return choices[i], nil
	}
	for _, choice := range choices {
		if Same(text, string(choice)) {
			return choice, nil
		}
	}
	return "", fmt.Errorf("%s is not one of its values%s", Quote(text), Hint(text, choices, "use "+wording.List(choices, "or")))
}
