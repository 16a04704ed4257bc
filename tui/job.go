package tui

import (
	"context"

	tea "charm.land/bubbletea/v2"

	"github.com/kafkasim/kafkasim/internal/screen/paint"
	"github.com/kafkasim/kafkasim/tui/internal/dialog"
)

// job is work that may take a while and cannot be cut into slices. It has the
// runs to itself: until it ends, the screen is a still picture.
type job struct {
	title  string
	work   tea.Cmd
	cancel context.CancelFunc
	still  []paint.Line
}

// jobDoneMsg carries what to do with a job's result, on the UI's goroutine.
type jobDoneMsg func()

// start runs work in the background. What it returns is called unless the
// user has cancelled.
func (c *console) start(title string, work func(context.Context) (then func())) {
	ctx, cancel := context.WithCancel(context.Background())
	c.dialog = nil
	c.job = &job{title: title, cancel: cancel}
	c.job.work = func() tea.Msg {
		then := work(ctx)
		return jobDoneMsg(func() {
			if ctx.Err() == nil {
				then()
			}
		})
	}
	c.cmds = append(c.cmds, c.job.work)
}

func (c *console) finishJob(then jobDoneMsg) {
	j := c.job
	c.job = nil
	then()
	j.cancel()
}

func (j *job) draw(width, height int) []paint.Line {
	screen := paint.Tall(j.still, height)
	screen[height-1] = paint.Spread(paint.Text(paint.Accent, " "+j.title+"…"), dialog.Keys("esc", "cancel"), width-1)
	return screen
}
