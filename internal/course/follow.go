package course

import (
	"errors"
	"io/fs"
	"maps"
	"os"
	"path"
	"slices"
	"strings"
)

// Records are kept by folder, and a course is known in another folder by what
// its items say. So nothing is written into a course, and a teacher has no
// identifier to make up, or to forget to change in a copy.

// follow gives a course, whose outline is now, the records that belong to it.
func (f *progressFile) follow(c *Course, now outline) {
	f.followEdits(c.folder, now)
	for _, folder := range f.folders() {
		if folder != c.folder {
			f.followFrom(folder, c, now)
		}
	}
	f.remember(c.folder, now)
}

// followEdits deals with what has changed in a folder since it was last opened.
func (f *progressFile) followEdits(folder string, now outline) {
	// With fewer texts than this, one edit could have changed them all.
	const enoughTexts = 4
	before := f.Courses[folder]
	matches := before.matchIn(now)
	if hashes := before.hashes(); len(matches) == 0 && len(hashes) >= enoughTexts {
		f.setAside(folder, folder+"#"+hashes[0])
		return
	}
	// Where items share a name, adding or renumbering one changes the others' keys.
	moved := map[string]Record{}
	for key, record := range f.recordsIn(folder) {
		if m := matches[key]; m.alike && m.key != key {
			delete(f.Items, itemID(folder, key))
			moved[m.key] = record
		}
	}
	for key, record := range moved {
		f.keepBest(itemID(folder, key), record)
	}
}

// setAside frees a folder for another course. The records of the one that was
// there are kept, for when it is opened somewhere else.
func (f *progressFile) setAside(folder, aside string) {
	for key, record := range f.recordsIn(folder) {
		delete(f.Items, itemID(folder, key))
		f.keepBest(itemID(aside, key), record)
	}
	f.Courses[aside] = f.Courses[folder]
	delete(f.Courses, folder)
}

// followFrom copies another folder's records, if that held the same course.
func (f *progressFile) followFrom(folder string, c *Course, now outline) {
	records := f.recordsIn(folder)
	// The first release saved no outlines, which leaves the folder itself or
	// else the names of its items.
	if f.Courses[folder] == nil && countIn(now, records) > 0 {
		if _, err := os.Stat(folder); errors.Is(err, fs.ErrNotExist) {
			f.followByName(folder, c.folder, now)
			return
		}
		if other, err := Open(folder, c.options); err == nil {
			f.Courses[folder] = outlineOf(other)
		}
	}
	before := f.Courses[folder]
	matches := before.matchIn(now)
	if !before.isSameCourse(matches) {
		return
	}
	for key, record := range records {
		if m, found := matches[key]; found {
			f.keepBest(itemID(c.folder, m.key), record)
		}
	}
}

// followByName moves the records of a folder that has gone without an outline.
// Every name has to fit, and so has the folder's own unless they are several.
func (f *progressFile) followByName(from, to string, now outline) {
	const several = 3
	records := f.recordsIn(from)
	if countIn(now, records) < len(records) || len(records) < several && path.Base(from) != path.Base(to) {
		return
	}
	for key, record := range records {
		f.keepBest(itemID(to, key), record)
	}
	f.Courses[from] = now
}

func countIn(o outline, records map[string]Record) (n int) {
	for key := range records {
		if o[key] != "" {
			n++
		}
	}
	return n
}

// remember keeps a folder's outline, if there is a record that needs it.
func (f *progressFile) remember(folder string, now outline) {
	if len(f.recordsIn(folder)) > 0 && len(now) > 0 {
		f.Courses[folder] = now
	}
}

// folders lists those that have an outline or a record.
func (f *progressFile) folders() []string {
	folders := slices.Collect(maps.Keys(f.Courses))
	for id := range f.Items {
		if colon := strings.LastIndex(id, ":"); colon > 0 {
			folders = append(folders, id[:colon])
		}
	}
	slices.Sort(folders)
	return slices.Compact(folders)
}

// recordsIn returns a folder's records, by their keys within it.
func (f *progressFile) recordsIn(folder string) map[string]Record {
	records := map[string]Record{}
	prefix := itemID(folder, "")
	for id, record := range f.Items {
		if key, ok := strings.CutPrefix(id, prefix); ok {
			records[key] = record
		}
	}
	return records
}
