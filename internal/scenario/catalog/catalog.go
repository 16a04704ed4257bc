// Package catalog lists the scenario files of a folder, such as the built-in ones.
package catalog

import (
	"io/fs"
	"path"
	"slices"
	"strings"
)

// Kind says what a scenario is for. It is the name of its top folder.
type Kind string

// The kinds. A file outside these folders is a lesson.
const (
	Lesson    Kind = "lessons"
	Incident  Kind = "incidents"
	Exercise  Kind = "exercises"
	Workload  Kind = "workloads"
	Recording Kind = "recordings"
)

var kinds = []Kind{Lesson, Incident, Exercise, Workload, Recording}

// Entry is one scenario file.
type Entry struct {
	// Name is the file's name without its number and extension.
	Name string
	Kind Kind
	// Path is the file's place in the catalogue's file system.
	Path string

	files fs.FS
}

// Read returns the file's content.
func (e Entry) Read() ([]byte, error) { return fs.ReadFile(e.files, e.Path) }

// FullName is KIND/NAME, which tells apart entries that share a name.
func (e Entry) FullName() string { return string(e.Kind) + "/" + e.Name }

// Catalog is in order of kind, then of path.
type Catalog []Entry

// New lists the YAML files of a file system, without reading them. It passes
// over hidden files and folders.
func New(files fs.FS) (Catalog, error) {
	var c Catalog
	err := fs.WalkDir(files, ".", func(file string, d fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		hidden, ext := file != "." && strings.HasPrefix(d.Name(), "."), path.Ext(file)
		if hidden && d.IsDir() {
			return fs.SkipDir
		}
		if hidden || d.IsDir() || ext != ".yaml" && ext != ".yml" {
			return nil
		}
		e := Entry{Name: NameOf(d.Name()), Kind: Lesson, Path: file, files: files}
		if top, _, _ := strings.Cut(file, "/"); slices.Contains(kinds, Kind(top)) {
			e.Kind = Kind(top)
		}
		c = append(c, e)
		return nil
	})
	slices.SortStableFunc(c, func(a, b Entry) int { return slices.Index(kinds, a.Kind) - slices.Index(kinds, b.Kind) })
	return c, err
}

// NameOf returns a file's name without its number and extension.
func NameOf(file string) string {
	name := strings.TrimSuffix(file, path.Ext(file))
	if number, rest, _ := strings.Cut(name, "-"); number != "" && rest != "" && strings.Trim(number, "0123456789") == "" {
		return rest
	}
	return name
}

// Find returns the first entry with this name or full name.
func (c Catalog) Find(name string) (Entry, bool) {
	for _, e := range c {
		if e.Name == name || e.FullName() == name {
			return e, true
		}
	}
	return Entry{}, false
}

// Of returns the entries of one kind.
func (c Catalog) Of(kind Kind) Catalog {
	return slices.DeleteFunc(slices.Clone(c), func(e Entry) bool { return e.Kind != kind })
}

// Names returns, for each entry, the shortest name by which Find gives it.
func (c Catalog) Names() []string {
	names, taken := make([]string, len(c)), map[string]bool{}
	for i, e := range c {
		names[i] = e.Name
		if taken[e.Name] {
			names[i] = e.FullName()
		}
		taken[e.Name] = true
	}
	return names
}
