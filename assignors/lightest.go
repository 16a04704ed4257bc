package assignors

// lightest finds a topic's subscriber with the least load, the first of them on
// a tie. It resumes where it left off, which is right as long as no load falls
// to the lowest level.
type lightest struct {
	subscribers []int32
	load        []int32
	level       int32 // the least load
	next        int   // subscribers before this one are above the level
}

func newLightest(t *topic, load []int32) lightest {
	return lightest{subscribers: t.subscribers, load: load, next: len(t.subscribers)}
}

func (f *lightest) find() int32 {
	for ; f.next < len(f.subscribers); f.next++ {
		if m := f.subscribers[f.next]; f.load[m] == f.level {
			return m
		}
	}
	f.next, f.level = 0, f.load[f.subscribers[0]]
	for i, m := range f.subscribers {
		if f.load[m] < f.level {
			f.next, f.level = i, f.load[m]
		}
	}
	return f.subscribers[f.next]
}
