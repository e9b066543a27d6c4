package ingest

import (
	"context"
	"errors"
	"log/slog"
	"math/rand/v2"
	"net/http"
	"net/url"
	"time"

	"ensue/internal/ingest/input"
	"ensue/internal/ingest/web"
	"ensue/internal/sys"
)

const (
	// Each failure after the first doubles the wait for the next poll, up to mostDoublings times.
	mostDoublings = 8
	// longestWait is the longest that failures can make the wait between two polls.
	longestWait = time.Hour

	feedTypes = "application/rss+xml, application/atom+xml, application/feed+json, application/xml;q=0.9, */*;q=0.8"
)

// A feed is an address, and what is known of it. Only one goroutine uses it.
type feed struct {
	// url may hold a secret, so it is neither shown nor stored.
	url *url.URL
	// trusted is the host that the user named. No other host may be private.
	trusted string
	// listed says that the address came from a list of feeds, and so is expected to be a feed.
	listed bool
	state
}

// newFeed returns the feed at an address. If a list on the web named the address, list is that list:
// the address may be relative to it, and its host gains no trust from being named there.
func newFeed(address string, list *feed) (*feed, error) {
	if list != nil {
		if absolute, err := list.url.Parse(address); err == nil {
			address = absolute.String()
		}
	}
	u, err := web.Parse(address)
	if err != nil {
		return nil, err
	}
	f := &feed{url: u, trusted: u.Hostname()}
	if list != nil {
		f.trusted = list.trusted
	}
	f.Address = input.NameOf(u)
	return f, nil
}

// readOnce sends all that an address has, as if it were a file. A failure is sent as a bad record.
// The feed's state is left for the end of the run, since its records are not yet stored.
func (r *run) readOnce(ctx context.Context, f *feed) error {
	if err := f.load(r.State); err != nil {
		return err
	}
	failure, err := r.visit(ctx, f)
	if err != nil {
		return err
	}
	if failure != nil {
		if err := r.sendOne(input.Record{Place: f.Address, Err: failure}); err != nil {
			return err
		}
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	r.unsaved = append(r.unsaved, f)
	return nil
}

// poll sends what is new at an address until ctx ends.
func (r *run) poll(ctx context.Context, f *feed) error {
	if err := f.load(r.State); err != nil {
		return err
	}
	due := f.RetryAfter
	for {
		if err := sys.Sleep(ctx, time.Until(due)); err != nil {
			return err
		}
		before := f.Status
		failure, err := r.visit(ctx, f)
		if err != nil {
			return err
		}
		f.schedule(r.Poll)
		if err := f.save(r.State); err != nil {
			return err
		}
		f.logChange(before, failure)
		due = f.NextPoll
	}
}

// schedule sets the time of the next poll. It backs off after failures, and obeys the server's Retry-After.
func (f *feed) schedule(interval time.Duration) {
	doublings := min(max(f.Failures-1, 0), mostDoublings)
	wait := min(interval<<doublings, max(interval, longestWait))
	// The jitter makes feeds that start together drift apart.
	jitter := rand.N(wait/10 + 1)
	f.NextPoll = time.Now().Add(wait + jitter)
	if f.RetryAfter.After(f.NextPoll) {
		f.NextPoll = f.RetryAfter
	}
}

// logChange tells the user when a feed starts to fail, fails for a new reason, or recovers.
func (f *feed) logChange(before Status, failure error) {
	wasFailing := before.Failures > 0
	switch {
	case failure == nil && wasFailing:
		slog.Info("a feed works again", "feed", f.Address)
	case failure != nil && (!wasFailing || f.LastError != before.LastError):
		slog.Warn("a feed failed, and will be tried again",
			"feed", f.Address, "error", failure, "next", f.NextPoll.Round(time.Second))
	}
}

// visit fetches a feed, sends its records, and notes the outcome in its status.
// A failure is the server's fault, and the run goes on. An error ends the run.
func (r *run) visit(ctx context.Context, f *feed) (failure, err error) {
	failure, err = r.fetch(ctx, f)
	if err != nil || ctx.Err() != nil {
		return nil, errors.Join(err, ctx.Err())
	}
	if failure == nil {
		f.LastSuccess = time.Now()
		f.Failures = 0
		return nil, nil
	}
	f.LastFailure = time.Now()
	f.LastError = failure.Error()
	f.Failures++
	var refusal *web.Refusal
	if errors.As(failure, &refusal) {
		f.RetryAfter = refusal.RetryAfter
	}
	return failure, nil
}

// fetch requests a feed and delivers the response. Only a run that follows asks whether the feed has changed.
func (r *run) fetch(ctx context.Context, f *feed) (failure, err error) {
	header := http.Header{"Accept": {feedTypes}}
	if r.Follow && f.ETag != "" {
		header.Set("If-None-Match", f.ETag)
	}
	if r.Follow && f.Modified != "" {
		header.Set("If-Modified-Since", f.Modified)
	}
	response, failure := r.client.Get(ctx, f.url, f.trusted, header)
	if failure != nil {
		return failure, nil
	}
	defer response.Close()
	if response.Unchanged {
		return nil, nil
	}
	return r.deliver(ctx, f, response)
}
