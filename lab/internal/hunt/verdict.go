package hunt

import "fmt"

// A Verdict says what a case shows.
type Verdict string

// The verdicts.
const (
	// Match means that Kafka's runs agree, and the simulation with them.
	Match Verdict = "match"
	// Fault means that they agree, and the simulation differs.
	Fault Verdict = "fault"
	// Unconfirmed is a difference from the only run.
	Unconfirmed Verdict = "unconfirmed"
	// MatchedRace and Race mean that Kafka's own runs disagree. In the first, the simulation matches one.
	MatchedRace Verdict = "matched race"
	Race        Verdict = "race"
	// Unrecorded means that no run was kept.
	Unrecorded Verdict = "unrecorded"
)

// Verdict judges the case by the runs that it has.
func (c *Case) Verdict() Verdict {
	matches := c.Result.Differences() == 0
	switch runs := c.Recording.Runs(); {
	case runs == 0:
		return Unrecorded
	case !c.runsAgree() && matches:
		return MatchedRace
	case !c.runsAgree():
		return Race
	case matches:
		return Match
	case runs == 1:
		return Unconfirmed
	}
	return Fault
}

// A Tally counts cases by their verdict.
type Tally map[Verdict]int

// String gives the share that match. A difference that is unconfirmed counts against it.
func (t Tally) String() string {
	agreed, races := t[Match]+t[Fault]+t[Unconfirmed], t[MatchedRace]+t[Race]
	text := fmt.Sprintf("Recorded: %d. Kafka's own runs disagree on %d, and the simulation matches one of them in %d.\n", agreed+races, races, t[MatchedRace])
	if agreed > 0 {
		text += fmt.Sprintf("Of the other %d, %d match (%.1f%%), %d differ in every run, and %d differ in their only run.\n",
			agreed, t[Match], 100*float64(t[Match])/float64(agreed), t[Fault], t[Unconfirmed])
	}
	if t[Unrecorded] > 0 {
		text += fmt.Sprintf("Not recorded: %d.\n", t[Unrecorded])
	}
	return text
}
