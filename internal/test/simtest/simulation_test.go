package simtest

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"runtime/debug"
	"slices"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/kafkasim/kafkasim/internal/run/engine"
	"github.com/kafkasim/kafkasim/internal/scenario/spec"
	"github.com/kafkasim/kafkasim/internal/scenario/specfile"
	"github.com/kafkasim/kafkasim/internal/test/testseed"
)

var (
	onlyRule    = flag.String("rule", "", "fail only on this rule")
	failureFile = flag.String("failure", filepath.Join(os.TempDir(), "kafkasim-failure.yaml"), "where to write a scenario that fails")
	savedFiles  = flag.String("files", "testdata/*.yaml", "the scenario files that TestSavedScenarios checks")
)

func TestMain(m *testing.M) {
	testseed.Fix()
	// Each run is small and soon garbage, so the collector would run all the time.
	debug.SetGCPercent(800)
	os.Exit(m.Run())
}

func parse(t rapid.TB, name string, file []byte) *spec.Scenario {
	s, _, err := specfile.Parse(name, file, specfile.Options{Assignors: engine.CustomNames(nil)})
	if err != nil {
		t.Fatalf("%v\n%s", err, file)
	}
	return s
}

func wanted(violations []violation) []violation {
	return slices.DeleteFunc(violations, func(v violation) bool { return *onlyRule != "" && v.rule != rule(*onlyRule) })
}

// TestRandomScenarios plays what a user would get from the drawn scenario's
// file. rapid ends on the smallest failure, so that is the file left behind.
func TestRandomScenarios(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		file := specfile.Encode(scenarios.Draw(t, "scenario"))
		save := func(why any) string {
			if err := os.WriteFile(*failureFile, file, 0o600); err != nil {
				return fmt.Sprintf("%v\n%s\n%v", why, file, err)
			}
			return fmt.Sprintf("%v\n%s\nPlay it with: kafkasim play %s", why, file, *failureFile)
		}
		watchdog := time.AfterFunc(5*time.Minute, func() { panic(save("the run does not end")) })
		defer watchdog.Stop()
		if violations := wanted(check(parse(t, "drawn.yaml", file)).violations); len(violations) > 0 {
			t.Fatal(save(violations[0]))
		}
	})
}

// TestSavedScenarios keeps the scenarios that once showed a fault.
func TestSavedScenarios(t *testing.T) {
	names, err := filepath.Glob(*savedFiles)
	if err != nil || len(names) == 0 {
		t.Fatalf("no files match %s (%v)", *savedFiles, err)
	}
	for _, name := range names {
		t.Run(filepath.Base(name), func(t *testing.T) {
			file, err := os.ReadFile(name)
			if err != nil {
				t.Fatal(err)
			}
			for _, v := range wanted(check(parse(t, name, file)).violations) {
				t.Error(v)
			}
		})
	}
}
