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
	Story string `query:"story" doc:"Only the predictions of this story."`
}

// A quiet stream sends its place so often, so that proxies keep it open. A client that takes longer to read is dropped.
const heartbeat = 15 * time.Second

// An event's id is the next offset of each partition.
func placeOf(id string) (at []int64, err error) {
	for part := range strings.FieldsFuncSeq(id, func(r rune) bool { return r == '.' }) {
		offset, err := strconv.ParseInt(part, 10, 64)
		if at = append(at, offset); err != nil || offset < 0 {
			return nil, errForeignEvent
		}
	}
	return at, nil
}

func idOf(at []int64) string {
	return strings.ReplaceAll(strings.Trim(fmt.Sprint(at), "[]"), " ", ".")
}

func (a *Server) stream(w http.ResponseWriter, r *http.Request) error {
	var p streamParameters
	if err := bind(r, &p); err != nil {
		return err
	}
	at, err := placeOf(cmp.Or(r.Header.Get("Last-Event-ID"), p.After))
	if err != nil {
		return err
	}
	select {
	case a.streams <- struct{}{}:
		defer func() { <-a.streams }()
	default:
		return failf(http.StatusTooManyRequests, "%d streams are open, which is the limit; close one, or read the topic", mostStreams)
	}
	type event struct {
		id         string
		prediction *schemas.Prediction
	}
	ctx, cancel := context.WithCancel(r.Context())
	events, ended := make(chan event), make(chan struct{})
	defer func() { cancel(); <-ended }()
	go func() {
		defer close(ended)
		err = a.pipeline.FollowPredictions(ctx, at, func(prediction *schemas.Prediction, after []int64) error {
			select {
			case events <- event{idOf(after), prediction}:
				return nil
			case <-ctx.Done():
				return ctx.Err()
			}
		})
	}()
	control, beat := http.NewResponseController(w), time.NewTicker(heartbeat)
	defer beat.Stop()
	for last := (event{}); ; {
		var data []byte
		select {
		case e := <-events:
			if last = e; e.prediction != nil && p.Story != "" && e.prediction.Story != p.Story {
				continue
			} else if e.prediction != nil {
				data, _ = json.Marshal(e.prediction)
				data = fmt.Appendf(nil, "data: %s\n", data)
			}
		case <-beat.C:
			if last.id == "" {
				continue
			}
		case <-ended:
			if errors.Is(err, engine.ErrForeignPlace) {
				return errForeignEvent
			}
			if last.id == "" {
				return err
			}
			return nil
		}
		w.Header().Set("Content-Type", "text/event-stream")
		w.Header().Set("Cache-Control", "no-store")
		_ = control.SetWriteDeadline(time.Now().Add(2 * heartbeat))
		if _, failure := fmt.Fprintf(w, "id: %s\n%s\n", last.id, data); failure != nil || control.Flush() != nil {
			return nil
		}
	}
}
