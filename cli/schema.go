package cli

import (
	"encoding/json"

	"github.com/spf13/cobra"

	"github.com/kafkasim/kafkasim/internal/scenario/specfile"
)

func newSchemaCommand(e *env) *cobra.Command {
	return &cobra.Command{
		Use:   "schema",
		Short: "Print a JSON Schema of scenario files, for completion in an editor",
		Long: `Schema prints a JSON Schema of scenario files. Save it, and most editors will
complete and explain the keys of a file that starts with this line:

  # yaml-language-server: $schema=kafkasim.schema.json`,
		Example:           "  kafkasim schema > kafkasim.schema.json",
		Args:              needs(),
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(*cobra.Command, []string) error {
			out := json.NewEncoder(e.stdout)
			out.SetIndent("", "  ")
			return out.Encode(specfile.Schema())
		},
	}
}
