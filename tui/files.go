package tui

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	tea "charm.land/bubbletea/v2"

	"github.com/kafkasim/kafkasim/internal/scenario/specfile"
	"github.com/kafkasim/kafkasim/internal/screen/paint"
	"github.com/kafkasim/kafkasim/internal/text/atomicfile"
	"github.com/kafkasim/kafkasim/internal/text/wording"
	"github.com/kafkasim/kafkasim/tui/internal/dialog"
)

// leave does something that would lose unsaved steps, but asks first.
func (p *player) leave(then func()) {
	n := p.machine.Unsaved()
	if n == 0 {
		then()
		return
	}
	p.dialog = &dialog.Menu{
		Title: "Unsaved steps",
		Text:  fmt.Sprintf("You have taken %s that no file holds.", wording.Count(n, "step")),
		Choices: []dialog.Choice{
			{Key: "s", Label: paint.Text(paint.Plain, "Save, then leave"), Do: func() { p.askSave(then) }},
			{Key: "d", Label: paint.Text(paint.Plain, "Discard and leave"), Do: then},
			{Key: "c", Label: paint.Text(paint.Plain, "Cancel")},
		},
	}
}

// moveOn is leave, but does not ask about the one step that a lesson suggested.
func (p *player) moveOn(then func()) {
	if _, suggested := p.suggestion(); p.trying && suggested && p.machine.Unsaved() == 1 {
		then()
	} else {
		p.leave(then)
	}
}

// askSave asks for a file and saves to it. After that it calls then, if set.
func (p *player) askSave(then func()) {
	if p.savedAs == "" {
		name := filepath.Base(p.source.Name)
		p.savedAs = "my-" + strings.TrimPrefix(strings.TrimSuffix(name, filepath.Ext(name)), "my-") + ".yaml"
	}
	p.dialog = &dialog.Prompt{
		Label: "save as ", Start: p.savedAs,
		Help: func(string) string {
			return "The file holds the scenario and your steps, and replays to the same trace."
		},
		Accept: func(path string) error { return p.saveAs(path, then) },
	}
}

func (p *player) saveAs(path string, then func()) error {
	if home, err := os.UserHomeDir(); err == nil && strings.HasPrefix(path, "~/") {
		path = filepath.Join(home, path[2:])
	}
	info, err := os.Stat(path)
	switch {
	case path == "":
		return errors.New("type the name of a file")
	case err != nil:
		return p.write(path, then)
	case !info.Mode().IsRegular():
		return fmt.Errorf("%s is not a plain file: type another name", path)
	}
	p.dialog = &dialog.Menu{
		Title: "Overwrite?",
		Text:  path + " exists. Overwriting it loses what it holds, comments included.",
		Choices: []dialog.Choice{
			{Key: "n", Label: paint.Text(paint.Plain, "No, pick another name"), Do: func() { p.askSave(then) }},
			{Key: "y", Label: paint.Text(paint.Plain, "Yes, overwrite it"), Do: func() { p.report(p.write(path, then)) }},
		},
	}
	return nil
}

func (p *player) write(path string, then func()) error {
	if err := atomicfile.Write(path, specfile.Encode(p.machine.Scenario())); err != nil {
		return fmt.Errorf("nothing was saved: %w", err)
	}
	played, _ := os.Stat(p.source.Path)
	written, _ := os.Stat(path)
	same := played != nil && written != nil && os.SameFile(played, written)
	p.machine.Saved(same)
	if p.savedAs = path; same {
		p.broken = nil
		p.watch()
	}
	p.tell("Saved. To see it again: kafkasim play " + path)
	if then != nil {
		then()
	}
	return nil
}

// watcher follows the file that is being played.
type watcher struct {
	stop context.CancelFunc
	// stale is set once the file has changed, and broken while it has an error.
	stale  bool
	broken error
	// savedAs is the name last saved under.
	savedAs string
}

type fileChangedMsg struct{ player *player }

// version tells one state of a file from another.
type version struct {
	changed time.Time
	size    int64
}

func versionOf(path string) version {
	info, err := os.Stat(path)
	if err != nil {
		return version{}
	}
	return version{info.ModTime(), info.Size()}
}

// watch waits in the background for the file's next change. It polls, since
// editors that save by renaming defeat a watch on the file itself.
func (p *player) watch() {
	path := p.source.Path
	if path == "" {
		return
	}
	p.unwatch()
	ctx, stop := context.WithCancel(context.Background())
	p.stop, p.stale = stop, false
	seen := versionOf(path)
	p.cmds = append(p.cmds, func() tea.Msg {
		for last := seen; ; {
			select {
			case <-ctx.Done():
				return nil
			case <-time.After(400 * time.Millisecond):
			}
			// A file that is still being written gets one more interval.
			now := versionOf(path)
			if now != seen && now == last {
				return fileChangedMsg{p}
			}
			last = now
		}
	})
}

func (p *player) unwatch() {
	if p.stop != nil {
		p.stop()
	}
}

func (p *player) reload() {
	p.watch()
	s, notices, err := p.source.Reload()
	if p.broken = err; err != nil {
		return
	}
	base, err := specfile.Apply(s, p.exercise.overrides, p.parse)
	if err != nil {
		base, p.exercise.overrides = s, nil
	}
	dropped, err := p.machine.Replace(base)
	if p.broken = err; err != nil {
		return
	}
	p.source.Scenario = s
	p.tell("Reloaded " + p.source.Path + ".")
	p.passOn(notices)
	if dropped > 0 {
		p.warn(fmt.Sprintf("Reloaded, without %s of yours that no longer fit. Press u to go back.", wording.Count(dropped, "step")))
	}
	p.changed()
}
