package paint

import (
	"fmt"
	"strconv"
	"time"
)

// Clock writes an instant as a clock would, with 0, 1 or 3 decimals: 0:31.2,
// 1:05:00, 2d 03:00:00.
func Clock(t time.Duration, decimals int) string {
	s := int64(t / time.Second)
	var text string
	switch {
	case s < 3600:
		text = fmt.Sprintf("%d:%02d", s/60, s%60)
	case s < 86400:
		text = fmt.Sprintf("%d:%02d:%02d", s/3600, s/60%60, s%60)
	default:
		text = fmt.Sprintf("%dd %02d:%02d:%02d", s/86400, s/3600%24, s/60%60, s%60)
	}
	if decimals == 0 {
		return text
	}
	return text + fmt.Sprintf(".%03d", t%time.Second/time.Millisecond)[:1+decimals]
}

// Brief writes a length of time in at most five cells: 250ms, 4.5s, 44s, 4m59s.
func Brief(d time.Duration) string {
	d = max(d, 0)
	s := int64(d.Round(time.Second) / time.Second)
	switch {
	case d == 0:
		return "0s"
	case d < time.Millisecond:
		return "<1ms"
	case d < time.Second:
		return fmt.Sprintf("%dms", d/time.Millisecond)
	case d < 9950*time.Millisecond:
		return strconv.FormatFloat(d.Seconds(), 'f', 1, 64) + "s"
	case s < 100:
		return fmt.Sprintf("%ds", s)
	case s < 600:
		return fmt.Sprintf("%dm%02ds", s/60, s%60)
	case s < 6000:
		return fmt.Sprintf("%dm", s/60)
	case s < 100*3600:
		return fmt.Sprintf("%dh", (s+1800)/3600)
	}
	return fmt.Sprintf("%dd", s/86400)
}

// Number writes a count in at most six cells: 156, 99999, 123k, 12.3M.
func Number(n int64) string {
	switch size := max(n, -n); {
	case size < 100_000:
		return strconv.FormatInt(n, 10)
	case size < 1_000_000:
		return fmt.Sprintf("%dk", n/1000)
	case size < 100_000_000:
		return fmt.Sprintf("%.1fM", float64(n)/1e6)
	}
	return fmt.Sprintf("%dM", n/1_000_000)
}
