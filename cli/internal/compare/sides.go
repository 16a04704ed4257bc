package compare

import (
	"fmt"
	"strings"

	"github.com/kafkasim/kafkasim/internal/scenario/spec"
	"github.com/kafkasim/kafkasim/internal/text/wording"
)

// Side is a run that has not been played, with what sets it apart.
type Side struct {
	Label    string
	Scenario *spec.Scenario
}

// BeforeAndAfter returns the runs of a comparison that has just two.
func (c *Comparison) BeforeAndAfter() (sides [2]Side, err error) {
	if len(c.rows) != len(sides) {
		return sides, fmt.Errorf("a slide shows two runs, and this is %v; pick two, as in --vary variant=base,fixed or --vary consumers=1,4",
			wording.Count(len(c.rows), "run"))
	}
	for i, r := range c.rows {
		s, _, err := r.request.Load(r.source)
		if err != nil {
			return sides, c.blame(r, err)
		}
		sides[i] = Side{Label: c.label(r), Scenario: s}
	}
	return sides, nil
}

func (c *Comparison) label(r row) string {
	var words []string
	if c.manyFiles {
		words = append(words, r.source.Name)
	}
	for i, key := range c.keys {
		if key == variantKey {
			words = append(words, r.values[i])
		} else {
			words = append(words, key+"="+r.values[i])
		}
	}
	return strings.Join(words, ", ")
}
