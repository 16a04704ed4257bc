package consumer_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/kafkasim/kafkasim/internal/scenario/spec"
	"github.com/kafkasim/kafkasim/internal/scenario/specfile"
	"github.com/kafkasim/kafkasim/scenarios"
)

// Each file in testdata states a rule of the Java client that no recording
// reaches, and can also be played with kafkasim.
func TestRules(t *testing.T) {
	paths, err := filepath.Glob("testdata/*.yaml")
	if err != nil || len(paths) == 0 {
		t.Fatalf("no scenarios: %v", err)
	}
	for _, path := range paths {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		file, _, err := specfile.Parse(path, text, specfile.Options{})
		if err != nil {
			t.Error(err)
			continue
		}
		for _, v := range append(file.Variants, spec.Variant{Name: spec.BaseVariant}) {
			t.Run(filepath.Base(path)+"/"+v.Name, func(t *testing.T) {
				s, err := scenarios.Parse(path, text, scenarios.WithVariant(v.Name))
				if err != nil {
					t.Fatal(err)
				}
				result, err := s.Run(t.Context(), nil)
				if err != nil {
					t.Fatal(err)
				}
				for _, failure := range result.Failures {
					t.Error(failure)
				}
			})
		}
	}
}
