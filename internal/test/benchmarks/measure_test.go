//go:build unix

package benchmarks

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"
)

// program is the path of a built kafkasim.
type program string

func build(b *testing.B) program {
	path := filepath.Join(b.TempDir(), "kafkasim")
	if out, err := exec.Command("go", "build", "-o", path, "../../..").CombinedOutput(); err != nil {
		b.Fatalf("go build: %v\n%s", err, out)
	}
	return program(path)
}

// cost is what one run took. cpu is user time on all threads.
type cost struct {
	cpu, elapsed time.Duration
	peakBytes    int64
}

// run plays a scenario, given as YAML, and prints only its summary.
func (p program) run(b *testing.B, scenario string) cost {
	var stdout, stderr bytes.Buffer
	cmd := exec.Command(string(p), "run", "-", "--format", "summary")
	cmd.Stdin, cmd.Stdout, cmd.Stderr = strings.NewReader(scenario), &stdout, &stderr
	start := time.Now()
	if err := cmd.Run(); err != nil || !strings.Contains(stdout.String(), `"summary"`) {
		b.Fatalf("no summary: %v\n%s", err, &stderr)
	}
	c := cost{cpu: cmd.ProcessState.UserTime(), elapsed: time.Since(start)}
	c.peakBytes = int64(cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss) //nolint:unconvert // int32 on some systems
	if runtime.GOOS != "darwin" {
		c.peakBytes *= 1024
	}
	return c
}

// costs is several runs of one scenario.
type costs []cost

// typical has the median times and the highest peak.
func (cs costs) typical() (c cost) {
	var cpu, elapsed []time.Duration
	for _, run := range cs {
		cpu, elapsed, c.peakBytes = append(cpu, run.cpu), append(elapsed, run.elapsed), max(c.peakBytes, run.peakBytes)
	}
	slices.Sort(cpu)
	slices.Sort(elapsed)
	c.cpu, c.elapsed = cpu[len(cs)/2], elapsed[len(cs)/2]
	return c
}

func (p program) measure(b *testing.B, name, scenario string) {
	b.Run(name, func(b *testing.B) {
		var runs costs
		for b.Loop() {
			runs = append(runs, p.run(b, scenario))
		}
		c := runs.typical()
		b.ReportMetric(0, "ns/op")
		b.ReportMetric(c.cpu.Seconds()*1000, "cpu-ms")
		b.ReportMetric(c.elapsed.Seconds()*1000, "elapsed-ms")
		b.ReportMetric(float64(c.peakBytes)/1e6, "peak-MB")
	})
}

// builtIn returns the text of a file under scenarios/.
func builtIn(b *testing.B, name string) string {
	text, err := os.ReadFile("../../../scenarios/" + name + ".yaml")
	if err != nil {
		b.Fatal(err)
	}
	return string(text)
}
