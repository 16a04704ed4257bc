package sim

import (
	"cmp"
	"slices"
	"testing"
	"time"
)

// The queue's parts and lazy cancelling must behave as one sorted list does.
func TestTimersFireAsASortedListWould(t *testing.T) {
	type due struct {
		at         Time
		set, timer int
	}
	var (
		clock  Clock
		fired  []due
		timers []*Timer
	)
	const steps, firstRanked = 50000, 30
	for i := range 40 {
		timers = append(timers, clock.NewTimer(func() { fired = append(fired, due{at: clock.Now(), timer: i}) }))
		if i >= firstRanked {
			timers[i].SetRank(clock.NewRank(Hops))
		}
	}
	pending, random := map[int]due{}, NewRand(1, "test")
	delays := []time.Duration{0, 250 * time.Microsecond, time.Millisecond, 3 * time.Millisecond, 50 * time.Millisecond, 500 * time.Millisecond, 3 * time.Second, wheelReach - 1, slots * slotLength, 8500 * time.Millisecond, time.Minute}
	for step := range steps {
		i, delay := random.IntN(len(timers)), delays[random.IntN(len(delays))]
		switch random.IntN(6) {
		case 0:
			timers[i].Stop()
			delete(pending, i)
		case 1:
			end, next := clock.Now()+delay, Never
			var want []due
			for _, d := range pending {
				if next = min(next, d.at); d.at < end {
					want = append(want, d)
					delete(pending, d.timer)
				}
			}
			slices.SortFunc(want, func(a, b due) int { return cmp.Or(cmp.Compare(a.at, b.at), a.set-b.set) })
			if step%2 == 0 && clock.Next() != next {
				t.Fatalf("step %d: next is %v, want %v", step, clock.Next(), next)
			}
			fired = nil
			clock.RunUntil(end)
			if !slices.EqualFunc(fired, want, func(a, b due) bool { return a.at == b.at && a.timer == b.timer }) {
				t.Fatalf("step %d: fired %v, want %v", step, fired, want)
			}
		default:
			timers[i].SetAfter(delay)
			pending[i] = due{clock.Now() + delay, step, i}
			if i >= firstRanked {
				pending[i] = due{clock.Now() + delay, steps + i, i}
			}
		}
	}
}

func TestAFrozenProcessCatchesUpInOrderAndADeadOneNever(t *testing.T) {
	var clock Clock
	var log []string
	note := func(name string) func() {
		return func() { log = append(log, name+" "+clock.Now().String()) }
	}
	p := clock.NewProcess()
	p.OnThaw(func(Time) { note("thaw")() })
	p.After(3*time.Second, note("second"))
	p.After(2*time.Second, note("first"))
	cancelled := p.After(time.Second, note("cancelled"))
	p.After(7*time.Second, note("after"))
	p.After(9*time.Second, note("dead"))
	p.Freeze(5 * time.Second)
	clock.After(4*time.Second, cancelled.Stop)
	clock.After(8*time.Second, p.Kill)
	clock.RunUntil(time.Minute)
	if want := []string{"thaw 5s", "first 5s", "second 5s", "after 7s"}; !slices.Equal(log, want) {
		t.Errorf("got %q, want %q", log, want)
	}
}

func TestSpan(t *testing.T) {
	for d, want := range map[time.Duration]string{
		0: "0 s", 250 * time.Microsecond: "0.25 ms", 250 * time.Millisecond: "250 ms", 10500 * time.Millisecond: "10.5 s",
		5 * time.Minute: "5 min", 90 * time.Minute: "1 h 30 min", 7 * 24 * time.Hour: "7 d",
	} {
		if got := Span(d).String(); got != want {
			t.Errorf("%v: got %q, want %q", d, got, want)
		}
	}
}
