package glossary

import (
	"slices"
	"strings"
	"unicode"
)

// Explain finds what a text is about: a name, a question, or pasted log lines.
// Where it holds several things they come in the text's order.
func Explain(text string) []Entry {
	text = strings.Join(strings.Fields(text), " ")
	if found := named(text); found != nil {
		return found
	}
	// The surest evidence is tried first. A log line is full of words such as
	// "group" and "partition", which are not what the reader is asking about.
	lower, words := strings.ToLower(text), wordsOf(text)
	if found := search(func(e Entry) int { return inMessage(e, lower, words) }); found != nil {
		return found
	}
	if found := search(func(e Entry) int { return settingIn(e, words) }); found != nil {
		return found
	}
	if name, _, _ := strings.Cut(lower, "="); unmodelled(strings.TrimSpace(name)) != nil {
		return unmodelled(strings.TrimSpace(name))
	}
	if !strings.Contains(text, " ") {
		return nil // A misspelt name is better met with a suggestion.
	}
	return inQuestion(words)
}

// Names lists every name that Explain knows.
func Names() []string {
	var names []string
	for _, e := range Entries() {
		names = append(append(names, e.Name), e.Also...)
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// named matches the whole text. Case and punctuation do not count, so
// MAX_POLL_RECORDS and max-poll-records are max.poll.records.
func named(text string) []Entry {
	want := letters(text)
	return search(func(e Entry) int {
		return slices.IndexFunc(append([]string{e.Name}, e.Also...), func(name string) bool {
			name = letters(name)
			return want == name || want == name+"s" || e.Kind == Exception && want+"exception" == name
		})
	})
}

func letters(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, text)
}

// wordsOf lowers a text and blanks its punctuation, keeping the length, so that
// a place in the result is a place in the lowered text.
func wordsOf(text string) string {
	return " " + strings.Map(func(r rune) rune {
		if r > unicode.MaxASCII || unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return ' '
	}, text) + " "
}

// search returns the entries for which find gives a place, in that order.
func search(find func(Entry) int) []Entry {
	type hit struct {
		entry Entry
		at    int
	}
	var hits []hit
	for _, e := range Entries() {
		if at := find(e); at >= 0 {
			hits = append(hits, hit{e, at})
		}
	}
	slices.SortStableFunc(hits, func(a, b hit) int { return a.at - b.at })
	var found []Entry
	for _, h := range hits {
		found = append(found, h.entry)
	}
	return found
}

func inMessage(e Entry, lower, words string) int {
	for _, wording := range e.Wording {
		if at := indexWording(lower, strings.ToLower(wording)); at >= 0 {
			return at
		}
	}
	if e.Kind == Exception {
		for _, name := range append([]string{e.Name}, e.Also...) {
			// An error code counts only with its underscores: "not coordinator" is plain English.
			if at := strings.Index(words, wordsOf(name)); at >= 0 && strings.Contains(lower, strings.ToLower(name)) {
				return at
			}
		}
	}
	return -1
}

// maxGap is the most text that a * stands for, so that a wording is not pieced
// together from separate lines of a long paste.
const maxGap = 400

func indexWording(text, wording string) int {
	head, tail, more := strings.Cut(wording, "*")
	for from := 0; ; {
		at := strings.Index(text[from:], head)
		if at < 0 {
			return -1
		}
		at += from
		from = at + len(head)
		if !more || indexWording(text[from:min(len(text), from+maxGap+len(tail))], tail) >= 0 {
			return at
		}
	}
}

// settingIn finds a setting's name, unless it is only part of a longer one's.
func settingIn(e Entry, words string) int {
	if e.Kind == Term || e.Kind == Exception || e.Kind == LogLine {
		return -1
	}
	name := wordsOf(e.Name)
	// These two options of KafkaJS are also how the Java client starts every line of its log.
	if !strings.Contains(words, name) || e.Name == "clientId" || e.Name == "groupId" {
		return -1
	}
	for _, other := range Entries() {
		if longer := wordsOf(other.Name); longer != name && strings.Contains(longer, name) && other.Kind != LogLine {
			words = strings.ReplaceAll(words, longer, strings.Repeat(" ", len(longer)))
		}
	}
	return strings.Index(words, name)
}

// inQuestion finds the most particular term in a few words, such as "what is
// consumer lag?". An unknown log line gets no answer rather than a wrong one.
func inQuestion(words string) []Entry {
	const maxWords = 8
	if len(strings.Fields(words)) > maxWords {
		return nil
	}
	var best []Entry
	longest := 0
	for _, e := range Entries() {
		for _, name := range append([]string{e.Name}, e.Also...) {
			name = strings.TrimRight(wordsOf(name), " ")
			if e.Kind == Term && len(name) > longest && (strings.Contains(words, name+" ") || strings.Contains(words, name+"s ")) {
				best, longest = []Entry{e}, len(name)
			}
		}
	}
	return best
}
