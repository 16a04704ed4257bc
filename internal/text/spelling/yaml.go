package spelling

import (
	"regexp"
	"strconv"
	"strings"
)

var (
	plainText = regexp.MustCompile(`^\pL([\pL\pN_./()+;= -]*[\pL\pN_./)])?$`)
	yamlWord  = regexp.MustCompile(`^(?i:null|true|false|yes|no|on|off|y|n)$`)
)

// YAML writes text so that any YAML reader takes it as that text.
func YAML(text string) string {
	switch {
	case plainText.MatchString(text) && !yamlWord.MatchString(text):
		return text
	case strings.IndexFunc(text, func(r rune) bool { return !strconv.IsPrint(r) }) < 0:
		return "'" + strings.ReplaceAll(text, "'", "''") + "'"
	}
	return strconv.Quote(text)
}
