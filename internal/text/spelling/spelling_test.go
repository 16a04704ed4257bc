package spelling

import (
	"math"
	"testing"
	"time"
)

func TestDuration(t *testing.T) {
	for text, want := range map[string]time.Duration{
		"0": 0, "250ms": 250 * time.Millisecond, "1.001s": 1001 * time.Millisecond, "10 s": 10 * time.Second, "1min": time.Minute,
		"1h 30m": 90 * time.Minute, "7d": 7 * Day, "1_000MS": time.Second, ".5 hours": 30 * time.Minute, "999999y": math.MaxInt64,
	} {
		if got, err := Duration(text); got != want || err != nil {
			t.Errorf("%s is %v, %v", text, got, err)
		}
	}
	for _, text := range []string{"", "10", "-1s", "s", "1:30", "1h30", "1,5s", "1.2.3s", "1e3s", "5 parsecs"} {
		if got, err := Duration(text); err == nil {
			t.Errorf("%s is %v", text, got)
		}
	}
}

func FuzzDurationRoundTrips(f *testing.F) {
	for _, d := range []time.Duration{0, 1, time.Millisecond, 90 * time.Second, time.Minute, 3*Day + time.Hour + 1500*time.Millisecond, math.MaxInt64} {
		f.Add(int64(d))
	}
	f.Fuzz(func(t *testing.T, n int64) {
		d := time.Duration(n & math.MaxInt64)
		if got, err := Duration(FormatDuration(d)); got != d || err != nil {
			t.Errorf("%s is %v, %v", FormatDuration(d), got, err)
		}
		if got, ok := ISODuration(FormatISODuration(d)); got != d || !ok {
			t.Errorf("%s is %v", FormatISODuration(d), got)
		}
	})
}

func TestISODuration(t *testing.T) {
	if got, ok := ISODuration("p1dT2H3M4.5S"); !ok || got != 26*time.Hour+184500*time.Millisecond {
		t.Errorf("got %v", got)
	}
	for _, text := range []string{"P", "PT", "P1DT", "P1M", "1h", "-PT1H"} {
		if _, ok := ISODuration(text); ok {
			t.Errorf("%s passes", text)
		}
	}
}

func TestInteger(t *testing.T) {
	for text, want := range map[string]int64{"010": 10, "10_000": 10000, "1e3": 1000, "5.0": 5, "+7": 7, "9223372036854775807": math.MaxInt64} {
		if got, err := Integer(text); got != want || err != nil {
			t.Errorf("%s is %v, %v", text, got, err)
		}
	}
	for _, text := range []string{"", "1.5", "10,000", "0x10", "1e30", "1e999", "NaN", "Inf"} {
		if got, err := Integer(text); err == nil {
			t.Errorf("%s is %v", text, got)
		}
	}
}

func TestClosest(t *testing.T) {
	choices := []string{"a", "stop", "start", "max.poll.records", "latency_p50_ms"}
	for word, want := range map[string]string{
		"sotp": "stop", "MAX_POLL_RECORDS": "max.poll.records", "max.pol.record": "max.poll.records", "latency-p50": "latency_p50_ms", "b": "", "payments": "",
	} {
		if got, _ := Closest(word, choices); got != want {
			t.Errorf("%s is closest to %q", word, got)
		}
	}
}
