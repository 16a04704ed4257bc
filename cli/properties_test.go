package cli

import (
	"strings"
	"testing"

	"github.com/kafkasim/kafkasim/assignors"
)

// hoarder is a user's faulty assignor: it hands out nothing.
type hoarder struct{}

func (hoarder) Name() string                                { return "hoarder" }
func (hoarder) Protocol() assignors.RebalanceProtocol       { return assignors.Eager }
func (hoarder) Assign(assignors.Group) assignors.Assignment { return nil }

func TestCommandsIncludeAUsersAssignor(t *testing.T) {
	for _, c := range []struct {
		args, stdin, want string
		status            int
	}{
		{args: "properties --size 4", want: "hoarder cannot run a group: it breaks complete.", status: 1},
		{args: "properties hoarder complete --size 4 --write -", want: "partition.assignment.strategy: hoarder"},
		{args: "assign --topics t=1 --members a", want: "server-range  hoarder\n"},
		{args: "assign --jsonl", stdin: `{"assignor":"hoarder","topics":{},"members":[{"id":"a","topics":[]}]}`, want: `{"a":[]}`},
	} {
		var out strings.Builder
		e := &env{stdin: strings.NewReader(c.stdin), stdout: &out, stderr: &out}
		WithAssignor(hoarder{})(e)
		if status := e.execute(t.Context(), strings.Fields(c.args)); status != c.status || !strings.Contains(out.String(), c.want) {
			t.Errorf("%s: status %d, want %d and %q in\n%s", c.args, status, c.status, c.want, &out)
		}
	}
}
