// Package testseed makes a package's rapid tests repeatable.
package testseed

import "flag"

// Fix gives rapid a seed unless RAPID_SEED has. Call it from TestMain, before
// the flags are parsed, so that -rapid.seed still wins; 0 picks one at random.
func Fix() {
	if seed := flag.Lookup("rapid.seed"); seed.Value.String() == "0" {
		if err := seed.Value.Set("1"); err != nil {
			panic(err)
		}
	}
}
