package tui

import (
	"context"
	"errors"
	"fmt"
	"time"

	tea "charm.land/bubbletea/v2"

	"github.com/kafkasim/kafkasim/internal/scenario/specfile"
	"github.com/kafkasim/kafkasim/internal/screen/paint"
	"github.com/kafkasim/kafkasim/tui/internal/dialog"
)

// console is what every screen shares: the terminal, and the ways of
// addressing the user.
type console struct {
	width, height int
	mouse         bool
	// slice is the longest that the simulation keeps a key waiting.
	slice time.Duration

	dialog dialog.Dialog
	// notice takes the footer's place until the next key, or for noticeLeft of play.
	notice     paint.Line
	noticeLeft time.Duration
	// prompts holds what has been typed at the step prompt.
	prompts []string

	// ctx is cancelled if the user gives up on the message that is being handled.
	ctx context.Context
	// cmds collects what the handlers of one message ask of Bubble Tea.
	cmds     []tea.Cmd
	quitting bool
}

func (c *console) quit() { c.quitting = true }

func (c *console) tell(text string) { c.show(paint.Text(paint.Accent, text)) }
func (c *console) warn(text string) { c.show(paint.Text(paint.Warn, text)) }

func (c *console) show(notice paint.Line) {
	c.notice = notice
	c.noticeLeft = 5 * time.Second
}

// passOn shows the first of a scenario's notices.
func (c *console) passOn(notices []specfile.Notice) {
	if len(notices) == 1 {
		c.warn(notices[0].String())
	} else if len(notices) > 1 {
		c.warn(fmt.Sprintf("%d notices, which kafkasim check lists. The first: %s", len(notices), notices[0]))
	}
}

// report shows an error, if there is one, and says whether there was.
func (c *console) report(err error) bool {
	if errors.Is(err, context.Canceled) {
		c.tell("Cancelled.")
	} else if err != nil {
		c.warn(err.Error())
	}
	return err != nil
}

// foot returns the last lines of a screen: the notice, or else its footer.
func (c *console) foot(footer paint.Line) []paint.Line {
	if len(c.notice) == 0 || c.dialog != nil {
		return []paint.Line{footer}
	}
	lines := c.notice.Wrap(c.width - 2)
	return paint.Indent(margin, lines[:min(len(lines), 3)])
}
