// Package consumer is the Java KafkaConsumer.
package consumer

import (
	"math/rand/v2"
	"time"

	"github.com/kafkasim/kafkasim/assignors"
	"github.com/kafkasim/kafkasim/internal/config"
	"github.com/kafkasim/kafkasim/internal/network"
	"github.com/kafkasim/kafkasim/internal/protocol"
	"github.com/kafkasim/kafkasim/internal/sim"
	"github.com/kafkasim/kafkasim/internal/trace"
	"github.com/kafkasim/kafkasim/internal/view"
)

type Env struct {
	Process   *sim.Process
	Network   *network.Network
	Trace     *trace.Trace
	Client    *protocol.Client
	Rand      *rand.Rand
	Group     string
	Assignors map[string]assignors.Assignor
	Poison    func(protocol.RecordID, protocol.Key) bool
}
type Failure struct {
	Exception protocol.Exception
	Reason    trace.Text
	Cause     sim.EventID
	Setting   trace.Setting
	Advice    trace.Text
	Record    *protocol.RecordID
	Offsets   []protocol.Offset
}
type Record struct {
	protocol.RecordID
	Key       protocol.Key
	Timestamp sim.Time
}
type Listener interface {
	Assigned(parts []protocol.TopicPartition, cause sim.EventID, done func())
	Revoked(parts []protocol.TopicPartition, cause sim.EventID, done func())
	Lost(parts []protocol.TopicPartition, cause sim.EventID, done func())
}
type Subscription struct {
	Topics        []string
	Pattern       string
	ServerPattern string
	Assign        []protocol.TopicPartition
}
type Consumer struct{}

func New(env Env, cfg config.Consumer) (*Consumer, *Failure)                         { return &Consumer{}, nil }
func (c *Consumer) Subscribe(s Subscription, l Listener, cause sim.EventID) *Failure { return nil }
func (c *Consumer) Poll(timeout time.Duration, done func([]Record, *Failure))        {}
func (c *Consumer) PollLoop(timeout time.Duration, done func([]Record, *Failure))    {}
func (c *Consumer) EndLoop()                                                         {}
func (c *Consumer) CommitSync(offsets []protocol.Offset, done func(*Failure))        {}
func (c *Consumer) CommitAsync(offsets []protocol.Offset, done func(*Failure))       {}
func (c *Consumer) Pause(parts ...protocol.TopicPartition)                           {}
func (c *Consumer) Resume(parts ...protocol.TopicPartition)                          {}
func (c *Consumer) Seek(p protocol.TopicPartition, offset int64, cause sim.EventID) bool {
	return false
}
func (c *Consumer) SeekTo(p protocol.TopicPartition, to config.ResetStrategy, cause sim.EventID) bool {
	return false
}
func (c *Consumer) Assignment() []protocol.TopicPartition                 { return nil }
func (c *Consumer) Position(p protocol.TopicPartition) int64              { return 0 }
func (c *Consumer) StartedFrom(p protocol.TopicPartition) protocol.Offset { return protocol.Offset{} }
func (c *Consumer) Cause(p protocol.TopicPartition) sim.EventID           { return 0 }
func (c *Consumer) GroupMetadata() protocol.Membership                    { return protocol.Membership{} }
func (c *Consumer) Close(cause sim.EventID, done func())                  {}
func (c *Consumer) View() view.Client                                     { return view.Client{} }
