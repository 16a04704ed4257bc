package course

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"

	"github.com/rogpeppe/go-internal/lockedfile"

	"github.com/kafkasim/kafkasim/internal/text/atomicfile"
)

const (
	progressVersion = 1
	maxProgressSize = 16 << 20
)

type progressFile struct {
	Version int               `json:"version"`
	Items   map[string]Record `json:"items"`
	// Courses says what each folder with a record held when it was last opened.
	// The first release neither writes it nor minds it.
	Courses map[string]outline `json:"courses,omitempty"`
}

func newProgressFile() *progressFile {
	return &progressFile{Version: progressVersion, Items: map[string]Record{}, Courses: map[string]outline{}}
}

func (f *progressFile) clone() *progressFile {
	return &progressFile{Version: f.Version, Items: maps.Clone(f.Items), Courses: maps.Clone(f.Courses)}
}

func (f *progressFile) keepBest(id string, r Record) {
	old := f.Items[id]
	if old.Right > r.Right || r.Asked == 0 {
		r.Right, r.Asked = old.Right, old.Asked
	}
	r.Done = r.Done || old.Done
	f.Items[id] = r
}

// readProgress returns what it can even with an error, which means that the
// file must not be written.
func readProgress(path string) (*progressFile, error) {
	f := newProgressFile()
	leftAlone := func(what, fix string) error { return fmt.Errorf("%s %s. %s to save again", path, what, fix) }
	if path == "" {
		return f, errors.New("there is no configuration directory; set KAFKASIM_PROGRESS to a file's path")
	}
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return f, nil
	case err != nil:
		return f, err
	case !info.Mode().IsRegular():
		return f, leftAlone("is not a file", "Move it away")
	case info.Size() > maxProgressSize:
		return f, leftAlone("is too large", "Move it away")
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return f, err
	}
	// The version is read first, since a later one may have another shape.
	var header struct{ Version int }
	if json.Unmarshal(data, &header) == nil && header.Version > progressVersion {
		return f, leftAlone("is from a newer kafkasim", "Upgrade, or move it away")
	}
	var stored progressFile
	if json.Unmarshal(data, &stored) != nil || stored.Version != progressVersion {
		return f, leftAlone("is damaged", "Mend or delete it")
	}
	maps.Copy(f.Items, stored.Items)
	maps.Copy(f.Courses, stored.Courses)
	if info.Mode().Perm()&0o200 == 0 {
		return f, leftAlone("is read-only", "Make it writable")
	}
	return f, nil
}

// updateProgress reads, changes and writes the file while no other process can.
func updateProgress(path string, changes []func(*progressFile)) (*progressFile, error) {
	// No lock is left beside a file that is not ours to write.
	if _, err := readProgress(path); err != nil {
		return nil, err
	}
	unlock, err := lockBeside(path)
	if err != nil {
		return nil, err
	}
	defer unlock()

	f, err := readProgress(path)
	if err != nil {
		return nil, err
	}
	for _, apply := range changes {
		apply(f)
	}
	data, err := json.MarshalIndent(f, "", "  ")
	if err != nil {
		return nil, err
	}
	return f, atomicfile.Write(path, append(data, '\n'))
}

// lockBeside locks a file of its own, because saving replaces the one at path.
func lockBeside(path string) (unlock func(), err error) {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return nil, err
	}
	return lockedfile.MutexAt(path + ".lock").Lock()
}
