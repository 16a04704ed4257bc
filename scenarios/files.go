package scenarios

import (
	"embed"
	"io/fs"
)

//go:embed */*
var files embed.FS

// Files returns the built-in scenarios, in the folders lessons, incidents,
// exercises, workloads and recordings. The set changes between releases.
func Files() fs.FS { return files }
