// Command kafkasim simulates Kafka consumers and consumer groups. See README.md.
// Kafkasim plays a Kafka consumer group in virtual time, and shows what happens and why.
package main

import "github.com/kafkasim/kafkasim/cli"

func main() { cli.Main() }
