package importer

import (
	"regexp"
	"slices"
	"strings"

	"github.com/kafkasim/kafkasim/internal/kafka/config"
)

// logHeading starts the block that a Java consumer logs when it is constructed.
const logHeading = "ConsumerConfig values:"

var (
	ansiColour = regexp.MustCompile("\x1b\\[[0-9;]*m")
	// logEntry allows for what docker or kubectl puts before each line.
	logEntry     = regexp.MustCompile(`(?:^|\s)([a-z][a-z0-9]*(?:\.[a-z0-9]+)+) =(?:\s+(.*))?$`)
	logSubscribe = regexp.MustCompile(`groupId=([^\]]+)\] Subscribed to topic\(s\): ([\w.-]+(?:, [\w.-]+)*)`)
	// Structured logs and syslog keep the block on one line.
	escapedBreaks = strings.NewReplacer(`\r\n`, "\n", `\n`, "\n", `\t`, "\t", "#012", "\n", "#011", "\t")
)

func (in *input) readLog(file, text string) {
	var block map[string]string
	end := func() {
		if len(block) > 0 {
			in.addClient(file, block, true)
		}
		block = nil
	}
	for whole := range strings.SplitSeq(text, "\n") {
		if strings.Contains(whole, logHeading) {
			whole = escapedBreaks.Replace(whole)
		}
		for line := range strings.SplitSeq(whole, "\n") {
			line = strings.TrimSpace(line)
			if strings.Contains(line, logHeading) {
				end()
				block = map[string]string{}
				continue
			}
			in.readSubscription(line)
			if block == nil || line == "" {
				continue
			}
			// Another thread's line may fall inside the block, but another block's heading ends it.
			if m := logEntry.FindStringSubmatch(line); m != nil {
				if _, repeated := block[m[1]]; !repeated {
					block[m[1]] = m[2]
				}
			} else if _, complete := block["value.deserializer"]; complete || strings.Contains(line, "Config values:") {
				end()
			}
		}
	}
	end()
}

func (in *input) readSubscription(line string) {
	if !strings.Contains(line, "Subscribed to topic") {
		return
	}
	if m := logSubscribe.FindStringSubmatch(line); m != nil {
		for topic := range strings.SplitSeq(m[2], ", ") {
			if config.CheckName(topic) == nil && topic != offsetsTopic && !slices.Contains(in.subscribed[m[1]], topic) {
				in.subscribed[m[1]] = append(in.subscribed[m[1]], topic)
			}
		}
	}
}
