package view

import (
	"math"
	"strconv"
	"time"

	"github.com/kafkasim/kafkasim/internal/sim"
	"github.com/kafkasim/kafkasim/internal/text/wording"
)

// Unit is what a measure is counted in.
type Unit uint8

// The units. A Share runs from 0 to 1.
const (
	Count Unit = iota
	Millis
	PerSecond
	Share
)

// Format writes a value for a person: 1,204, 10.5 s, 49.8/s, 35%.
func (u Unit) Format(v float64) string {
	switch u {
	case Millis:
		return sim.Span(math.Round(v * float64(time.Millisecond))).String()
	case PerSecond:
		if v >= 100 {
			return wording.Number(int64(math.Round(v))) + "/s"
		}
		return strconv.FormatFloat(math.Round(v*100)/100, 'f', -1, 64) + "/s"
	case Share:
		return strconv.Itoa(int(math.Round(v*100))) + "%"
	}
	return wording.Number(int64(v))
}

// Milliseconds is a time as JSON output and bounds have it, to the microsecond.
func Milliseconds(d time.Duration) float64 { return float64(d.Microseconds()) / 1000 }

// Thousandths rounds to three decimals.
func Thousandths(v float64) float64 { return math.Round(v*1000) / 1000 }
