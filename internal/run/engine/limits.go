package engine

import (
	"errors"
	"fmt"
	"math"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"sync/atomic"

	"github.com/kafkasim/kafkasim/internal/text/wording"
)

// A limitError says which limit stopped a run, and what to do about it.
type limitError string

func (e limitError) Error() string { return string(e) }

// AtLimit reports whether an error is that of a run which stopped at a limit.
// What it had played until then is sound.
func AtLimit(err error) bool {
	_, ok := errors.AsType[limitError](err)
	return ok
}

const playLess = "Lower a rate, a count or the duration, and check that no group's output leads back to its input"

// recordLimit catches what a file cannot show, such as a group that reads its own output.
type recordLimit struct {
	most int64
	// recountAt is the number of ids by which the limit could have been passed.
	// Each record takes an event id, so the logs are rarely counted.
	recountAt int64
}

func (l *recordLimit) check(m *model) error {
	if m.trace.Issued() <= l.recountAt {
		return nil
	}
	left := l.most
	for _, tp := range m.cluster.Partitions() {
		left -= m.cluster.Log(tp).End()
	}
	l.recountAt = m.trace.Issued() + left
	if left < 0 {
		return limitError(fmt.Sprintf("more than %s records have been produced, which is the limit. %s", wording.Number(l.most), playLess))
	}
	return nil
}

// defaultMemory is the limit on memory, unless GOMEMLIMIT sets another. It
// leaves room under 1 GB for the program itself, and for writing the summary.
const defaultMemory = 800 << 20

// ErrMemory stops a run that has reached the limit on memory. Measuring the
// heap bounds whatever can grow, in any part of the model. The price is that
// where such a run stops differs a little from one play to the next.
var ErrMemory error = limitError(fmt.Sprintf("it reached the limit on memory, %s MB. %s. GOMEMLIMIT=4GiB in the environment would raise the limit",
	wording.Number(MemoryLimit()>>20), playLess))

var (
	// processWide is set once all runs share one limit.
	processWide atomic.Bool
	playing     atomic.Int64
)

// LimitProcessMemory makes the limit on memory one for the whole process. A
// program that only plays runs calls it first. In any other, each run that is
// playing may add that much to what the program held when the run was made.
func LimitProcessMemory() {
	processWide.Store(true)
	debug.SetMemoryLimit(MemoryLimit())
}

// MemoryIsTight reports whether a second copy of the runs in memory might not fit.
func MemoryIsTight() bool { return heapInUse() > MemoryLimit()/3 }

// MemoryLimit returns the limit on memory, in bytes.
func MemoryLimit() int64 {
	if set := debug.SetMemoryLimit(-1); set != math.MaxInt64 {
		return set
	}
	return defaultMemory
}

// heapInUse includes the garbage that has not been collected yet.
func heapInUse() int64 {
	sample := []metrics.Sample{{Name: "/memory/classes/heap/objects:bytes"}}
	metrics.Read(sample)
	return int64(sample[0].Value.Uint64())
}

// memoryBudget is one run's view of the limit on memory.
type memoryBudget struct{ limit, before int64 }

func newMemoryBudget() memoryBudget { return memoryBudget{MemoryLimit(), heapInUse()} }

// check leaves a quarter of the limit to the garbage collector, which would
// otherwise run all the time. It collects garbage before it gives up.
func (b memoryBudget) check() error {
	before, limit := b.before, b.limit*max(playing.Load(), 1)
	if processWide.Load() {
		before, limit = 0, b.limit
	}
	if heapInUse()-before < limit/8*7 {
		return nil
	}
	runtime.GC()
	if heapInUse()-before < limit/4*3 {
		return nil
	}
	return ErrMemory
}
