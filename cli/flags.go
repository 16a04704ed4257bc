package cli

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"
)

// choice is a flag that takes one of a few words.
type choice struct {
	value   string
	allowed []string
}

func (c *choice) String() string { return c.value }
func (c *choice) Type() string   { return strings.Join(c.allowed, "|") }

func (c *choice) Set(text string) error {
	if !slices.Contains(c.allowed, text) {
		return fmt.Errorf("use one of %s", strings.Join(c.allowed, ", "))
	}
	c.value = text
	return nil
}

// formatFlag adds --format. The first format is the default.
func formatFlag(cmd *cobra.Command, formats ...string) *string {
	c := &choice{formats[0], formats}
	cmd.Flags().Var(c, "format", "the form of the output")
	_ = cmd.RegisterFlagCompletionFunc("format", cobra.FixedCompletions(formats, cobra.ShellCompDirectiveNoFileComp))
	return &c.value
}

// needs checks that a command has exactly these arguments, and names a missing one.
func needs(names ...string) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		switch {
		case len(args) < len(names):
			return usageError(cmd, fmt.Errorf("%s needs a %s", cmd.Name(), names[len(args)]))
		case len(args) > len(names):
			return usageError(cmd, fmt.Errorf("%s did not expect %q", cmd.Name(), args[len(names)]))
		}
		return nil
	}
}
