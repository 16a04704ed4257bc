package engine

import (
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/kafkasim/kafkasim/internal/kafka/protocol"
	"github.com/kafkasim/kafkasim/internal/run/view"
	"github.com/kafkasim/kafkasim/internal/sim/trace"
)

var orders3 = protocol.TopicPartition{Topic: "orders", Partition: 3}

func TestATakeoverGoesBackToTheCrash(t *testing.T) {
	s := crashOfB(t)
	kept, bare := play(t, s), New(s, Options{})
	bare.AdvanceTo(s.Duration)
	assigned := only(kept, trace.Assigned)
	id := assigned[len(assigned)-1].ID

	x, err := kept.Why().Event(t.Context(), id)
	if err != nil {
		t.Fatal(err)
	}
	blames := slices.ContainsFunc(x.Lines, func(l view.Reason) bool { return l.Setting == "session.timeout.ms=45000" && l.Advice != "" })
	if !strings.HasPrefix(x.Lines[0].Text, "b crashes") || x.Lines[len(x.Lines)-1].Event != id || !blames {
		t.Errorf("the explanation is %+v", x)
	}
	if replayed, err := bare.Why().Event(t.Context(), id); err != nil || !reflect.DeepEqual(replayed, x) {
		t.Errorf("a replay gives %+v, %v", replayed, err)
	}
}

func TestAnEventOfOneRecordIsFoundByReplay(t *testing.T) {
	s := crashOfB(t)
	all := New(s, Options{Keep: true, Records: true})
	all.AdvanceTo(10 * time.Second)
	want := only(all, trace.Processed)[0]
	x, err := play(t, s).Why().Event(t.Context(), want.ID)
	if err != nil || x.Lines[len(x.Lines)-1].Text != want.Text.String() {
		t.Errorf("the explanation is %+v, %v", x, err)
	}
}

func TestAnEndlessChainIsCutShort(t *testing.T) {
	r := play(t, livelock(t, "4h"))
	errors := only(r, trace.Error)
	x, err := r.Why().Event(t.Context(), errors[len(errors)-1].ID)
	if err != nil {
		t.Fatal(err)
	}
	if len(x.Lines) > longestChain+1 || x.Lines[0].At != 0 {
		t.Errorf("%d lines, the first %+v", len(x.Lines), x.Lines[0])
	}
}

func TestWhyNobodyReads(t *testing.T) {
	r := New(crashOfB(t), Options{Keep: true})
	r.AdvanceTo(30 * time.Second)
	partition, _ := r.Why().Partition(t.Context(), "billing", orders3)
	consumer, _ := r.Why().Consumer(t.Context(), "b")
	for _, x := range []view.Explanation{partition, consumer} {
		if !strings.Contains(x.Answer, "b stays a member of billing until 61 s") || len(x.Lines) != 1 || !strings.HasPrefix(x.Lines[0].Text, "b crashes") {
			t.Errorf("the explanation is %+v", x)
		}
	}
}

func TestWhyOfWhatDoesNotExist(t *testing.T) {
	r := play(t, crashOfB(t))
	_, event := r.Why().Event(t.Context(), 1_000_000)
	_, consumer := r.Why().Consumer(t.Context(), "z")
	_, record := r.Why().Record(t.Context(), "billing", protocol.RecordID{TopicPartition: orders3, Offset: 350})
	for want, err := range map[string]error{"no event 1000000": event, `no consumer "z"`: consumer, "orders-3 has had 350 records": record} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("the error is %v, want %q", err, want)
		}
	}
}
