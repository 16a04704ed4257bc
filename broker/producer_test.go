package broker

import (
	"encoding/json"
	"os"
	"testing"
	"time"

	"github.com/kafkasim/kafkasim/internal/kafka/protocol"
	"github.com/kafkasim/kafkasim/internal/sim"
)

func TestKeysLandWhereKafkaPutsThem(t *testing.T) {
	data, err := os.ReadFile("testdata/hashing.json")
	if err != nil {
		t.Fatal(err)
	}
	var kafka struct {
		Keys []struct {
			Key        string
			Murmur2    int32
			Partitions map[int]int32
		}
	}
	if err := json.Unmarshal(data, &kafka); err != nil || len(kafka.Keys) == 0 {
		t.Fatalf("%d keys: %v", len(kafka.Keys), err)
	}
	for _, k := range kafka.Keys {
		want(t, "murmur2 of "+k.Key, int32(murmur2(k.Key)), k.Murmur2)
		for partitions, partition := range k.Partitions {
			r := newRig(partitions, nil)
			m := Message{Key: r.store.env.Keys.Intern(k.Key), Partition: ByPartitioner}
			r.producer.Send(m)
			r.producer.Send(m)
			want(t, "records in the partition of "+k.Key, r.topic.Logs[partition].End(), 2)
		}
	}
}

func TestABurstFillsBatchesAndATrickleDoesNot(t *testing.T) {
	r := newRig(2, nil)
	r.burst(0, 150, nil)
	for range 150 {
		r.burst(1, 1, nil)
	}
	// 149 records of 109 bytes and a header of 61 fit into 16,384 bytes.
	want(t, "bytes of the burst", r.topic.Logs[0].bytes, 150*109+2*61)
	want(t, "batch of offset 148", r.topic.Logs[0].batchOf(148).bytes, 149*109+61)
	want(t, "batch of offset 149", r.topic.Logs[0].batchOf(149).bytes, 109+61)
	want(t, "bytes of the trickle", r.topic.Logs[1].bytes, 150*(109+61))
}

func TestKeylessRecordsStickToAPartition(t *testing.T) {
	for name, c := range map[string]struct {
		atOnce int
		stay   int64
	}{
		"a trickle stays for batch.size": {1, 97},
		"a burst finishes its batch":     {298 * 97, 298},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(8, nil)
			for range 298 * 97 / c.atOnce {
				r.burst(ByPartitioner, c.atOnce, nil)
			}
			for _, l := range r.topic.Logs {
				if l.End() == 0 || l.End()%c.stay != 0 {
					t.Errorf("%s has %d records, want some multiple of %d", l.Partition(), l.End(), c.stay)
				}
			}
		})
	}
}

func TestRecordsKeepTheirTimeCauseAndOrigin(t *testing.T) {
	r := newRig(2, nil)
	r.burst(0, 700, nil)
	r.RunUntil(time.Second)
	input := protocol.RecordID{TopicPartition: r.topic.Logs[1].Partition(), Offset: 9}
	r.topic.NewProducer(nil, 42).Send(Message{Key: 7, Origin: &input})
	r.store.Flush()

	l := r.topic.Logs[0]
	want(t, "record 699", l.Record(699), protocol.Record{Key: protocol.NoKey})
	want(t, "record 700", l.Record(700), protocol.Record{Key: 7, Timestamp: time.Second})
	want(t, "causes", [2]sim.EventID{l.Cause(699), l.Cause(700)}, [2]sim.EventID{1, 42})
	got, _ := l.Origin(700)
	want(t, "origin of 700", got, input)
	_, ok := l.Origin(699)
	want(t, "699 has an origin", ok, false)
	want(t, "offset for 1 ms", l.OffsetFor(time.Millisecond, false), 700)
	want(t, "offset for 2 s", l.OffsetFor(2*time.Second, false), protocol.NoOffset)
}

func BenchmarkProduceAndFetch(b *testing.B) {
	r := newRig(10, nil)
	f := r.reader(make([]int64, 10)...)
	b.ReportAllocs()
	for i := 0; b.Loop(); i++ {
		f.send()
		r.burst(int32(i%10), 1, nil)
		f.follow()
	}
}
