package config

// These are the defaults that pipeline.yaml cannot hold, because they belong to the items of a list or
// depend on another field. A field that is zero takes its default.
const (
	// DefaultBatch is the most records in a stage's batch.
	DefaultBatch = 8
	// DefaultAttempts is how often a webhook is tried.
	DefaultAttempts = 7
	// DefaultEpochs is the number of passes that retraining makes from the model in use.
	DefaultEpochs = 2
	// ScratchEpochs is the number of passes that retraining makes from nothing.
	ScratchEpochs = 5
)
