package spec

import "fmt"

// Prefix starts a message: "FILE:LINE:COLUMN: ", or nothing for the zero position.
func (p Position) Prefix() string {
	if p.Line == 0 {
		return ""
	}
	return fmt.Sprintf("%s:%d:%d: ", p.File, p.Line, p.Column)
}
