package consumer

import (
	"time"

	"github.com/kafkasim/kafkasim/internal/kafka/protocol"
	"github.com/kafkasim/kafkasim/internal/sim"
	"github.com/kafkasim/kafkasim/internal/sim/network"
	"github.com/kafkasim/kafkasim/internal/sim/trace"
)

// coordinator is the client's knowledge of its group's coordinator, to which
// it keeps a connection apart from those that fetch.
type coordinator struct {
	conns map[protocol.BrokerID]*network.Conn
	conn  *network.Conn // nil while the coordinator is unknown

	looking bool
	// attempts counts lookups since the coordinator last answered.
	attempts int
	allowed  sim.Time
	timer    *sim.Timer
	// lost is the event that began the present search.
	lost sim.EventID
	// waiters run once it is found.
	waiters []func()
}

func (c *Consumer) initCoordinator() {
	c.coordinator.conns = map[protocol.BrokerID]*network.Conn{}
	c.coordinator.timer = c.env.Process.NewTimer(c.lookUpCoordinator)
}

// coordinatorReady reports whether the coordinator is known, and looks for it if not.
func (c *Consumer) coordinatorReady() bool {
	co := &c.coordinator
	if co.conn == nil && !co.looking {
		co.looking = true
		c.lookUpCoordinator()
	}
	return co.conn != nil
}

func (c *Consumer) withCoordinator(f func()) {
	if c.coordinatorReady() {
		f()
	} else {
		c.coordinator.waiters = append(c.coordinator.waiters, f)
	}
}

func (c *Consumer) lookUpCoordinator() {
	co := &c.coordinator
	if c.now() < co.allowed {
		co.timer.Set(co.allowed)
		return
	}
	n, next := c.leastLoaded()
	if n == nil {
		co.timer.Set(next)
		return
	}
	req := &protocol.FindCoordinator{Group: c.cfg.GroupID}
	req.Cause = co.lost
	c.send(n, req, func() { c.coordinatorFound(req) })
}

func (c *Consumer) coordinatorFound(req *protocol.FindCoordinator) {
	co := &c.coordinator
	co.allowed = sim.Add(c.now(), c.retryBackoff(co.attempts))
	co.attempts++
	if req.Err != protocol.None {
		co.timer.Set(co.allowed)
		return
	}
	if co.conns[req.Reply] == nil {
		co.conns[req.Reply] = c.dial(req.Reply)
	}
	co.conn, co.looking = co.conns[req.Reply], false
	c.member.coordinatorChanged()
	waiters := co.waiters
	co.waiters = nil
	for _, f := range waiters {
		c.withCoordinator(f)
	}
	c.replied()
}

// loseCoordinator is markCoordinatorUnknown: it also fails what is in flight.
func (c *Consumer) loseCoordinator(why string, cause sim.EventID) {
	co := &c.coordinator
	conn := co.conn
	if conn == nil {
		return
	}
	if co.lost == 0 {
		co.lost = c.emit(trace.Event{Kind: trace.CoordinatorLost, Cause: cause,
			Text: trace.Say("%s looks for its coordinator again: %s", c.name, why)})
	}
	co.conn = nil
	conn.Close(co.lost)
	c.member.coordinatorChanged()
}

// askCoordinator sends a request to the coordinator, which must be known.
func (c *Consumer) askCoordinator(req protocol.Request, timeout time.Duration, reply func()) {
	call := req.Header()
	call.OnReply = func() {
		c.noteCoordinatorReply(call)
		reply()
	}
	c.coordinator.conn.Send(req, timeout)
}

func (c *Consumer) noteCoordinatorReply(call *protocol.Call) {
	c.nudgeClose()
	switch co := &c.coordinator; {
	case call.Err == protocol.NetworkException:
		c.loseCoordinator("the connection failed or timed out", call.ReplyCause)
	case call.Err.CoordinatorLost():
		c.loseCoordinator("the broker answered "+call.Err.String(), call.ReplyCause)
	default:
		co.attempts, co.allowed, co.lost = 0, 0, 0
	}
}

// retriable is whether the Java client would try again.
func retriable(err protocol.ErrorCode) bool {
	return err.CoordinatorLost() || err == protocol.CoordinatorLoadInProgress ||
		err == protocol.UnknownTopicOrPartition || err == protocol.UnstableOffsetCommit
}
