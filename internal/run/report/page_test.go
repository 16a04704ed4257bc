package report

import (
	"encoding/json"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"
)

func TestStampsAreAsWideAsTheRunNeeds(t *testing.T) {
	const at = 63*time.Second + 21900*time.Microsecond
	for end, want := range map[time.Duration]string{
		100 * time.Second:   " 63.021s",
		12 * time.Hour:      " 0:01:03.021",
		30 * 24 * time.Hour: " 0d 00:01:03.021",
	} {
		if got := (stamps{end}).at(at); got != want {
			t.Errorf("in a run of %v the stamp is %q, want %q", end, got, want)
		}
	}
}

func TestTextHangsUnderItself(t *testing.T) {
	var out strings.Builder
	Page{&out, 30}.line("1.000s  ", "注文注文 is assigned orders-10, orders-11")
	if got, want := out.String(), "1.000s  注文注文 is assigned\n        orders-10, orders-11\n"; got != want {
		t.Errorf("got:\n%swant:\n%s", got, want)
	}
}

func TestAnyTextSurvivesJSON(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := rapid.String().Draw(t, "text")
		var back string
		if err := json.Unmarshal(appendString(nil, text), &back); err != nil || back != text {
			t.Fatalf("it comes back as %q, %v", back, err)
		}
	})
}
