package kafka

import (
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

func TestGroupStatesComeFromThePlaysOwnLines(t *testing.T) {
	var log Log
	log.Follow("r1-")
	for _, line := range []string{
		"[2026-01-02 03:04:05,317] INFO [GroupCoordinator id=1] Preparing to rebalance group r1-billing in state PreparingRebalance with old generation 0 (reason: Adding new member)",
		"[2026-01-02 03:04:05,400] INFO [GroupCoordinator id=1] Stabilized group r2-billing generation 7 with 1 members.",
		"[2026-01-02 03:04:08,317] INFO [GroupCoordinator id=1] Stabilized group r1-billing generation 1 with 1 members.",
		"[2026-01-02 03:04:08,322] INFO [GroupCoordinator id=1] Assignment received from leader a-1 for group r1-billing for generation 1. The group has 1 members.",
		"[2026-01-02 03:04:09,000] INFO [GroupCoordinator id=1] Member a-1 in group r1-billing has failed, removing it from the group.",
		"[2026-01-02 03:04:09,001] INFO [GroupCoordinator id=1] Group r1-billing with generation 2 is now empty.",
	} {
		log.add(line)
	}
	events, err := GroupStates(log.Take("r1-"), "r1-", time.Date(2026, 1, 2, 3, 4, 5, 0, time.UTC))
	var got []string
	for _, e := range events {
		got = append(got, fmt.Sprint(e.At, " ", e.Group, " ", e.State, " ", e.Generation))
	}
	want := []string{"317ms billing PreparingRebalance 0", "3.317s billing CompletingRebalance 1", "3.322s billing Stable 1", "4.001s billing Empty 2"}
	if err != nil || !slices.Equal(got, want) {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestALinkHoldsBytesBack(t *testing.T) {
	for name, c := range map[string]struct {
		fault func(*Link)
		want  time.Duration
	}{
		"healthy":            {func(*Link) {}, 0},
		"cut":                {func(l *Link) { l.Cut(time.Now().Add(3 * time.Second)) }, 3 * time.Second},
		"slow":               {func(l *Link) { l.Delay(time.Second, time.Now().Add(time.Minute)) }, time.Second},
		"slow, but not now ": {func(l *Link) { l.Delay(time.Second, time.Now()) }, 0},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				sender, receiver := connect(c.fault)
				defer sender.Close()
				start := time.Now()
				fmt.Fprint(sender, "x")
				if _, err := receiver.Read(make([]byte, 1)); err != nil || time.Since(start) != c.want {
					t.Errorf("the byte came after %v (%v)", time.Since(start), err)
				}
			})
		})
	}
}

func TestWhatIsGivenUpDuringACutNeverArrives(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		sender, receiver := connect(func(l *Link) { l.Cut(time.Now().Add(time.Minute)) })
		fmt.Fprint(sender, "x")
		sender.Close()
		if got, _ := io.ReadAll(receiver); len(got) > 0 {
			t.Errorf("%q arrived", got)
		}
	})
}

func TestWhatACrashedProcessSentIntoACutNeverArrives(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		sender, receiver := connect(func(l *Link) {
			l.Cut(time.Now().Add(time.Minute))
			time.AfterFunc(time.Second, l.Crash)
		})
		fmt.Fprint(sender, "x")
		time.AfterFunc(time.Hour, func() { sender.Close() })
		if got, _ := io.ReadAll(receiver); len(got) > 0 {
			t.Errorf("%q arrived", got)
		}
	})
}

func connect(fault func(*Link)) (sender, receiver net.Conn) {
	var link Link
	fault(&link)
	sender, in := net.Pipe()
	out, receiver := net.Pipe()
	go link.carry(in, out)
	return sender, receiver
}

func TestEveryListenerIsOnLoopback(t *testing.T) {
	c := &Cluster{dir: t.TempDir()}
	defer c.Close()
	if err := c.configure(Shape{Brokers: 3}); err != nil {
		t.Fatal(err)
	}
	var listeners int
	for _, n := range c.nodes() {
		text, err := os.ReadFile(n.file)
		if err != nil {
			t.Fatal(err)
		}
		listeners += strings.Count(string(text), "://")
		if strings.Count(string(text), "://") != strings.Count(string(text), "://127.0.0.1:") {
			t.Errorf("a listener is elsewhere:\n%s", text)
		}
	}
	if listeners != 1+3*4 {
		t.Errorf("found %d listeners", listeners)
	}
}

func TestInstallNamesWhatIsWrong(t *testing.T) {
	t.Setenv("JAVA_HOME", t.TempDir())
	if _, err := Install(t.Context(), "../4", io.Discard); err == nil || !strings.Contains(err.Error(), "such as 4.3.1") {
		t.Errorf("a bad version gave %v", err)
	}
	if _, err := Install(t.Context(), "4.3.1", io.Discard); !errors.Is(err, os.ErrNotExist) || !strings.Contains(err.Error(), "JAVA_HOME") {
		t.Errorf("no Java gave %v", err)
	}
}
