package spelling

import (
	"fmt"
	"math"
	"math/big"
	"regexp"
	"strconv"
	"strings"
	"time"
	"unicode"
)

// Day is 24 hours.
const Day = 24 * time.Hour

func unitNamed(name string) time.Duration {
	switch name {
	case "ns":
		return time.Nanosecond
	case "us", "µs", "μs":
		return time.Microsecond
	case "ms", "msec", "millis", "millisecond", "milliseconds":
		return time.Millisecond
	case "s", "sec", "secs", "second", "seconds":
		return time.Second
	case "m", "min", "mins", "minute", "minutes":
		return time.Minute
	case "h", "hr", "hrs", "hour", "hours":
		return time.Hour
	case "d", "day", "days":
		return Day
	case "w", "week", "weeks":
		return 7 * Day
	case "y", "year", "years":
		return 365 * Day
	}
	return 0
}

// Duration reads a time such as 250ms, 10.5 s, 1min, 1h30m or 7d. Only zero may
// go without a unit. A time too long to hold comes back as the longest there is.
func Duration(text string) (time.Duration, error) {
	rest := strings.ToLower(strings.TrimSpace(text))
	if strings.HasPrefix(rest, "-") {
		return 0, fmt.Errorf("%s is negative; a time is 0s or more", Quote(text))
	}
	if n, err := strconv.ParseFloat(strings.ReplaceAll(rest, "_", ""), 64); err == nil && !unicode.IsLetter(rune(rest[len(rest)-1])) {
		if n == 0 {
			return 0, nil
		}
		return 0, fmt.Errorf("%[1]s has no unit; write %[1]ss for seconds or %[1]sms for milliseconds", Show(rest))
	}
	var total time.Duration
	for first := true; first || rest != ""; first = false {
		var digits, name string
		digits, rest = cutWhile(rest, func(r rune) bool { return '0' <= r && r <= '9' || r == '.' || r == '_' })
		name, rest = cutWhile(rest, unicode.IsLetter)
		part, ok := multiply(strings.ReplaceAll(digits, "_", ""), unitNamed(name))
		if !ok {
			return 0, fmt.Errorf("%s is not a time; write one like 250ms, 10.5s, 5m, 1h30m or 7d", Quote(text))
		}
		total = min(total, math.MaxInt64-part) + part
	}
	return total, nil
}

func cutWhile(text string, keep func(rune) bool) (head, rest string) {
	rest = strings.TrimLeftFunc(text, keep)
	return text[:len(text)-len(rest)], strings.TrimSpace(rest)
}

// multiply works in exact decimals, so that 1.001s is 1001 ms on every CPU.
func multiply(digits string, unit time.Duration) (time.Duration, bool) {
	if unit == 0 || len(digits) > 40 {
		return 0, false
	}
	n, ok := new(big.Rat).SetString(digits)
	if !ok {
		return 0, false
	}
	product := new(big.Int).Mul(n.Num(), big.NewInt(int64(unit)))
	product.Quo(product, n.Denom())
	if !product.IsInt64() {
		return math.MaxInt64, true
	}
	return time.Duration(product.Int64()), true
}

// FormatDuration writes a time exactly, as a file would: 250ms, 90s, 1h30m, 7d.
func FormatDuration(d time.Duration) string {
	switch {
	case d == 0:
		return "0s"
	case d < time.Second:
		return decimal(d, time.Millisecond) + "ms"
	case d < 2*time.Minute && d != time.Minute:
		return decimal(d, time.Second) + "s"
	}
	var text string
	for i, unit := range []time.Duration{Day, time.Hour, time.Minute} {
		if d >= unit {
			text += strconv.FormatInt(int64(d/unit), 10) + "dhm"[i:i+1]
			d %= unit
		}
	}
	if d > 0 {
		text += decimal(d, time.Second) + "s"
	}
	return text
}

// decimal divides by a unit that is a power of ten.
func decimal(d, unit time.Duration) string {
	fraction := strings.TrimRight(strconv.FormatInt(int64(unit+d%unit), 10)[1:], "0")
	return strings.TrimSuffix(strconv.FormatInt(int64(d/unit), 10)+"."+fraction, ".")
}

var isoDuration = regexp.MustCompile(`^P(\d+D)?(?:T(\d+H)?(\d+M)?(\d+(?:\.\d{1,9})?S)?)?$`)

// ISODuration reads the ISO-8601 form that java.time.Duration takes, such as PT1H.
func ISODuration(text string) (time.Duration, bool) {
	text = strings.ToUpper(text)
	parts := isoDuration.FindStringSubmatch(text)
	if parts == nil || strings.HasSuffix(text, "T") {
		return 0, false
	}
	d, err := Duration(strings.Join(parts[1:], ""))
	return d, err == nil
}

// FormatISODuration writes what ISODuration reads.
func FormatISODuration(d time.Duration) string {
	switch {
	case d > 0 && d%time.Hour == 0:
		return fmt.Sprintf("PT%dH", d/time.Hour)
	case d > 0 && d%time.Minute == 0:
		return fmt.Sprintf("PT%dM", d/time.Minute)
	}
	return "PT" + decimal(d, time.Second) + "S"
}
