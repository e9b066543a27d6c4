package schemas

// A DeadLetter keeps a message that a stage could not process. Its id is the id of the record in the
// message, or else the message's key.
type DeadLetter struct {
	Header
	// Stage names the stage that failed.
	Stage string `json:"stage"`
	// Reason is the stage's error.
	Reason string `json:"reason"`
	// Topic is the topic that the message was read from.
	Topic string `json:"topic"`
	// Partition is the partition that the message was read from.
	Partition int `json:"partition"`
	// Offset is the message's place in its partition.
	Offset int64 `json:"offset"`
	// Key is the message's key, as it came.
	Key []byte `json:"key,omitempty"`
	// Value is the message's content, as it came.
	Value []byte `json:"value"`
	// Time is when the message failed, in RFC 3339.
	Time string `json:"time,omitempty"`
	// Retried marks a record that is only a notice: the letter with the same topic, partition and offset
	// has been sent back.
	Retried bool `json:"retried,omitempty"`
}
