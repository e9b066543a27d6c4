package board

import (
	"cmp"
	"time"

	"ensue/schemas"
)

// streamTime is the time of the stream, as the threads give it. Its fields are in RFC 3339 and UTC,
// in which a later time is a greater string. Each is a maximum, so the order of the threads cannot matter.
type streamTime struct {
	// Clock is the latest time that the stream's clock has shown.
	Clock string
	// Latest is the time of the latest document. It stands in for the clock until a thread has shown one.
	Latest string
}

func (s *streamTime) observe(t *schemas.Thread) {
	if t == nil {
		return
	}
	s.Clock = max(s.Clock, t.Clock)
	s.Latest = max(s.Latest, t.Time)
	if t.Batch == 0 {
		s.observeArrival(t.Joined)
	}
}

// observeArrival takes in the Joined of a document from release 1, which is when it arrived. That release closed
// forecasts by the wall clock, so its scores stay as they were until the stream goes on.
func (s *streamTime) observeArrival(joined int64) {
	s.Latest = max(s.Latest, stamp(time.UnixMicro(joined).Unix()))
}

func (s *streamTime) now() time.Time {
	// With no documents there is no time, and no forecast that needs one.
	now, _ := time.Parse(time.RFC3339, cmp.Or(s.Clock, s.Latest))
	return now
}
