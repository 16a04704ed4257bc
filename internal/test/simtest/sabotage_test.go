package simtest

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
)

// sabotages are faults to plant in the coordinator's source. Each turns old
// into new, in which BROKEN is true only while that fault is being tried.
var sabotages = []struct {
	name           string
	caughtBy       rule
	file, old, new string
}{
	{"a removed member may commit", fencing, "offsets.go",
		"return nil, protocol.UnknownMemberID", "if BROKEN {\n\treturn nil, protocol.None\n}\nreturn nil, protocol.UnknownMemberID"},
	{"a zombie may commit a transaction", exactlyOnce, "transactions.go",
		"if err != protocol.None {", "if err != protocol.None && !BROKEN {"},
	{"sessions never end", expiry, "departure.go",
		"if m.waiting() {", "if m.waiting() || BROKEN {"},
	{"dead members keep their partitions", settles, "departure.go",
		"\tg.kind.expire(m, g.emit(e),", "\tif BROKEN {\n\t\treturn\n\t}\n\tg.kind.expire(m, g.emit(e),"},
	{"sessions end early", expiry, "member.go",
		"m.session.SetAfter(length)", "if BROKEN {\n\t\tlength -= time.Second\n\t}\n\tm.session.SetAfter(length)"},
	{"a held partition counts as free", oneOwner, "consumer_reconcile.go",
		"h == nil || h == m", "h == nil || h == m || BROKEN"},
	{"nobody waits for a revocation", handOver, "consumer_reconcile.go",
		"!owned.includesAny(m.revoking):", "(!owned.includesAny(m.revoking) || BROKEN):"},
	{"a failover forgets the group epoch", generations, "restore.go",
		"g.generation, c.topicsHash = v.epoch, v.topicsHash", "if !BROKEN {\n\t\t\t\tg.generation, c.topicsHash = v.epoch, v.topicsHash\n\t\t\t}"},
	{"an expired offset gets no tombstone", logReplay, "offsets.go",
		"g.shard.log.append(&r)", "if !BROKEN {\n\tg.shard.log.append(&r)\n}"},
	{"commits are stored one too high", nothingLost, "offsets.go",
		"\t\tif o.HasEpoch {", "\t\tif BROKEN {\n\t\t\tr.committed++\n\t\t}\n\t\tif o.HasEpoch {"},
}

// TestTheCheckersCatchSabotage builds these tests again over an altered copy of
// the coordinator, so the real one needs no switch for it.
func TestTheCheckersCatchSabotage(t *testing.T) {
	if testing.Short() {
		t.Skip("it runs the compiler")
	}
	dir := t.TempDir()
	binary := filepath.Join(dir, "sabotaged.exe")
	if out, err := exec.Command("go", "test", "-c", "-vet=off", "-overlay", writeOverlay(t, dir), "-o", binary).CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	for _, s := range sabotages {
		t.Run(s.name, func(t *testing.T) {
			failure := filepath.Join(t.TempDir(), "failure.yaml")
			cmd := exec.Command(binary, "-test.run=TestRandomScenarios", "-rule="+string(s.caughtBy), "-failure="+failure,
				"-rapid.seed=1", "-rapid.checks=2000", "-rapid.shrinktime=0s", "-rapid.nofailfile")
			cmd.Env = append(os.Environ(), "SABOTAGE="+s.name)
			if out, err := cmd.CombinedOutput(); err == nil || !strings.Contains(string(out), string(s.caughtBy)+", at ") {
				t.Fatalf("%s did not notice:\n%s", s.caughtBy, out)
			}
			// The file that it leaves plays, and is innocent.
			file, err := os.ReadFile(failure)
			if err != nil {
				t.Fatal(err)
			}
			for _, v := range check(parse(t, failure, file)).violations {
				t.Errorf("without the sabotage: %v", v)
			}
		})
	}
}

func writeOverlay(t *testing.T, dir string) string {
	must := func(err error) {
		if err != nil {
			t.Fatal(err)
		}
	}
	source, err := filepath.Abs("../../../group")
	must(err)
	files := map[string]string{"sabotage.go": "package group\n\nimport \"os\"\n\nvar sabotage = os.Getenv(\"SABOTAGE\")\n"}
	for _, s := range sabotages {
		if files[s.file] == "" {
			text, err := os.ReadFile(filepath.Join(source, s.file))
			must(err)
			files[s.file] = string(text)
		}
		if n := strings.Count(files[s.file], s.old); n != 1 {
			t.Fatalf("%s: %s has %q %d times; bring the sabotage up to date", s.name, s.file, s.old, n)
		}
		files[s.file] = strings.Replace(files[s.file], s.old, strings.ReplaceAll(s.new, "BROKEN", "(sabotage == "+strconv.Quote(s.name)+")"), 1)
	}
	replace := map[string]string{}
	for name, text := range files {
		replace[filepath.Join(source, name)] = filepath.Join(dir, name)
		must(os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600))
	}
	overlay, err := json.Marshal(map[string]any{"Replace": replace})
	must(err)
	path := filepath.Join(dir, "overlay.json")
	must(os.WriteFile(path, overlay, 0o600))
	return path
}
