// Package simtest tests the simulator as a whole. Its tests draw random
// scenarios, play them, and have checkers that share no logic with the model
// watch each run. docs/testing.md says what they check and how to run more.
package simtest
