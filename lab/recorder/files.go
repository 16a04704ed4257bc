// Package recorder holds the source of the Java program that plays scenarios
// with Kafka's own clients.
package recorder

import "embed"

// Files is the Maven project.
//
//go:embed pom.xml src resources
var Files embed.FS
