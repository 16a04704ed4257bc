package standby

import (
	"bytes"
	"flag"
	"os"
	"testing"
)

var update = flag.Bool("update", false, "copy the example's assignor again")

func TestCopyIsCurrent(t *testing.T) {
	source, err := os.ReadFile("../../../examples/standby/standby.go")
	if err != nil {
		t.Fatal(err)
	}
	header := "// Code generated from examples/standby/standby.go. DO NOT EDIT.\n\npackage standby"
	want := bytes.Replace(source, []byte("package main"), []byte(header), 1)
	if *update {
		if err := os.WriteFile("standby.go", want, 0o644); err != nil {
			t.Fatal(err)
		}
	}
	if got, err := os.ReadFile("standby.go"); err != nil || !bytes.Equal(got, want) {
		t.Errorf("standby.go is not the example's assignor (%v): run go generate ./internal/assignor/standby", err)
	}
}
