package paint

import "testing"

func TestACanvasKeepsItsColumns(t *testing.T) {
	c := NewCanvas(8, 4)
	c.Write(1, 0, Text(Plain, "注文").Add(Bold, "ab"))
	c.Write(1, 1, Text(Plain, "注文").Add(Bold, "ab"))
	c.Put(2, 1, Plain, '│')
	c.Write(4, 2, Text(Plain, "注文係"))
	c.Write(-2, 3, Text(Plain, "abcd"))
	c.Put(8, 3, Plain, 'x')
	c.Put(0, 4, Plain, 'x')
	for y, want := range []string{" 注文ab", "  │  ab", "    注…", "cd"} {
		if got := c.Lines()[y].String(); got != want {
			t.Errorf("row %d is %q, want %q", y, got, want)
		}
	}
}
