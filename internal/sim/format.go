package sim

import (
	"strconv"
	"time"
)

// Span writes a length of time for a sentence: 250 ms, 10.5 s, 5 min, 1 h 30 min.
type Span time.Duration

func (s Span) String() string {
	const day = 24 * time.Hour
	d := time.Duration(s)
	decimal := func(step, unit time.Duration, name string) string {
		return strconv.FormatFloat(float64(d.Round(step))/float64(unit), 'f', -1, 64) + " " + name
	}
	pair := func(big time.Duration, bigName string, small time.Duration, smallName string) string {
		d = d.Round(small)
		text := strconv.Itoa(int(d/big)) + " " + bigName
		if rest := d % big / small; rest > 0 {
			text += " " + strconv.Itoa(int(rest)) + " " + smallName
		}
		return text
	}
	switch {
	case d == 0:
		return "0 s"
	case d < 10*time.Millisecond:
		return decimal(10*time.Microsecond, time.Millisecond, "ms")
	case d.Round(time.Millisecond) < time.Second:
		return decimal(time.Millisecond, time.Millisecond, "ms")
	case d < 2*time.Minute:
		return decimal(10*time.Millisecond, time.Second, "s")
	case d < time.Hour:
		return pair(time.Minute, "min", time.Second, "s")
	case d < 2*day:
		return pair(time.Hour, "h", time.Minute, "min")
	}
	return pair(day, "d", time.Hour, "h")
}
