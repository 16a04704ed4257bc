package catalog

import (
	"slices"
	"testing"
	"testing/fstest"
)

func TestCatalog(t *testing.T) {
	c, err := New(fstest.MapFS{
		"recordings/crash.yaml":             {Data: []byte("recorded")},
		"recordings/crash.json":             {},
		"lessons/02-liveness/01-crash.yaml": {Data: []byte("taught")},
		"lessons/01-reading/01-first.yaml":  {},
		"incidents/zombie.yml":              {},
		"own-848.yaml":                      {},
		".git/hidden.yaml":                  {},
	})
	if err != nil {
		t.Fatal(err)
	}
	if got, want := c.Names(), []string{"first", "crash", "own-848", "zombie", "recordings/crash"}; !slices.Equal(got, want) {
		t.Errorf("names are %q, want %q", got, want)
	}
	for name, want := range map[string]string{"crash": "taught", "recordings/crash": "recorded"} {
		e, _ := c.Find(name)
		if data, err := e.Read(); err != nil || string(data) != want {
			t.Errorf("%s holds %q, %v; want %q", name, data, err, want)
		}
	}
	if got := c.Of(Incident).Names(); !slices.Equal(got, []string{"zombie"}) {
		t.Errorf("incidents are %q", got)
	}
	if _, found := c.Find("hidden"); found {
		t.Error("found a file in a hidden folder")
	}
}
