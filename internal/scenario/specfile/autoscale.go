package specfile

import (
	"time"

	"github.com/kafkasim/kafkasim/internal/scenario/spec"
	"github.com/kafkasim/kafkasim/internal/text/spelling"
)

func autoscaleForm(a *spec.Autoscale) form {
	return record(inline,
		optional("min", "the fewest processes; it may be 0", integer(&a.Min, 0, spec.MaxConsumers)).or("1"),
		required("max", "the most processes", integer(&a.Max, 1, spec.MaxConsumers)),
		required("lag", "the lag that each process may have", integer(&a.Lag, 1, maxOffset)),
		optional("poll", "how often the lag is read, as the HPA's sync period", pollPeriod(&a.Poll)).or("15s"),
		optional("idle-poll", "how often it is read while no process runs, as KEDA's pollingInterval", pollPeriod(&a.IdlePoll)).or("30s"),
		optional("tolerance", "the share by which the lag may miss its target without effect", share(&a.Tolerance)).or("0.1"),
		optional("scale-down-window", "how long fewer processes must have been enough before any is stopped", duration(&a.ScaleDownWindow)).or("5m"),
		optional("grace", "how long a process has to close before it is killed", period(&a.Grace)).or("30s"),
	).then(func(d *decoder, n node) {
		if a.Min > a.Max {
			d.fail(n.Get("min"), "min is %d, which is above max; lower it to %d, or raise max", a.Min, a.Max)
		}
	})
}

func pollPeriod(p *time.Duration) form {
	return duration(p).then(func(d *decoder, n node) {
		if *p < time.Second {
			d.invalid(n, "%s is too short; the least is 1s", spelling.Show(n.Text))
		}
	})
}
