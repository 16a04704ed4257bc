package protocol

import "regexp"

// CompilePattern compiles a subscription's pattern, which has to match a
// topic's whole name.
func CompilePattern(pattern string) (*regexp.Regexp, error) {
	return regexp.Compile("^(?:" + pattern + ")$")
}
