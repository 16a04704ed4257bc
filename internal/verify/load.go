package verify

import (
	"fmt"
	"io/fs"
	"path"
	"strings"

	"github.com/kafkasim/kafkasim/internal/scenario/spec"
	"github.com/kafkasim/kafkasim/internal/scenario/specfile"
)

// Names lists the recordings in a folder and in the folders directly inside it,
// as NAME or TOPIC/NAME. Each is NAME.yaml with NAME.json.
func Names(folder fs.FS) []string {
	// Glob fails only on a bad pattern.
	names, _ := fs.Glob(folder, "*.yaml")
	nested, _ := fs.Glob(folder, "*/*.yaml")
	for _, name := range nested {
		if _, err := fs.Stat(folder, strings.TrimSuffix(name, ".yaml")+".json"); err == nil {
			names = append(names, name)
		}
	}
	for i, name := range names {
		names[i] = strings.TrimSuffix(name, ".yaml")
	}
	return names
}

// Load reads a scenario and its recording. Errors call the folder dir.
func Load(folder fs.FS, dir, name string) (*spec.Scenario, Recording, error) {
	file := path.Join(dir, name)
	data, err := fs.ReadFile(folder, name+".json")
	if err != nil {
		return nil, Recording{}, fmt.Errorf("%s.yaml needs its recording beside it: %w", file, err)
	}
	recording, err := parseRecording(data)
	if err != nil {
		return nil, recording, fmt.Errorf("%s.json is not a recording: %w", file, err)
	}
	if data, err = fs.ReadFile(folder, name+".yaml"); err != nil {
		return nil, recording, err
	}
	s, _, err := specfile.Parse(file+".yaml", data, specfile.Options{})
	return s, recording, err
}
