package schemas

// A Backlog is the messages that a stage has not committed, in its whole topic or in one partition.
type Backlog struct {
	// Messages counts the messages that are not committed.
	Messages int64 `json:"messages"`
	// Seconds is the age of the oldest message that is not committed.
	Seconds float64 `json:"seconds"`
	// Lost counts the messages that left the topic before the stage had committed them.
	Lost int64 `json:"lost,omitempty"`
	// Rate is how many messages the stage has lately finished each second.
	Rate float64 `json:"rate"`
	// Arriving is how many messages keep coming each second. A single burst does not count.
	Arriving float64 `json:"arriving"`
	// CatchUp is how many seconds the stage needs to catch up at these rates. It is null if the stage never will.
	CatchUp *float64 `json:"catch_up_seconds"`
	// Status is caught up, catching up, falling behind, stalled, stopped, not started or lost records.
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
	// Held says that the stage takes its records in date order, and waits while a stage before it catches up.
	Held bool `json:"held,omitempty"`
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

// A DiskUse says how much room a pipeline takes.
type DiskUse struct {
	// Folder is the path of the data folder.
	Folder string `json:"folder"`
	// Bytes is the size of the data folder, with the embedded log if that is in use.
	Bytes int64 `json:"bytes"`
	// Topics has the size of each topic that exists.
	Topics []TopicSize `json:"topics"`
}

// A TopicSize says how much one topic holds.
type TopicSize struct {
	// Topic names the topic.
	Topic string `json:"topic"`
	// Records counts the offsets that the topic holds. A compacted topic may have fewer records.
	Records int64 `json:"records"`
	// Bytes is roughly the size of one copy of the topic on disk. It is null if the brokers do not tell.
	Bytes *int64 `json:"bytes"`
}
