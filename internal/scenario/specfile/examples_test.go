package specfile_test

import (
	"os"
	"regexp"
	"testing"

	"github.com/kafkasim/kafkasim/internal/run/engine"
	"github.com/kafkasim/kafkasim/internal/scenario/spec"
	"github.com/kafkasim/kafkasim/internal/scenario/specfile"
)

func TestTheExamplesInTheDocsRun(t *testing.T) {
	page, err := os.ReadFile("../../../docs/scenarios.md")
	if err != nil {
		t.Fatal(err)
	}
	examples := regexp.MustCompile("(?s)```yaml\n(.*?)```").FindAllSubmatch(page, -1)
	if len(examples) < 5 {
		t.Fatalf("found %d examples", len(examples))
	}
	for _, example := range examples {
		s, notices, err := specfile.Parse("example", example[1], specfile.Options{})
		if err != nil || len(notices) > 0 {
			t.Fatalf("%v %v in\n%s", err, notices, example[1])
		}
		for _, v := range append(s.Variants, spec.Variant{Name: spec.BaseVariant}) {
			variant, err := specfile.Variant(s, v.Name, specfile.Options{})
			if err != nil {
				t.Fatal(err)
			}
			run := engine.New(variant, engine.Options{})
			if run.AdvanceTo(s.Duration); run.Err() != nil || len(run.Failures()) > 0 {
				t.Errorf("%s: %v %v in\n%s", v.Name, run.Err(), run.Failures(), example[1])
			}
		}
	}
}
