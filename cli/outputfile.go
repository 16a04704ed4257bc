package cli

import (
	"fmt"
	"os"

	"github.com/kafkasim/kafkasim/internal/text/atomicfile"
)

// outputFile is where a command writes its result: to standard output if the
// path is empty or "-".
type outputFile struct {
	path  string
	force bool
}

func (o outputFile) isStdout() bool { return o.path == "" || o.path == "-" }

// check refuses, before any work is done, to replace a file unasked.
func (o outputFile) check() error {
	if _, err := os.Lstat(o.path); err == nil && !o.force && !o.isStdout() {
		return fmt.Errorf("%s exists: choose another name, or add --force to replace it", o.path)
	}
	return nil
}

func (o outputFile) write(e *env, data []byte) error {
	if o.isStdout() {
		_, err := e.stdout.Write(data)
		return err
	}
	if err := atomicfile.Write(o.path, data); err != nil {
		return err
	}
	e.report("wrote " + o.path)
	return nil
}
