package sim

import "time"

// NextTick returns the first multiple of a period that is not before t. A
// periodic check can sleep through the ticks at which it would find nothing.
func NextTick(t Time, period time.Duration) Time {
	if period <= 0 || t%period == 0 {
		return t
	}
	return Add(t, period-t%period)
}
