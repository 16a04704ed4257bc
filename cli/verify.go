package cli

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/kafkasim/kafkasim/internal/scenario/catalog"
	"github.com/kafkasim/kafkasim/internal/text/safetext"
	"github.com/kafkasim/kafkasim/internal/text/spelling"
	"github.com/kafkasim/kafkasim/internal/text/wording"
	"github.com/kafkasim/kafkasim/internal/verify"
	"github.com/kafkasim/kafkasim/scenarios"
)

type verifyFlags struct {
	dir   string
	brief bool
}

func newVerifyCommand(e *env) *cobra.Command {
	var flags verifyFlags
	cmd := &cobra.Command{
		Use:   "verify [NAME...]",
		Short: "Replay recordings of real Kafka, and show its times beside ours",
		Long: `Replay scenarios that were recorded on a real Kafka broker with real Java
consumers, and show Kafka's times beside ours. A NAME picks one recording, or all
whose names start with it. A topic with a slash, such as liveness/, picks its folder.

Times are in milliseconds. Kafka's are the least and the greatest of its runs,
and "off by" is how far ours lies outside them. To match, each consumer and group
must have the same events in the same order, each within 750 ms. A count must be
within 5, or 5%, and exact if Kafka's was 0. A total that is a time, such as the
longest pause between two records, must be within 750 ms, or 2%. The exit status
is 1 if anything differs.`,
		Example: `  kafkasim verify crash-default-timeout
  kafkasim verify kip848-
  kafkasim verify --brief transactions/`,
		ValidArgsFunction: cobra.FixedCompletions(e.catalog.Of(catalog.Recording).Names(), cobra.ShellCompDirectiveNoFileComp),
		RunE:              func(cmd *cobra.Command, args []string) error { return e.verify(cmd.Context(), args, flags) },
	}
	cmd.Flags().BoolVar(&flags.brief, "brief", false, "print one line for each recording that matches")
	cmd.Flags().StringVar(&flags.dir, "dir", "", "use the NAME.yaml and NAME.json files in this `FOLDER` instead")
	return cmd
}

func (e *env) verify(ctx context.Context, picks []string, flags verifyFlags) error {
	folder := os.DirFS(flags.dir)
	if flags.dir == "" {
		var err error
		if folder, err = fs.Sub(scenarios.Files(), string(catalog.Recording)); err != nil {
			return err
		}
	}
	all := verify.Names(folder)
	if len(all) == 0 {
		return fmt.Errorf("there are no recordings in %s: name a folder that holds NAME.yaml and NAME.json", spelling.Quote(flags.dir))
	}
	names, err := pickRecordings(all, picks)
	if err != nil {
		return err
	}

	var tally verifyTally
	for _, name := range names {
		s, recording, err := verify.Load(folder, flags.dir, name)
		if err != nil {
			return err
		}
		result, err := recording.Replay(ctx, s)
		if err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
		name = safetext.Clean(path.Base(name))
		tally.add(name, result)
		kafka := "Kafka " + safetext.Clean(recording.Kafka)
		switch n := result.Differences(); {
		case n > 0:
			fmt.Fprintf(e.stdout, "%s DIFFERS from %s in %s\n%s\n", name, kafka, wording.Count(n, "place"), result)
		case flags.brief:
			fmt.Fprintf(e.stdout, "%s matches %s, within %.0f ms\n", name, kafka, result.WorstTimingError())
		default:
			fmt.Fprintf(e.stdout, "%s matches %s\n%s\n", name, kafka, result)
		}
	}
	fmt.Fprint(e.stdout, tally)
	if tally.matched < tally.recordings {
		return errFailed
	}
	return nil
}

// pickRecordings takes each pick for a name, the start of names, or a topic's folder.
func pickRecordings(all, picks []string) (names []string, err error) {
	if len(picks) == 0 {
		return all, nil
	}
	var bare []string
	for _, name := range all {
		bare = append(bare, path.Base(name))
	}
	for _, pick := range picks {
		found := slices.DeleteFunc(slices.Clone(all), func(name string) bool {
			if strings.Contains(pick, "/") {
				return !strings.HasPrefix(name, pick)
			}
			return !strings.HasPrefix(path.Base(name), pick)
		})
		switch exact := slices.Index(bare, pick); {
		case len(found) == 0:
			return nil, fmt.Errorf("there is no recording %s%s", spelling.Quote(pick), spelling.Hint(pick, bare, "'kafkasim verify --brief' lists them"))
		case exact >= 0:
			found = all[exact : exact+1]
		}
		names = append(names, found...)
	}
	slices.Sort(names)
	return slices.Compact(names), nil
}

type verifyTally struct {
	recordings, matched int
	timingErrors        []float64
	worst               float64
	worstIn             string
}

func (t *verifyTally) add(name string, result verify.Result) {
	t.recordings++
	if result.Differences() == 0 {
		t.matched++
	}
	t.timingErrors = append(t.timingErrors, result.TimingErrors()...)
	if worst := result.WorstTimingError(); worst > t.worst || t.worstIn == "" {
		t.worst, t.worstIn = worst, name
	}
}

func (t verifyTally) String() string {
	text := fmt.Sprintf("%d of %d recordings match.\n", t.matched, t.recordings)
	if n := len(t.timingErrors); n > 0 {
		text += fmt.Sprintf("Of %s events, half are within %.0f ms of Kafka's times.\nThe largest timing error is %.0f ms, in %s.\n",
			wording.Number(int64(n)), slices.Sorted(slices.Values(t.timingErrors))[n/2], t.worst, t.worstIn)
	}
	return text
}
