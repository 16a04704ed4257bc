package wording

import (
	"strconv"
	"testing"
)

func TestWording(t *testing.T) {
	letters := []string{"a", "b", "c", "d", "e"}
	for _, c := range []struct{ got, want string }{
		{Number(999), "999"},
		{Number(-123456), "-123,456"},
		{Number(1234567), "1,234,567"},
		{Count(1, "record").String(), "1 record"},
		{Count(0, "record").String(), "0 records"},
		{Count(26000, "record").String(), "26,000 records"},
		{Count(2, "batch").String(), "2 batches"},
		{List(letters[:1], "or"), "a"},
		{List(letters[:3], "or"), "a, b or c"},
		{Few(letters, 3), "a, b, c and 2 more"},
		{Few(letters[:4], 3), "a, b, c and d"},
		{Abridge([]int{1, 2}, "; ", strconv.Itoa), "1; 2"},
		{Abridge([]int{1, 2, 3, 4, 5, 6, 7, 8}, ", ", strconv.Itoa), "1, 2, 3, 4, 5, 6 and 2 more"},
		{Wrap("a reads orders-3\nb", 10), "a reads\norders-3\nb"},
		{Hang("日本 ", "a is assigned orders-0, orders-1", 30), "日本 a is assigned orders-0,\n     orders-1\n"},
		{Hang("- ", "a is assigned orders-0, orders-1", 0), "- a is assigned orders-0, orders-1\n"},
	} {
		if c.got != c.want {
			t.Errorf("got %q, want %q", c.got, c.want)
		}
	}
}
