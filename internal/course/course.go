// Package course arranges scenario files in chapters, grades exercises and
// keeps a learner's progress.
package course

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"iter"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/kafkasim/kafkasim/internal/scenario/catalog"
	"github.com/kafkasim/kafkasim/internal/scenario/spec"
	"github.com/kafkasim/kafkasim/internal/scenario/specfile"
)

// Kind says what the learner does with an item.
type Kind string

// The kinds.
const (
	Lesson   Kind = "lesson"
	Quiz     Kind = "quiz"
	Incident Kind = "incident"
	Exercise Kind = "exercise"
)

// Item is one scenario of a course.
type Item struct {
	// ID is its key in Progress. It survives renumbering, and differs between folders.
	ID string
	// Name is the file's name without its number and extension.
	Name string
	Kind Kind
	// Path is the file on disk, and is empty for a built-in item.
	Path     string
	Scenario *spec.Scenario
}

// Chapter is some items under a title.
type Chapter struct {
	Title string
	Items []Item
}

// Course is chapters in the order of their files.
type Course struct {
	Chapters []Chapter
	// Problems holds the errors of files that were left out, so that one
	// mistake does not cancel a class.
	Problems []error

	// folder is an absolute path, and is empty for the built-in course.
	folder  string
	options specfile.Options
}

// Builtin arranges the built-in lessons, incidents and exercises.
func Builtin(files catalog.Catalog, options specfile.Options) *Course {
	return load(slices.Concat(files.Of(catalog.Lesson), files.Of(catalog.Incident), files.Of(catalog.Exercise)), "", options)
}

// maxFiles stops a mistaken folder, such as a home directory, from being read whole.
const maxFiles = 2000

// Open arranges a teacher's folder. Each subfolder is a chapter, unless its
// lessons name their own.
func Open(dir string, options specfile.Options) (*Course, error) {
	files, err := list(dir)
	if err != nil {
		return nil, err
	}
	return load(files, dir, options), nil
}

// Paths lists the scenario files that Open would read.
func Paths(dir string) ([]string, error) {
	files, err := list(dir)
	paths := make([]string, len(files))
	for i, file := range files {
		paths[i] = filepath.Join(dir, filepath.FromSlash(file.Path))
	}
	return paths, err
}

func list(dir string) (catalog.Catalog, error) {
	if info, err := os.Stat(dir); errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("there is no folder %s; a course is a folder of scenario files", dir)
	} else if err != nil {
		return nil, err
	} else if !info.IsDir() {
		return nil, fmt.Errorf("%s is a file, and a course is a folder", dir)
	}
	files, err := catalog.New(os.DirFS(dir))
	switch {
	case err != nil:
		return nil, fmt.Errorf("%s: %w", dir, err)
	case len(files) == 0:
		return nil, fmt.Errorf("%s holds no .yaml files; start one with: kafkasim new first-consumer %s", dir, dir)
	case len(files) > maxFiles:
		return nil, fmt.Errorf("%s holds %d .yaml files, and a course may have %d", dir, len(files), maxFiles)
	}
	return files, nil
}

func load(files catalog.Catalog, dir string, options specfile.Options) *Course {
	c := &Course{options: options}
	if abs, err := filepath.Abs(dir); dir != "" && err == nil {
		c.folder = filepath.ToSlash(abs)
	}
	taken := map[string]bool{}
	for _, file := range files {
		item := Item{ID: itemID(c.folder, file.FullName()), Name: file.Name}
		if taken[item.ID] {
			item.ID = itemID(c.folder, file.Path)
		}
		taken[item.ID] = true
		if dir != "" {
			item.Path = filepath.Join(dir, filepath.FromSlash(file.Path))
		}
		data, err := file.Read()
		if err == nil {
			item.Scenario, _, err = specfile.Parse(cmp.Or(item.Path, file.Name), data, options)
		}
		if err != nil {
			c.Problems = append(c.Problems, err)
			continue
		}
		item.Kind = kindOf(file, item.Scenario)
		c.add(chapterOf(file, item.Scenario), item)
	}
	return c
}

// itemID joins a course's folder and an item's key within it.
func itemID(folder, key string) string {
	if folder == "" {
		return key
	}
	return folder + ":" + key
}

func kindOf(file catalog.Entry, s *spec.Scenario) Kind {
	switch {
	case s.Exercise != nil:
		return Exercise
	case s.Lesson != nil && s.Lesson.Quiz:
		return Quiz
	case file.Kind == catalog.Incident:
		return Incident
	}
	return Lesson
}

// chapterOf turns a folder such as 06-keeping-up into "Keeping up".
func chapterOf(file catalog.Entry, s *spec.Scenario) string {
	if s.Lesson != nil && s.Lesson.Chapter != "" {
		return s.Lesson.Chapter
	}
	folder := path.Base(path.Dir(file.Path))
	if folder == "." {
		folder = string(catalog.Lesson)
	}
	title := []rune(strings.ReplaceAll(cmp.Or(strings.TrimLeft(folder, "0123456789-"), folder), "-", " "))
	title[0] = unicode.ToUpper(title[0])
	return string(title)
}

func (c *Course) add(chapter string, item Item) {
	i := slices.IndexFunc(c.Chapters, func(ch Chapter) bool { return ch.Title == chapter })
	if i < 0 {
		i = len(c.Chapters)
		c.Chapters = append(c.Chapters, Chapter{Title: chapter})
	}
	c.Chapters[i].Items = append(c.Chapters[i].Items, item)
}

// Items yields the whole course in order.
func (c *Course) Items() iter.Seq[Item] {
	return func(yield func(Item) bool) {
		for _, chapter := range c.Chapters {
			for _, item := range chapter.Items {
				if !yield(item) {
					return
				}
			}
		}
	}
}

// After returns the item that follows the one with this ID.
func (c *Course) After(id string) (Item, bool) {
	passed := false
	for item := range c.Items() {
		if passed {
			return item, true
		}
		passed = item.ID == id
	}
	return Item{}, false
}

// Title is the scenario's, or the item's name if it has none.
func (i Item) Title() string { return cmp.Or(i.Scenario.Title, i.Name) }
