package course

import (
	"crypto/sha256"
	"encoding/hex"
	"maps"
	"slices"
	"strings"

	"github.com/kafkasim/kafkasim/internal/scenario/spec"
	"github.com/kafkasim/kafkasim/internal/scenario/specfile"
)

// An outline is enough of a course to know it again: a fingerprint for each
// item, by the item's key within its folder.
type outline map[string]fingerprint

// A fingerprint is hashes of the texts that an item shows a learner, with
// spaces between. An edit changes only some of them. Each hash covers the
// item's name too, so items of different names have none in common.
type fingerprint string

// maxHashes keeps the progress file small. The lowest are kept, so that adding
// a text displaces one at most.
const maxHashes = 8

func outlineOf(c *Course) outline {
	o := outline{}
	for item := range c.Items() {
		o[strings.TrimPrefix(item.ID, itemID(c.folder, ""))] = fingerprintOf(item)
	}
	return o
}

func fingerprintOf(item Item) fingerprint {
	texts := textsOf(item.Scenario)
	if len(texts) == 0 {
		texts = []string{string(specfile.Encode(item.Scenario))}
	}
	hashes := make([]string, len(texts))
	for i, text := range texts {
		sum := sha256.Sum256([]byte(item.Name + "\n" + text))
		hashes[i] = hex.EncodeToString(sum[:4])
	}
	slices.Sort(hashes)
	hashes = slices.Compact(hashes)
	return fingerprint(strings.Join(hashes[:min(len(hashes), maxHashes)], " "))
}

func textsOf(s *spec.Scenario) []string {
	texts := []string{s.Title, s.About}
	if l := s.Lesson; l != nil {
		texts = append(texts, l.Myth, l.Try)
	}
	if x := s.Exercise; x != nil {
		texts = append(texts, x.Goal, x.Why)
		texts = append(texts, x.Hints...)
	}
	for _, step := range s.Steps {
		//nolint:gochecksumtype // The other steps are not narration.
		switch a := step.Action.(type) {
		case spec.Say:
			texts = append(texts, a.Text)
		case spec.Ask:
			texts = append(texts, a.Question)
		}
	}
	return slices.DeleteFunc(texts, func(text string) bool { return text == "" })
}

func (f fingerprint) hashes() []string { return strings.Fields(string(f)) }

// A match is what has become of an item.
type match struct {
	key string
	// alike is set if at least half of what it said is still there.
	alike bool
}

// matchIn finds, for each item of o, the one in now that has most in common
// with it. An item with nothing in common with any is left out.
func (o outline) matchIn(now outline) map[string]match {
	keysWith := map[string][]string{}
	for key, f := range now {
		for _, hash := range f.hashes() {
			keysWith[hash] = append(keysWith[hash], key)
		}
	}
	matches := map[string]match{}
	for oldKey, f := range o {
		shared := map[string]int{}
		for _, hash := range f.hashes() {
			for _, key := range keysWith[hash] {
				shared[key]++
			}
		}
		best := oldKey
		for _, key := range slices.Sorted(maps.Keys(shared)) {
			if shared[key] > shared[best] {
				best = key
			}
		}
		if shared[best] > 0 {
			matches[oldKey] = match{key: best, alike: 2*shared[best] >= len(f.hashes())}
		}
	}
	return matches
}

// isSameCourse reports whether more than half of the items are still alike.
func (o outline) isSameCourse(matches map[string]match) bool {
	alike := 0
	for _, m := range matches {
		if m.alike {
			alike++
		}
	}
	return 2*alike > len(o)
}

// hashes returns those of all the items, in order.
func (o outline) hashes() []string {
	var all []string
	for _, f := range o {
		all = append(all, f.hashes()...)
	}
	slices.Sort(all)
	return all
}
