package tui

import (
	"fmt"
	"time"

	tea "charm.land/bubbletea/v2"

	"github.com/kafkasim/kafkasim/internal/course"
	"github.com/kafkasim/kafkasim/internal/run/engine"
	"github.com/kafkasim/kafkasim/internal/scenario/specfile"
	"github.com/kafkasim/kafkasim/internal/screen/paint"
	"github.com/kafkasim/kafkasim/tui/internal/dialog"
)

// The smallest terminal that the UI can use.
const minWidth, minHeight = 60, 16

const frameTime = time.Second / 30

// app is the Bubble Tea model. It routes each message to the topmost of a
// job, a dialog, the player and the home screen.
type app struct {
	Options
	parse         specfile.Options
	theme         *paint.Theme
	width, height int
	mouse         bool
	// slice is the longest that the simulation keeps a key waiting.
	slice time.Duration

	home   *home
	player *player
	dialog dialog.Dialog
	job    *job
	// notice takes the footer's place until the next key, or for noticeLeft of play.
	notice     paint.Line
	noticeLeft time.Duration
	// prompts holds what has been typed at the step prompt.
	prompts []string

	// cmds collects what the handlers of one message ask of Bubble Tea.
	cmds              []tea.Cmd
	ticking, quitting bool
}

// tickMsg says that some wall time has passed.
type tickMsg time.Duration

func newApp(o Options) (*app, error) {
	a := &app{
		Options: o, parse: specfile.Options{Assignors: engine.CustomNames(o.Assignors)},
		theme: paint.NewTheme(true, o.ASCII), mouse: true, slice: 40 * time.Millisecond,
	}
	if a.Course == nil {
		a.Course = course.Builtin(o.Catalog, a.parse)
	}
	a.home = newHome(a)
	if o.Play != nil {
		if err := a.open(a.home.recognise(*o.Play)); err != nil {
			return nil, err
		}
	} else if text := o.Progress.Notice(); text != "" {
		a.warn(text)
	}
	return a, nil
}

func (a *app) Init() tea.Cmd {
	a.cmds = append(a.cmds, tea.RequestBackgroundColor)
	return a.flush()
}

func (a *app) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	a.handle(msg)
	if a.quitting {
		return a, tea.Quit
	}
	return a, a.flush()
}

func (a *app) handle(msg tea.Msg) {
	switch msg := msg.(type) {
	case tea.WindowSizeMsg:
		a.width, a.height = msg.Width, msg.Height
	case tea.BackgroundColorMsg:
		a.theme = paint.NewTheme(msg.IsDark(), a.ASCII)
	case tickMsg:
		a.tick(time.Duration(msg))
	case jobDoneMsg:
		a.finishJob(msg)
	case fileChangedMsg:
		msg.player.stale = true
	case tea.KeyPressMsg:
		a.key(msg)
	case tea.PasteMsg:
		a.toDialog(msg)
	case tea.MouseClickMsg, tea.MouseWheelMsg:
		a.point(msg.(tea.MouseMsg).Mouse())
	}
	if a.player != nil && a.job == nil {
		a.player.settle()
	}
}

// flush returns the collected commands, with a tick if time should pass. So
// nothing at all runs while the UI is paused.
func (a *app) flush() tea.Cmd {
	if !a.ticking && a.moving() {
		a.ticking = true
		wait, from := frameTime, time.Now()
		if a.player.machine.Seeking() || a.player.behind {
			wait = time.Millisecond
		}
		a.cmds = append(a.cmds, tea.Tick(wait, func(t time.Time) tea.Msg { return tickMsg(t.Sub(from)) }))
	}
	cmds := a.cmds
	a.cmds = nil
	return tea.Batch(cmds...)
}

// moving reports whether the clock runs. A dialog holds it, so that a step is
// taken at the instant that the user was looking at.
func (a *app) moving() bool {
	p := a.player
	return p != nil && a.job == nil && (p.machine.Seeking() || a.dialog == nil && p.running())
}

func (a *app) tick(waited time.Duration) {
	if a.ticking = false; !a.moving() {
		return
	}
	if a.noticeLeft -= waited; a.noticeLeft <= 0 {
		a.notice = nil
	}
	a.player.tick(waited)
}

func (a *app) key(msg tea.KeyPressMsg) {
	key := msg.String()
	a.notice = nil
	switch {
	case key == "ctrl+c":
		a.quit()
	case key == "ctrl+z":
		a.cmds = append(a.cmds, tea.Suspend)
	case a.job != nil:
		if key == "esc" || key == "q" {
			a.job.cancel()
		}
	case a.dialog != nil:
		a.toDialog(msg)
	case a.player != nil:
		a.player.key(key)
	default:
		a.home.key(key)
	}
}

func (a *app) toDialog(msg tea.Msg) {
	// A dialog that is done may have opened the next one.
	if d := a.dialog; d != nil && a.job == nil && d.Update(msg) && a.dialog == d {
		a.dialog = nil
	}
}

func (a *app) quit() { a.quitting = true }

func (a *app) tell(text string) { a.show(paint.Text(paint.Accent, text)) }
func (a *app) warn(text string) { a.show(paint.Text(paint.Warn, text)) }

func (a *app) show(notice paint.Line) { a.notice, a.noticeLeft = notice, 5*time.Second }

// passOn shows the first of a scenario's notices.
func (a *app) passOn(notices []specfile.Notice) {
	if len(notices) == 1 {
		a.warn(notices[0].String())
	} else if len(notices) > 1 {
		a.warn(fmt.Sprintf("%d notices, which kafkasim check lists. The first: %s", len(notices), notices[0]))
	}
}

// report shows an error, if there is one, and says whether there was.
func (a *app) report(err error) bool {
	if err != nil {
		a.warn(err.Error())
	}
	return err != nil
}

func (a *app) View() tea.View {
	v := tea.NewView(a.theme.Render(a.draw(), a.width))
	v.AltScreen, v.WindowTitle = true, "kafkasim"
	if a.mouse {
		v.MouseMode = tea.MouseModeCellMotion
	}
	return v
}

func (a *app) draw() []paint.Line {
	if a.width < minWidth || a.height < minHeight {
		text := paint.Textf(paint.Warn, "kafkasim needs %d columns and %d rows. This terminal has %d and %d. Make it larger, or press q to quit.",
			minWidth, minHeight, a.width, a.height)
		return paint.Tall(text.Wrap(a.width), a.height)
	}
	var screen []paint.Line
	switch {
	case a.job != nil:
		return a.job.draw(a.width, a.height)
	case a.player != nil:
		screen = a.player.draw()
	default:
		screen = a.home.draw()
	}
	screen = paint.Tall(screen, a.height)
	if a.dialog != nil {
		return a.dialog.Draw(screen, a.width)
	}
	return screen
}

// foot returns the last lines of a screen: the notice, or else its footer.
func (a *app) foot(footer paint.Line) []paint.Line {
	if len(a.notice) == 0 || a.dialog != nil {
		return []paint.Line{footer}
	}
	lines := a.notice.Wrap(a.width - 2)
	return paint.Indent(margin, lines[:min(len(lines), 3)])
}
