// Package loader turns the name of a scenario, and the changes that a user
// asks for, into something to play.
package loader

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"

	"github.com/kafkasim/kafkasim/assignors"
	"github.com/kafkasim/kafkasim/internal/run/engine"
	"github.com/kafkasim/kafkasim/internal/scenario/catalog"
	"github.com/kafkasim/kafkasim/internal/scenario/override"
	"github.com/kafkasim/kafkasim/internal/scenario/problem"
	"github.com/kafkasim/kafkasim/internal/scenario/spec"
	"github.com/kafkasim/kafkasim/internal/scenario/specfile"
	"github.com/kafkasim/kafkasim/internal/text/spelling"
)

// Source is a scenario's text.
type Source struct {
	// Name is what messages call it.
	Name string
	// Path is empty unless it came from a file.
	Path string
	Data []byte
}

// Find reads the file at a path, or else the built-in scenario of that name.
func Find(name string, builtin catalog.Catalog) (Source, error) {
	info, err := os.Stat(name)
	if err == nil && !info.IsDir() {
		return readFile(name)
	}
	if entry, ok := builtin.Find(name); ok {
		data, err := entry.Read()
		return Source{Name: entry.Name, Data: data}, err
	}
	switch {
	case err == nil:
		return Source{}, fmt.Errorf("%s is a folder: name a scenario file in it", name)
	case errors.Is(err, fs.ErrPermission):
		return Source{}, err
	}
	return Source{}, fmt.Errorf("there is no file or built-in scenario called %s%s", spelling.Quote(name),
		spelling.Hint(name, builtin.Names(), "'kafkasim lessons' lists the built-in ones"))
}

func readFile(path string) (Source, error) {
	f, err := os.Open(path)
	if err != nil {
		return Source{}, err
	}
	defer f.Close()
	source, err := Read(path, f)
	source.Path = path
	return source, err
}

// Read stops one byte past the limit on a file's size, for Parse to refuse.
func Read(name string, r io.Reader) (Source, error) {
	data, err := io.ReadAll(io.LimitReader(r, spec.MaxFileSize+1))
	return Source{Name: name, Data: data}, err
}

// Request says how to read a scenario, and what to change in it.
type Request struct {
	// Assignors holds the user's own.
	Assignors []assignors.Assignor
	// Variant is applied first. Without one, the scenario keeps its variants
	// and plays as its base.
	Variant string
	// Set holds overrides, each written [SCOPE:]KEY=VALUE.
	Set []string
}

// Options returns what the parser needs to know.
func (r Request) Options() specfile.Options {
	return specfile.Options{Assignors: engine.CustomNames(r.Assignors)}
}

// Load parses a scenario and applies the request's changes.
func (r Request) Load(source Source) (s *spec.Scenario, notices []specfile.Notice, err error) {
	options := r.Options()
	s, notices, err = specfile.Parse(source.Name, source.Data, options)
	if err != nil {
		return nil, notices, err
	}
	options.OnNotice = func(n specfile.Notice) {
		if !problem.Has(notices, n.Text) {
			notices = append(notices, n)
		}
	}
	if r.Variant != "" {
		s, err = specfile.Variant(s, r.Variant, options)
		if err != nil {
			return nil, notices, err
		}
	}
	overrides := make([]spec.Override, len(r.Set))
	for i, text := range r.Set {
		overrides[i], err = specfile.ParseOverride(text)
		if err != nil {
			return nil, notices, err
		}
	}
	if len(overrides) > 0 {
		s, err = specfile.Apply(s, overrides, options)
		if err != nil {
			return nil, notices, err
		}
	}
	if r.Variant != "" || len(overrides) > 0 {
		notices = specfile.StillTrue(notices, s, options)
	}
	return s, append(notices, overruled(s, overrides)...), nil
}

// overruled points at the first step that changes each overridden setting again.
func overruled(s *spec.Scenario, overrides []spec.Override) (notices []specfile.Notice) {
	for _, o := range overrides {
		if step, found := override.Overruling(s, o); found {
			text := fmt.Sprintf("this step sets %s too, and for the consumers that it names, its value then replaces yours", o.Key)
			notices = append(notices, specfile.Notice{Pos: step.Pos, Text: text})
		}
	}
	return notices
}
