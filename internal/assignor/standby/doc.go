// Package standby builds the assignor of examples/standby into kafkasim, so that
// lessons can use it. The example is a module of its own, which this one cannot
// import, so its file is copied.
package standby

//go:generate go test -run TestCopyIsCurrent -update
