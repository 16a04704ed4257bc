package kafka

import (
	"regexp"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/kafkasim/kafkasim/internal/kafka/protocol"
	"github.com/kafkasim/kafkasim/internal/sim/trace"
)

// A Log hands each line that the brokers write to the play that it concerns.
type Log struct {
	mutex sync.Mutex
	// lines is by the prefix of a play's names.
	lines map[string][]string
}

// Follow starts keeping the lines that have a prefix in them.
func (l *Log) Follow(prefix string) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	if l.lines == nil {
		l.lines = map[string][]string{}
	}
	l.lines[prefix] = nil
}

// Take ends Follow, and returns the lines.
func (l *Log) Take(prefix string) []string {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	lines := l.lines[prefix]
	delete(l.lines, prefix)
	return lines
}

func (l *Log) add(line string) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	for prefix := range l.lines {
		if strings.Contains(line, prefix) {
			l.lines[prefix] = append(l.lines[prefix], line)
		}
	}
}

// stateLines holds what GroupMetadataManager logs as a classic group enters each state.
var stateLines = map[protocol.GroupState]*regexp.Regexp{
	"PreparingRebalance":  stateLine(`Preparing to rebalance group (.+?) in state \w+ with old generation (\d+)`),
	"CompletingRebalance": stateLine(`Stabilized group (.+?) generation (\d+)`),
	"Stable":              stateLine(`Assignment received from leader .+? for group (.+?) for generation (\d+)`),
	"Empty":               stateLine(`Group (.+?) with generation (\d+) is now empty`),
}

func stateLine(message string) *regexp.Regexp {
	return regexp.MustCompile(`^\[(.{23})\] .*?` + message)
}

// GroupStates finds the changes of state among a play's lines.
func GroupStates(lines []string, prefix string, start time.Time) (events []trace.Event, err error) {
	for _, line := range lines {
		for state, pattern := range stateLines {
			found := pattern.FindStringSubmatch(line)
			if found == nil {
				continue
			}
			at, err := time.Parse("2006-01-02 15:04:05,000", found[1])
			if err != nil {
				return nil, err
			}
			generation, err := strconv.ParseInt(found[3], 10, 32)
			if err != nil {
				return nil, err
			}
			events = append(events, trace.Event{
				At: at.Sub(start), Kind: trace.GroupState, Group: strings.TrimPrefix(found[2], prefix), State: state, Generation: int32(generation),
			})
		}
	}
	return events, nil
}
