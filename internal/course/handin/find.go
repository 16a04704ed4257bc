package handin

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// maxHandIns stops a mistaken folder, such as a home directory, from being read whole.
const maxHandIns = 5000

// Find returns a sheet to fill in for a file, or for each file in and below a
// folder. Only hidden files are passed over, so that a hand-in with the wrong
// extension does not go unnoticed.
func Find(path string) ([]*Sheet, error) {
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, fmt.Errorf("there is no folder or file %s", path)
	case err != nil:
		return nil, err
	case !info.IsDir():
		return []*Sheet{newSheet(path, filepath.Base(path))}, nil
	}
	var sheets []*Sheet
	err = fs.WalkDir(os.DirFS(path), ".", func(name string, d fs.DirEntry, err error) error {
		switch hidden := name != "." && strings.HasPrefix(filepath.Base(name), "."); {
		case err != nil && name == ".":
			return fmt.Errorf("%s: %w", path, err)
		case hidden && d.IsDir():
			return fs.SkipDir
		case hidden, d.IsDir() && err == nil:
			return nil
		case len(sheets) == maxHandIns:
			return fmt.Errorf("%s holds more than %d files; name the folder of hand-ins itself", path, maxHandIns)
		}
		sheets = append(sheets, newSheet(filepath.Join(path, name), name))
		return nil
	})
	if err == nil && len(sheets) == 0 {
		err = fmt.Errorf("%s holds no hand-ins; a student makes one with: kafkasim exercise NAME --set KEY=VALUE --hand-in FILE", path)
	}
	return sheets, err
}

// newSheet calls the student after the file, until the file gives a name.
func newSheet(path, name string) *Sheet {
	return &Sheet{Path: path, Student: strings.TrimSuffix(name, filepath.Ext(name))}
}

func read(path string) (File, error) {
	// Opening a pipe could wait for ever.
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return File{}, fmt.Errorf("%s cannot be read as a file", path)
	}
	f, err := os.Open(path)
	if err != nil {
		return File{}, err
	}
	defer f.Close()
	data, err := io.ReadAll(io.LimitReader(f, maxFileSize+1))
	if err != nil {
		return File{}, err
	}
	return Parse(path, data)
}
