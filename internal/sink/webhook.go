package sink

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"time"

	"ensue/internal/config"
	"ensue/internal/ingest/web"
	"ensue/internal/safe"
	"ensue/internal/sys"
	"ensue/schemas"
)

// The wait between two attempts doubles from firstWait up to longestWait.
const firstWait, longestWait = time.Second, 5 * time.Minute

var hookClient = &http.Client{
	Timeout: 20 * time.Second,
	// A redirect would turn the POST into a GET, and the prediction would be lost unnoticed.
	CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
}

// A Webhook is an outlet that posts each prediction to an address.
type Webhook struct {
	config.Sink
	stopping  context.Context
	firstWait time.Duration
	// down is set when a prediction has used all of its attempts. Later predictions get
	// one attempt each, so that a dead server does not hold a run for days.
	down bool
}

// NewWebhook returns the outlet of a sink that names an address. Once stopping ends, it waits for no server.
func NewWebhook(stopping context.Context, c config.Sink) *Webhook {
	c.Attempts = cmp.Or(c.Attempts, config.DefaultAttempts)
	return &Webhook{Sink: c, stopping: stopping, firstWait: firstWait}
}

// Send implements Outlet.
func (w *Webhook) Send(ctx context.Context, predictions []*schemas.Prediction) error {
	for _, p := range predictions {
		if err := w.insist(ctx, p); err != nil {
			return err
		}
	}
	return nil
}

// insist posts a prediction until the server takes it, refuses it for good, or the attempts run out.
func (w *Webhook) insist(ctx context.Context, p *schemas.Prediction) error {
	body, err := safe.JSON(p)
	if err != nil {
		return err
	}
	key := idempotencyKey(&p.Header)
	wait := w.firstWait
	for attempt := 1; ; attempt++ {
		err := w.post(ctx, body, key)
		if err == nil {
			w.down = false
			return nil
		}
		var retryAfter time.Time
		if refusal, ok := errors.AsType[*web.Refusal](err); ok {
			if !web.Passing(err) {
				return fmt.Errorf("post to the webhook: %w", err)
			}
			retryAfter = refusal.RetryAfter
		}
		if attempt >= w.Attempts || w.down && retryAfter.IsZero() {
			w.down = true
			return fmt.Errorf("post to the webhook: %w", err)
		}
		slog.Warn("a webhook failed, and will be tried again", "sink", w.Name, "error", err)
		if err := sys.Sleep(w.stopping, max(wait, time.Until(retryAfter))); err != nil {
			return Interrupted{err}
		}
		wait = min(2*wait, longestWait)
	}
}

// idempotencyKey returns a value that stands for one version of a document. The header is a structured
// field whose value is a string, so the quotes are a part of it.
func idempotencyKey(h *schemas.Header) string {
	version := fmt.Appendf(nil, "%q %d %s %t", h.ID, h.Revision, h.Hash, h.Deleted)
	// A text may come back after another, and only a revision from the source or from a run's
	// ledger is sure to tell the two apart. Any other version is known by its place or its arrival.
	switch {
	case h.HasOwnRevision(), h.Pipeline != "":
	case h.Origin != "" && h.Origin != schemas.Unplaced:
		version = fmt.Appendf(version, " %q %d", h.Origin, h.OriginOffset)
	case h.Arrived != 0:
		version = fmt.Appendf(version, " %d", h.Arrived)
	}
	return fmt.Sprintf(`"%.16x"`, sha256.Sum256(version))
}

func (w *Webhook) post(ctx context.Context, body []byte, key string) error {
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, w.Webhook, bytes.NewReader(body))
	if err != nil {
		return web.Bare(err)
	}
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("User-Agent", web.Agent+"/1")
	request.Header.Set("Idempotency-Key", key)
	if w.Authorization != "" {
		request.Header.Set("Authorization", w.Authorization)
	}
	response, err := hookClient.Do(request)
	if err != nil {
		return web.Bare(err)
	}
	defer response.Body.Close()
	// Reading the answer lets the connection be used again.
	_, _ = io.CopyN(io.Discard, response.Body, 4<<10)
	if response.StatusCode/100 != 2 {
		return web.Refused(response)
	}
	return nil
}
