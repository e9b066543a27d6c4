package schemas

// A Backlog is the messages that a stage has not committed, in its whole topic or in one partition.
type Backlog struct {
	// Messages counts the messages that are not committed.
	Messages int64 `json:"messages"`
	// Seconds is the age of the oldest message that is not committed.
	Seconds float64 `json:"seconds"`
	// Rate is how many messages the stage finished each second while it was watched.
	Rate float64 `json:"rate"`
	// Arriving is how many messages came each second while the stage was watched.
	Arriving float64 `json:"arriving"`
	// CatchUp is how many seconds the stage needs to catch up at these rates. It is null if the stage never will.
	CatchUp *float64 `json:"catch_up_seconds"`
	// Status is caught up, catching up, falling behind, stalled, stopped or not started.
	Status string `json:"status"`
}

// A Lag says how far a stage is behind its topic.
type Lag struct {
	// Stage names the stage.
	Stage string `json:"stage"`
	// Topic is the topic that the stage reads.
	Topic string `json:"topic"`
	// Backfill says that the figures are for the stage's work on replays.
	Backfill bool `json:"backfill,omitempty"`
	Backlog
	// Partitions has the same figures for each partition of the topic.
	Partitions []PartitionLag `json:"partitions"`
}

// A PartitionLag is a stage's place in one partition.
type PartitionLag struct {
	// Partition is the number of the partition.
	Partition int `json:"partition"`
	// Committed is the offset that the stage has committed, or -1 if it has committed nothing.
	Committed int64 `json:"committed"`
	// End is the offset that the partition's next message will have.
	End int64 `json:"end"`
	Backlog
}
