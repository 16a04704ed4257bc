// Standby is kafkasim with one more assignor, active-standby.
//
//	go test .                    check the assignor's properties
//	go run . run standby.yaml    tell the scenario as a story
//	go run . play standby.yaml   watch it in the terminal
package main

import "github.com/kafkasim/kafkasim/cli"

func main() { cli.Main(cli.WithAssignor(ActiveStandby{})) }
