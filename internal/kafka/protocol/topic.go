package protocol

import "regexp"

// CompilePattern compiles a subscription's pattern, which has to match a
// topic's whole name.
func CompilePattern(pattern string) (*regexp.Regexp, error) {
	return regexp.Compile("^(?:" + pattern + ")$")
}

var topicName = regexp.MustCompile(`^[a-zA-Z0-9._-]{1,249}$`)

// ValidTopic reports whether Kafka allows a topic this name.
func ValidTopic(name string) bool { return name != "." && name != ".." && topicName.MatchString(name) }
