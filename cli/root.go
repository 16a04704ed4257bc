// Package cli is the kafkasim program. Call Main from your own main package to
// get the whole program with an assignor of yours added:
//
//	func main() { cli.Main(cli.WithAssignor(myAssignor{})) }
package cli

import (
	"errors"
	"fmt"
	"io"
	"os"
	"regexp"
	"runtime/debug"

	"github.com/spf13/cobra"

	"github.com/kafkasim/kafkasim/assignors"
	"github.com/kafkasim/kafkasim/internal/catalog"
	"github.com/kafkasim/kafkasim/internal/engine"
	"github.com/kafkasim/kafkasim/internal/safetext"
	"github.com/kafkasim/kafkasim/scenarios"
)

// An Option changes what Main offers.
type Option func(*env)

// WithAssignor makes an assignor available, by its name, to scenarios, to the
// terminal UI and to the commands assign and properties.
func WithAssignor(a assignors.Assignor) Option {
	return func(e *env) { e.own = append(e.own, a) }
}

// Main runs the command in os.Args and exits: with status 0, 1 if an
// expectation failed, 2 for bad input or usage, or 130 after Ctrl-C.
func Main(options ...Option) {
	e := &env{stdin: os.Stdin, stdout: os.Stdout, stderr: os.Stderr}
	for _, option := range options {
		option(e)
	}
	os.Exit(e.execute(os.Args[1:]))
}

// env is what every command works with.
type env struct {
	stdin          io.Reader
	stdout, stderr io.Writer
	// own holds the assignors given to Main; assignors holds all of them.
	own, assignors []assignors.Assignor
	catalog        catalog.Catalog
}

// The headings under which help lists the commands.
const (
	groupPlay    = "play"
	groupInspect = "inspect"
	groupLearn   = "learn"
	groupFiles   = "files"
)

var (
	commands []func(*env) *cobra.Command
	// home runs for a bare `kafkasim`.
	home func(*env, *cobra.Command) error
)

// register adds a command under a heading. Each command has a file of its own,
// which calls this from init:
//
//	func init() { register(groupPlay, newRunCommand) }
//
// A command writes through env and returns its error, which sets the exit
// status: errFailed gives 1 and any other 2.
func register(group string, build func(*env) *cobra.Command) {
	commands = append(commands, func(e *env) *cobra.Command {
		cmd := build(e)
		cmd.GroupID = group
		return cmd
	})
}

// exitStatus ends the program without another word.
type exitStatus int

func (s exitStatus) Error() string { return fmt.Sprintf("exit status %d", int(s)) }

const (
	// errFailed is for a command that has already said which check failed.
	errFailed      exitStatus = 1
	errInterrupted exitStatus = 130
)

var startsWithPosition = regexp.MustCompile(`^.+:\d+:\d+: `)

func (e *env) execute(args []string) int {
	out := &checkedWriter{w: e.stdout}
	if _, isTerminal := terminalWidth(e.stdout); !isTerminal {
		e.stdout = out
	}
	err := e.dispatch(args)
	if err == nil {
		err = out.err
	}
	if err == nil || isClosedPipe(err) {
		return 0
	}
	if status, ok := errors.AsType[exitStatus](err); ok {
		return int(status)
	}
	e.report(err.Error())
	return 2
}

// report writes an error or a notice to standard error.
func (e *env) report(text string) {
	if !startsWithPosition.MatchString(text) {
		text = "kafkasim: " + text
	}
	fmt.Fprintln(e.stderr, safetext.Lines(text))
}

func (e *env) dispatch(args []string) (err error) {
	if err := engine.CheckOwn(e.own); err != nil {
		return err
	}
	e.assignors = engine.Assignors(e.own)
	if e.catalog, err = catalog.New(scenarios.Files()); err != nil {
		return err
	}
	root := newRootCommand(e)
	refuseUnknownTopics(root)
	// Cobra reads os.Args if it is given nil.
	root.SetArgs(append([]string{}, args...))
	return root.Execute()
}

func newRootCommand(e *env) *cobra.Command {
	root := &cobra.Command{
		Use:   "kafkasim",
		Short: "See how Kafka consumers and consumer groups behave",
		Long: `kafkasim plays a Kafka consumer group in virtual time, and shows what happens
and why. With no command it opens its home screen, with a course and a sandbox.

A SCENARIO is a YAML file, - for standard input, or the name of a built-in one.`,
		Example: `  kafkasim                              # open the home screen
  kafkasim play crash-default-timeout   # watch a consumer crash
  kafkasim run crash-default-timeout    # read the same as a story`,
		Version:       version(),
		SilenceErrors: true,
		SilenceUsage:  true,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if home == nil {
				return cmd.Help()
			}
			return home(e, cmd)
		},
	}
	asciiFlag(root)
	root.SetIn(e.stdin)
	root.SetOut(e.stdout)
	root.SetErr(e.stderr)
	root.SetVersionTemplate("kafkasim {{.Version}}, modelling Apache Kafka 4.3.1\n")
	root.SetFlagErrorFunc(usageError)
	root.AddGroup(
		&cobra.Group{ID: groupPlay, Title: "Play scenarios:"},
		&cobra.Group{ID: groupInspect, Title: "Look inside a run:"},
		&cobra.Group{ID: groupLearn, Title: "Learn:"},
		&cobra.Group{ID: groupFiles, Title: "Write scenarios:"},
	)
	for _, build := range commands {
		root.AddCommand(build(e))
	}
	return root
}

// refuseUnknownTopics makes `help nope` and `completion nope` errors. Cobra's
// own commands would print help and succeed.
func refuseUnknownTopics(root *cobra.Command) {
	root.InitDefaultHelpCmd()
	root.InitDefaultCompletionCmd()
	for _, cmd := range root.Commands() {
		switch cmd.Name() {
		case "help":
			cmd.Args = func(_ *cobra.Command, args []string) error {
				_, _, err := root.Find(args)
				return err
			}
		case "completion":
			cmd.Args = cobra.ArbitraryArgs
			cmd.RunE = func(cmd *cobra.Command, _ []string) error {
				return usageError(cmd, errors.New("completion needs one of bash, zsh, fish or powershell"))
			}
		}
	}
}

// usageError points from a mistake on the command line to the command's help.
func usageError(cmd *cobra.Command, err error) error {
	return fmt.Errorf("%w\nRun '%s --help' for usage and examples", err, cmd.CommandPath())
}

// release is set by the linker in a release build.
var release string

func version() string {
	if release != "" {
		return release
	}
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		return info.Main.Version
	}
	return "(devel)"
}
