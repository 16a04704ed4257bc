package consumer

import (
	"cmp"
	"strings"

	"github.com/kafkasim/kafkasim/internal/kafka/client"
	"github.com/kafkasim/kafkasim/internal/kafka/config"
	"github.com/kafkasim/kafkasim/internal/kafka/protocol"
	"github.com/kafkasim/kafkasim/internal/sim/trace"
)

// validate makes the checks of ConsumerConfig and of the constructors.
func validate(cfg config.Consumer) *client.Failure {
	unsupported := []string{"group.remote.assignor"}
	if cfg.Protocol == protocol.ConsumerProtocol {
		unsupported = []string{"partition.assignment.strategy", "heartbeat.interval.ms", "session.timeout.ms"}
	}
	for _, name := range unsupported {
		if value := cfg.Explicit[name]; value != "" {
			return &client.Failure{
				Exception: protocol.ConfigException,
				Reason:    trace.Say("%s cannot be set when group.protocol is %s", name, cfg.Protocol),
				Setting:   trace.Setting{Name: name, Value: value},
				Advice:    trace.Say("Remove %s", name),
			}
		}
	}
	switch {
	case cfg.GroupID == "" && cfg.Explicit[config.AutoCommit] == "true":
		return &client.Failure{
			Exception: protocol.InvalidConfigurationException,
			Reason:    trace.Say("enable.auto.commit is true, but there is no group.id to commit under"),
			Setting:   trace.Setting{Name: config.AutoCommit, Value: "true"},
			Advice:    trace.Say("Set group.id"),
		}
	case cfg.GroupID != "" && cfg.Protocol != protocol.ConsumerProtocol && cfg.HeartbeatInterval >= cfg.SessionTimeout:
		return &client.Failure{
			Exception: protocol.IllegalArgumentException,
			Reason:    trace.Say("heartbeat.interval.ms must be less than session.timeout.ms (%d)", cfg.SessionTimeout.Milliseconds()),
			Setting:   trace.Millis("heartbeat.interval.ms", cfg.HeartbeatInterval),
			Advice:    trace.Say("Keep heartbeat.interval.ms to a third of session.timeout.ms or less"),
		}
	}
	return nil
}

func (c *Consumer) noGroupID(call string) *client.Failure {
	return &client.Failure{
		Exception: protocol.InvalidGroupIDException,
		Reason:    trace.Say("%s needs a group.id, and the client does not make one up", call),
		Cause:     c.env.Client.Started,
		Advice:    trace.Say("Set group.id"),
	}
}

// refusal explains an error code that the client cannot recover from.
func (c *Consumer) refusal(call *protocol.Call) *client.Failure {
	f := &client.Failure{Exception: call.Err.Exception(), Cause: cmp.Or(call.ReplyCause, call.Cause)}
	instance := trace.Setting{Name: "group.instance.id", Value: c.cfg.InstanceID}
	ownInstance := trace.Say("Give every process its own group.instance.id")
	switch call.Err {
	case protocol.InvalidSessionTimeout:
		f.Reason = trace.Say("the broker does not allow this session timeout")
		f.Setting = trace.Millis("session.timeout.ms", c.cfg.SessionTimeout)
		f.Advice = trace.Say("Keep session.timeout.ms between the broker's group.min.session.timeout.ms and group.max.session.timeout.ms")
	case protocol.InconsistentGroupProtocol:
		f.Reason = trace.Say("it has no assignor or protocol in common with the group")
		f.Setting = trace.Setting{Name: "partition.assignment.strategy", Value: strings.Join(c.cfg.Strategies, ",")}
		f.Advice = trace.Say("List the old strategy as well as the new until every member has both")
	case protocol.GroupMaxSizeReached:
		f.Reason = trace.Say("the group already has as many members as the broker allows")
		f.Advice = trace.Say("Raise the broker's limit on group size, or run fewer consumers")
	case protocol.FencedInstanceID:
		f.Reason, f.Setting, f.Advice = trace.Say("Another process has taken over its group.instance.id"), instance, ownInstance
	case protocol.UnreleasedInstanceID:
		f.Reason, f.Setting = trace.Say("a member that has not left still holds its group.instance.id"), instance
		f.Advice = trace.Say("%s. After a crash, wait for the old session to end", ownInstance)
	case protocol.UnsupportedAssignor:
		f.Reason = trace.Say("the broker does not offer this assignor")
		f.Setting = trace.Setting{Name: "group.remote.assignor", Value: c.cfg.RemoteAssignor}
		f.Advice = trace.Say("Name one of the broker's group.consumer.assignors")
	case protocol.GroupIDNotFound:
		f.Reason = trace.Say("the group is a classic one, and the broker will not convert it")
		f.Advice = trace.Say("Allow upgrades in group.consumer.migration.policy, or stop the whole group first")
	case protocol.NetworkException:
		f.Reason = trace.Say("the connection to the coordinator failed or timed out")
	default:
		f.Reason = trace.Say("the coordinator answered %s", call.Err)
	}
	return f
}

// commitRefusal explains a commit that the coordinator turned down.
func (c *Consumer) commitRefusal(req *protocol.OffsetCommit) *client.Failure {
	f := c.refusal(&req.Call)
	f.Exception, f.Offsets = c.member.commitRefused(req), req.Offsets
	switch {
	case req.Err == protocol.UnknownMemberID && !c.inGroup():
		f.Reason = trace.Say("it uses assign(), and group %s has members that subscribe; slow polling has nothing to do with it", c.cfg.GroupID)
		f.Setting = trace.Setting{Name: "group.id", Value: c.cfg.GroupID}
		f.Advice = trace.Say("Give the assign() consumer a group.id of its own")
	case req.Err == protocol.UnknownMemberID:
		f.Reason = trace.Say("the coordinator no longer counts it as a member")
	case req.Err == protocol.IllegalGeneration:
		f.Reason = trace.Say("the group is no longer at generation %d", req.Generation)
	case req.Err == protocol.StaleMemberEpoch:
		f.Reason = trace.Say("its member epoch is out of date")
	case req.Err == protocol.RebalanceInProgress:
		f.Reason = trace.Say("the group is waiting for its leader's assignment")
	case req.Err == protocol.OffsetMetadataTooLarge:
		f.Reason = trace.Say("the commit's metadata is longer than the broker's offset.metadata.max.bytes")
	}
	return f
}
