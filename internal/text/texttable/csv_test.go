package texttable

import (
	"strings"
	"testing"
)

func TestWriteCSVKeepsFormulasAsText(t *testing.T) {
	var got strings.Builder
	if err := WriteCSV(&got, [][]string{{"=1+1", "\t@SUM(A1)", "-2.5", "a,b"}}); err != nil {
		t.Fatal(err)
	}
	if want := "'=1+1,' @SUM(A1),-2.5,\"a,b\"\n"; got.String() != want {
		t.Errorf("got %q, want %q", got.String(), want)
	}
}
