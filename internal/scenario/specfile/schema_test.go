package specfile

import (
	"encoding/json"
	"io/fs"
	"os"
	"strings"
	"testing"

	"github.com/google/jsonschema-go/jsonschema"
)

// validatorOf reads the schema back from its JSON, as an editor would.
func validatorOf(t *testing.T) func(text string) error {
	t.Helper()
	var schema jsonschema.Schema
	data, err := json.Marshal(Schema())
	if err == nil {
		err = json.Unmarshal(data, &schema)
	}
	if err != nil {
		t.Fatal(err)
	}
	resolved, err := schema.Resolve(&jsonschema.ResolveOptions{ValidateDefaults: true})
	if err != nil {
		t.Fatal(err)
	}
	return func(text string) error {
		var value any
		if err := json.Unmarshal(asJSON(t, text), &value); err != nil {
			t.Fatal(err)
		}
		return resolved.Validate(value)
	}
}

func TestEveryBuiltInScenarioMeetsTheSchema(t *testing.T) {
	validate, builtin, count := validatorOf(t), os.DirFS("../../../scenarios"), 0
	err := fs.WalkDir(builtin, ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.Name() == "testdata" {
			return fs.SkipDir
		} else if !strings.HasSuffix(path, ".yaml") {
			return nil
		}
		data, err := fs.ReadFile(builtin, path)
		if err := validate(string(data)); err != nil {
			t.Errorf("%s: %v", path, err)
		}
		count++
		return err
	})
	if err != nil || count < 60 {
		t.Errorf("found %d scenarios: %v", count, err)
	}
	if err := validate(everything(t)); err != nil {
		t.Error(err)
	}
}

func TestTheSchemaCatchesSlips(t *testing.T) {
	validate := validatorOf(t)
	for _, slip := range [][]string{
		{"duration", "duraton"}, {"at: 10s", "at: 10"}, {"crash", "crsh"}, {"crash: b", "crash: b, stop: a"}, {"count", "cuont"},
		{"partitions: 10", "partitions: 0"}, {"session.timeout", "sesion.timeout"}, {"earliest", "first"}, {"time: 20ms", "model: x"},
	} {
		if validate(edited(t, slip...)) == nil {
			t.Errorf("%q passes", slip[1])
		}
	}
	if err := validate(edited(t, "auto.offset.reset", "ssl.protocol")); err != nil {
		t.Error(err)
	}
}
