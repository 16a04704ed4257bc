package course

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/kafkasim/kafkasim/internal/text/atomicfile"
)

const (
	progressVersion = 1
	maxProgressSize = 1 << 20
)

// Record is what a learner has done on one item.
type Record struct {
	Done bool `json:"done"`
	// Right of Asked is the best score on the item's questions.
	Right int `json:"right,omitempty"`
	Asked int `json:"asked,omitempty"`
}

type progressFile struct {
	Version int               `json:"version"`
	Items   map[string]Record `json:"items"`
}

// Progress is a learner's records, by Item.ID. It always works in memory,
// whatever the state of its file.
type Progress struct {
	path   string
	items  map[string]Record
	notice string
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
	p := &Progress{path: path, items: map[string]Record{}}
	if err := p.merge(); err != nil {
		p.notice = err.Error()
	}
	return p
}

// Notice says why progress will not be saved, if that was plain on opening.
func (p *Progress) Notice() string { return p.notice }

// Of returns an item's record.
func (p *Progress) Of(id string) Record { return p.items[id] }

// Finish marks an item as done, with right answers to asked questions. An
// error means only that the file was left as it was: show it and go on.
func (p *Progress) Finish(id string, right, asked int) error {
	p.keepBest(id, Record{Done: true, Right: right, Asked: asked})
	// Another terminal may have saved since, or the file may have been damaged.
	if err := p.merge(); err != nil {
		return err
	}
	if err := p.save(); err != nil {
		return fmt.Errorf("progress is not being saved: %w", err)
	}
	return nil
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

func (p *Progress) keepBest(id string, r Record) {
	old := p.items[id]
	if old.Right > r.Right || r.Asked == 0 {
		r.Right, r.Asked = old.Right, old.Asked
	}
	r.Done = r.Done || old.Done
	p.items[id] = r
}

// merge adds the file's records. An error means that the file must not be written.
func (p *Progress) merge() error {
	if p.path == "" {
		return errors.New("progress is not being saved: there is no configuration directory; set KAFKASIM_PROGRESS to a file's path")
	}
	info, err := os.Stat(p.path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		return fmt.Errorf("progress is not being saved: %w", err)
	}
	if !info.Mode().IsRegular() {
		return p.leftAlone("is not a file", "Move it away")
	}
	data, err := readAtMost(p.path, maxProgressSize)
	if err != nil {
		return fmt.Errorf("progress is not being saved: %w", err)
	}
	// The version is read first, since a later one may have another shape.
	var header struct{ Version int }
	if json.Unmarshal(data, &header) == nil && header.Version > progressVersion {
		return p.leftAlone("is from a newer kafkasim", "Upgrade, or move it away")
	}
	var file progressFile
	if json.Unmarshal(data, &file) != nil || file.Version != progressVersion {
		return p.leftAlone("is damaged", "Mend or delete it")
	}
	for id, r := range file.Items {
		p.keepBest(id, r)
	}
	// A rename would replace a read-only file without complaint.
	if info.Mode().Perm()&0o200 == 0 {
		return p.leftAlone("is read-only", "Make it writable")
	}
	return nil
}

func (p *Progress) leftAlone(what, fix string) error {
	return fmt.Errorf("progress is not being saved: %s %s. %s to save again", p.path, what, fix)
}

func (p *Progress) save() error {
	data, err := json.MarshalIndent(progressFile{progressVersion, p.items}, "", "  ")
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(p.path), 0o755); err != nil {
		return err
	}
	return atomicfile.Write(p.path, append(data, '\n'))
}

func readAtMost(path string, limit int64) ([]byte, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	return io.ReadAll(io.LimitReader(f, limit))
}
