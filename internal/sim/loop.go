package sim

// A Loop runs a function that may ask to be run again from within itself. The
// next run begins when the present one has returned, so a chain of
// continuations that takes no time loops instead of deepening the stack.
type Loop struct {
	body           func()
	running, again bool
}

// NewLoop returns a loop that is not running.
func NewLoop(body func()) *Loop { return &Loop{body: body} }

// Run runs the body now or, if that is running, as soon as it returns.
func (l *Loop) Run() {
	l.again = true
	if l.running {
		return
	}
	l.running = true
	for l.again {
		l.again = false
		l.body()
	}
	l.running = false
}
