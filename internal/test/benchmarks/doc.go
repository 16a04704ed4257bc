// Package benchmarks measures the built program from outside, as a user's
// shell would: CPU time, elapsed time and peak memory. It runs on Unix.
//
//	go test ./internal/test/benchmarks -bench . -benchtime 5x
package benchmarks
