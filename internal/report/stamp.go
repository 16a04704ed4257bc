package report

import "github.com/kafkasim/kafkasim/internal/sim"

// Stamp writes an instant as the story of a run of that length does.
func Stamp(t, end sim.Time) string { return stamps{end}.text(t) }
