package trace

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/kafkasim/kafkasim/internal/kafka/protocol"
)

// Text is a sentence that is formatted only when someone reads it.
type Text struct {
	format string
	args   []any
}

// Say makes a Text as fmt.Sprintf would. The arguments must not change later.
func Say(format string, args ...any) Text { return Text{format, args} }

func (t Text) String() string { return fmt.Sprintf(t.format, t.args...) }

// Setting is a property or a process key with its value.
type Setting struct{ Name, Value string }

// String writes name=value, or nothing for no setting.
func (s Setting) String() string {
	if s.Name == "" {
		return ""
	}
	return s.Name + "=" + s.Value
}

// Millis is the Setting for a property counted in milliseconds.
func Millis(name string, d time.Duration) Setting {
	return Setting{name, strconv.FormatInt(d.Milliseconds(), 10)}
}

// Partitions writes a list for a sentence, and cuts a long one short.
type Partitions []protocol.TopicPartition

func (ps Partitions) String() string {
	const most = 8
	if len(ps) == 0 {
		return "nothing"
	}
	shown := ps
	if len(ps) > most {
		shown = ps[:most-2]
	}
	names := make([]string, len(shown))
	for i, p := range shown {
		names[i] = p.String()
	}
	text := strings.Join(names, ", ")
	if rest := len(ps) - len(shown); rest > 0 {
		text += fmt.Sprintf(" and %d more", rest)
	}
	return text
}
