package course

import (
	"fmt"
	"os"
	"path/filepath"
	"reflect"
)

// Record is what a learner has done on one item.
type Record struct {
	Done bool `json:"done"`
	// Right of Asked is the best score on the item's questions.
	Right int `json:"right,omitempty"`
	Asked int `json:"asked,omitempty"`
}

// Progress is a learner's records, by Item.ID. It always works in memory,
// whatever the state of its file.
type Progress struct {
	path   string
	state  *progressFile
	notice string
	// unsaved holds the changes that the file has not taken yet.
	unsaved []func(*progressFile)
	// outlines holds those of the courses given to Follow, by folder.
	outlines map[string]outline
}

// ProgressPath returns where progress is kept, or "" if the user has no
// configuration directory. KAFKASIM_PROGRESS overrides it.
func ProgressPath() string {
	if path := os.Getenv("KAFKASIM_PROGRESS"); path != "" {
		return path
	}
	dir, err := os.UserConfigDir()
	if err != nil {
		return ""
	}
	return filepath.Join(dir, "kafkasim", "progress.json")
}

// OpenProgress reads a progress file, which need not exist yet. With no path,
// progress lasts until the program ends.
func OpenProgress(path string) *Progress {
	state, err := readProgress(path)
	p := &Progress{path: path, state: state, outlines: map[string]outline{}}
	if err != nil {
		p.notice = notSaved(err).Error()
	}
	return p
}

// Notice says why progress will not be saved, if that was plain before any was made.
func (p *Progress) Notice() string { return p.notice }

// Of returns an item's record.
func (p *Progress) Of(id string) Record { return p.state.Items[id] }

// Follow brings in what the learner did in a teacher's course before it was
// edited, or while it was in another folder. Call it before using the course.
func (p *Progress) Follow(c *Course) {
	if c.folder == "" {
		return
	}
	now := outlineOf(c)
	p.outlines[c.folder] = now
	follow := func(f *progressFile) { f.follow(c, now) }

	trial := p.state.clone()
	follow(trial)
	if reflect.DeepEqual(trial, p.state) {
		return
	}
	if err := p.change(follow); err != nil {
		p.notice = err.Error()
	}
}

// Finish marks an item as done, with right answers to asked questions. An
// error means only that the file was left as it was: show it and go on.
func (p *Progress) Finish(id string, right, asked int) error {
	return p.change(func(f *progressFile) {
		f.keepBest(id, Record{Done: true, Right: right, Asked: asked})
		for folder, now := range p.outlines {
			f.remember(folder, now)
		}
	})
}

// Resume returns the first item of a course that is not done.
func (p *Progress) Resume(c *Course) (Item, bool) {
	for item := range c.Items() {
		if !p.Of(item.ID).Done {
			return item, true
		}
	}
	return Item{}, false
}

// change makes a change in memory, and then to the file as it is by now, since
// another terminal may have saved meanwhile.
func (p *Progress) change(apply func(*progressFile)) error {
	apply(p.state)
	p.unsaved = append(p.unsaved, apply)
	saved, err := updateProgress(p.path, p.unsaved)
	if err != nil {
		return notSaved(err)
	}
	p.state = saved
	p.unsaved = nil
	return nil
}

func notSaved(cause error) error { return fmt.Errorf("progress is not being saved: %w", cause) }
