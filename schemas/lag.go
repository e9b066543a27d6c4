package schemas

// A Backlog is what a stage has not committed, of its topic or of one partition.
type Backlog struct {
	// Messages counts them, and Seconds is the age of the oldest.
	Messages int64   `json:"messages"`
	Seconds  float64 `json:"seconds"`
	// Rate is the messages that the stage finished in a second while it was watched, and Arriving those that came.
	Rate     float64 `json:"rate"`
	Arriving float64 `json:"arriving"`
	// CatchUp is the seconds that it will take at these rates, or nil if it never will.
	CatchUp *float64 `json:"catch_up_seconds"`
	// Status is caught up, catching up, falling behind, stalled, stopped or not started.
	Status string `json:"status"`
}

// A Lag says how far a stage is behind its topic.
type Lag struct {
	Stage string `json:"stage"`
	Topic string `json:"topic"`
	// Backfill says that this is the stage's work on replays.
	Backfill bool `json:"backfill,omitempty"`
	Backlog
	Partitions []PartitionLag `json:"partitions"`
}

// A PartitionLag is a stage's place in one partition.
type PartitionLag struct {
	Partition int `json:"partition"`
	// Committed is -1 if nothing has been.
	Committed int64 `json:"committed"`
	End       int64 `json:"end"`
	Backlog
}
