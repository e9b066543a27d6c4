package schemas

// A DeadLetter keeps a message that a stage could not process. Its header is the header of the record in the
// message. If the message holds no record, its id is the message's key.
type DeadLetter struct {
	Header
	// Stage names the stage that failed. It is "source" for an input that never reached a topic.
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
	// Omitted says that the message was too large for the letter, so its key and value are only at its place.
	Omitted bool `json:"omitted,omitempty"`
	// Time is when the message failed, in RFC 3339.
	Time string `json:"time,omitempty"`
	// Retried marks a record that is only a notice: the letter with the same topic, partition and offset
	// has been sent back.
	Retried bool `json:"retried,omitempty"`
	// Clears marks a record that is only a notice: the letter with this ref needs no more attention.
	Clears string `json:"clears,omitempty"`
}
