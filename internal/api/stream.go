package api

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"time"

	"ensue/internal/engine"
	"ensue/schemas"
)

type streamParameters struct {
	After string `query:"after" doc:"An event id to go on from, or 0 for all that is kept. Last-Event-ID wins over it. With neither, the stream has only what is new."`
	Story string `query:"story" doc:"Only the predictions of this story, under any of its ids."`
}

// heartbeat is how often a quiet stream sends its place, so that proxies keep it open.
// A client that takes two heartbeats to accept an event is dropped.
const heartbeat = 15 * time.Second

// errForeignEvent is the failure of a request that resumes a stream from another stream's event.
var errForeignEvent error = badRequest("that event id is not one of this stream's")

// A streamEvent is one server-sent event. Without a prediction, it only tells the client its place.
type streamEvent struct {
	id         string
	prediction *schemas.Prediction
}

// idOf returns the id of an event: the next offset of each partition, joined by dots.
func idOf(offsets []int64) string {
	parts := make([]string, len(offsets))
	for i, offset := range offsets {
		parts[i] = strconv.FormatInt(offset, 10)
	}
	return strings.Join(parts, ".")
}

// placeOf is the inverse of idOf.
func placeOf(id string) ([]int64, error) {
	var offsets []int64
	for part := range strings.FieldsFuncSeq(id, func(r rune) bool { return r == '.' }) {
		offset, err := strconv.ParseInt(part, 10, 64)
		if err != nil || offset < 0 {
			return nil, errForeignEvent
		}
		offsets = append(offsets, offset)
	}
	return offsets, nil
}

func (s *Server) stream(w http.ResponseWriter, r *http.Request) error {
	var p streamParameters
	if err := bind(r, &p); err != nil {
		return err
	}
	from, err := placeOf(cmp.Or(r.Header.Get("Last-Event-ID"), p.After))
	if err != nil {
		return err
	}
	select {
	case s.streams <- struct{}{}:
		defer func() { <-s.streams }()
	default:
		return failf(http.StatusTooManyRequests,
			"%d streams are open, which is the limit; close one, or read the topic", mostStreams)
	}
	// A stream that has begun bears with an outage, but a client must not wait long for it to begin.
	if err := s.pipeline.Impatiently(r.Context(), s.pipeline.Ping); err != nil {
		return err
	}
	wanted, err := s.storyFilter(r.Context(), p.Story)
	if err != nil {
		return err
	}
	sub := s.subscribe(r.Context(), from)
	defer sub.close()
	return sub.relay(w, wanted)
}

// storyFilter returns a test of whether an id leads to the same story as another. With no story, any id passes.
func (s *Server) storyFilter(ctx context.Context, story string) (func(id string) bool, error) {
	if story == "" {
		return func(string) bool { return true }, nil
	}
	b, _, err := s.board(ctx, false)
	return func(id string) bool {
		// If the board cannot be read, the story's own id still passes.
		same, _ := b.SameStory(id, story)
		return same || id == story
	}, err
}

// A subscription follows the predictions for one stream.
type subscription struct {
	events chan streamEvent
	cancel context.CancelFunc
	// err says why the subscription ended. It may be read once ended is closed.
	ended chan struct{}
	err   error
}

func (s *Server) subscribe(ctx context.Context, from []int64) *subscription {
	ctx, cancel := context.WithCancel(ctx)
	sub := &subscription{events: make(chan streamEvent), cancel: cancel, ended: make(chan struct{})}
	go func() {
		defer close(sub.ended)
		sub.err = s.pipeline.FollowPredictions(ctx, from, func(prediction *schemas.Prediction, after []int64) error {
			select {
			case sub.events <- streamEvent{id: idOf(after), prediction: prediction}:
				return nil
			case <-ctx.Done():
				return ctx.Err()
			}
		})
	}()
	return sub
}

func (sub *subscription) close() {
	sub.cancel()
	<-sub.ended
}

// relay writes events until the subscription ends or the client leaves. It leaves out the predictions of the
// stories that are not wanted, though the heartbeat still moves the client's place past them.
func (sub *subscription) relay(w http.ResponseWriter, wanted func(story string) bool) error {
	beat := time.NewTicker(heartbeat)
	defer beat.Stop()
	lastID := ""
	for {
		var event streamEvent
		select {
		case event = <-sub.events:
			lastID = event.id
			if event.prediction != nil && !wanted(event.prediction.Story) {
				continue
			}
		case <-beat.C:
			if lastID == "" {
				continue
			}
			event.id = lastID
		case <-sub.ended:
			if errors.Is(sub.err, engine.ErrForeignPlace) {
				return errForeignEvent
			}
			if lastID == "" {
				return sub.err
			}
			// The answer has begun, so it is too late for an error.
			return nil
		}
		if delivered := event.write(w); !delivered {
			return nil
		}
	}
}

// write sends an event, and reports whether the client is still there.
func (e streamEvent) write(w http.ResponseWriter) bool {
	var dataLine []byte
	if e.prediction != nil {
		data, _ := json.Marshal(e.prediction)
		dataLine = fmt.Appendf(nil, "data: %s\n", data)
	}
	w.Header().Set("Content-Type", "text/event-stream")
	w.Header().Set("Cache-Control", "no-store")
	control := http.NewResponseController(w)
	_ = control.SetWriteDeadline(time.Now().Add(2 * heartbeat))
	if _, err := fmt.Fprintf(w, "id: %s\n%s\n", e.id, dataLine); err != nil {
		return false
	}
	return control.Flush() == nil
}
