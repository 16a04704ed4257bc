package spec

import "github.com/kafkasim/kafkasim/internal/text/spelling"

// The limits on a scenario.
const (
	MaxFileSize = 10 << 20
	// MaxNesting counts lists and maps inside one another.
	MaxNesting = 32
	// MaxValues counts a file's keys and values, with its aliases written out.
	MaxValues = 3_000_000
	// MaxItemValues counts those in one item of a list, if it is written in brackets.
	MaxItemValues = 500_000
	// MaxConsumers and MaxPartitions count the whole scenario.
	MaxConsumers  = 5_000
	MaxPartitions = 100_000
	MaxGroups     = 5_000
	MaxBrokers    = 100
	MaxVariants   = 20
	MaxWorkers    = 100_000
	MaxDuration   = 90 * spelling.Day
	// MaxRate is per second, for one step.
	MaxRate = 10_000_000
	// MaxRecords counts all that the steps produce.
	MaxRecords    = 200_000_000
	MaxRecordSize = 100 << 20
)
