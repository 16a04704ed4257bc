package cli

import (
	"errors"
	"io"
	"os"
	"runtime"
	"syscall"

	"golang.org/x/term"
)

// checkedWriter remembers its first error, so that a full disk fails a command
// that did not look at each write.
type checkedWriter struct {
	w   io.Writer
	err error
}

func (c *checkedWriter) Write(p []byte) (n int, err error) {
	if c.err == nil {
		n, c.err = c.w.Write(p)
	}
	return n, c.err
}

func isClosedPipe(err error) bool {
	// Windows has ERROR_BROKEN_PIPE and ERROR_NO_DATA instead.
	errno, _ := errors.AsType[syscall.Errno](err)
	return errno == syscall.EPIPE || runtime.GOOS == "windows" && (errno == 109 || errno == 232)
}

// terminalWidth returns the columns of a stream that is a terminal.
func terminalWidth(stream io.Writer) (columns int, isTerminal bool) {
	f, ok := stream.(*os.File)
	if !ok || !term.IsTerminal(int(f.Fd())) {
		return 0, false
	}
	if columns, _, err := term.GetSize(int(f.Fd())); err == nil && columns > 0 {
		return columns, true
	}
	return 80, true
}
