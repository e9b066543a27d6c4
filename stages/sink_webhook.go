package stages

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

	"ensue/internal/ingest/web"
	"ensue/internal/safe"
	"ensue/internal/sys"
	"ensue/schemas"
)

const firstWait, longestWait = time.Second, 5 * time.Minute

// A redirect would turn the POST into a GET, and the prediction would be lost unnoticed.
var hookClient = &http.Client{Timeout: 20 * time.Second, CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}

type webhook struct {
	*SinkConfig
	stop      context.Context
	firstWait time.Duration
	// down is set when a prediction has used all its attempts. The next get one each, so that a dead server does not hold a run for days.
	down bool
}

func (w *webhook) post(ctx context.Context, predictions []*schemas.Prediction) error {
	for _, p := range predictions {
		if err := w.insist(ctx, p); err != nil {
			return err
		}
	}
	return nil
}

func (w *webhook) insist(ctx context.Context, p *schemas.Prediction) error {
	body, err := safe.JSON(p)
	if err != nil {
		return err
	}
	key := fmt.Sprintf("%.16x", sha256.Sum256(fmt.Appendf(nil, "%q %d %s %t", p.ID, p.Revision, p.Hash, p.Deleted)))
	for attempt, wait := 1, w.firstWait; ; attempt, wait = attempt+1, min(2*wait, longestWait) {
		err := w.try(ctx, body, key)
		refusal := new(web.Refusal)
		switch refused := errors.As(err, &refusal); {
		case err == nil:
			w.down = false
			return nil
		case refused && !web.Passing(err):
			return fmt.Errorf("post to the webhook: %w", err)
		case attempt >= cmp.Or(w.Attempts, 7) || w.down && refusal.RetryAfter.IsZero():
			w.down = true
			return fmt.Errorf("post to the webhook: %w", err)
		}
		slog.Warn("a webhook failed, and will be tried again", "sink", w.Name, "error", err)
		if err := sys.Sleep(w.stop, max(wait, time.Until(refusal.RetryAfter))); err != nil {
			return unfinished{err}
		}
	}
}

func (w *webhook) try(ctx context.Context, body []byte, key string) error {
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, w.Webhook, bytes.NewReader(body))
	if err != nil {
		return web.Bare(err)
	}
	request.Header = http.Header{"Content-Type": {"application/json"}, "User-Agent": {web.Agent + "/1"}, "Idempotency-Key": {key}}
	if w.Authorization != "" {
		request.Header.Set("Authorization", w.Authorization)
	}
	r, err := hookClient.Do(request)
	if err != nil {
		return web.Bare(err)
	}
	defer r.Body.Close()
	// Reading the answer lets the connection be used again.
	if _, _ = io.CopyN(io.Discard, r.Body, 4<<10); r.StatusCode/100 != 2 {
		return web.Refused(r)
	}
	return nil
}
