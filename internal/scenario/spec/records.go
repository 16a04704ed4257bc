package spec

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/kafkasim/kafkasim/assignors"
	"github.com/kafkasim/kafkasim/internal/kafka/protocol"
	"github.com/kafkasim/kafkasim/internal/text/spelling"
)

// RecordsKey is the process key that holds RecordRules.
const RecordsKey = "records"

// RecordRule picks records by one of record, key or every, and marks them.
type RecordRule struct {
	Record *protocol.RecordID
	Key    string
	// every: offsets N-1, 2N-1 and so on of each partition.
	Every int64

	// time: replaces the usual time, if set.
	Time time.Duration
	// fails: how many attempts fail, counted across the group; negative for always.
	Fails int
	// poison: it cannot be deserialized, so poll() throws.
	Poison bool
}

// RecordRules is nil where the key is not given, and empty where it is [].
type RecordRules []RecordRule

// String writes the rules as a file or --set takes them.
func (rules RecordRules) String() string {
	texts := make([]string, len(rules))
	for i, r := range rules {
		var keys []string
		add := func(given bool, text string) {
			if given {
				keys = append(keys, text)
			}
		}
		if r.Record != nil {
			keys = append(keys, "record: "+spelling.YAML(r.Record.String()))
		}
		add(r.Key != "", "key: "+spelling.YAML(r.Key))
		add(r.Every > 0, "every: "+strconv.FormatInt(r.Every, 10))
		add(r.Time > 0, "time: "+spelling.FormatDuration(r.Time))
		add(r.Fails > 0, "fails: "+strconv.Itoa(r.Fails))
		add(r.Fails < 0, "fails: always")
		add(r.Poison, "poison: true")
		texts[i] = "{" + strings.Join(keys, ", ") + "}"
	}
	return "[" + strings.Join(texts, ", ") + "]"
}

// ParseRecordID reads a record's name, such as orders-2@117.
func ParseRecordID(text string) (protocol.RecordID, error) {
	partition, digits, _ := strings.Cut(text, "@")
	tp, err := assignors.ParseTopicPartition(partition)
	offset, notNumber := spelling.Integer(digits)
	if err != nil || notNumber != nil || offset < 0 {
		return protocol.RecordID{}, fmt.Errorf("%s is not a record; write TOPIC-PARTITION@OFFSET, as in orders-2@117", spelling.Quote(text))
	}
	return protocol.RecordID{TopicPartition: tp, Offset: offset}, nil
}
