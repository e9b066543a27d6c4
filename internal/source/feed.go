package source

import (
	"context"
	"errors"
	"log/slog"
	"math/rand/v2"
	"net/http"
	"net/url"
	"sync"
	"time"

	"ensue/internal/input"
	"ensue/internal/web"
	"ensue/schemas"
)

// longestWait is the most that failures put between two polls.
const longestWait = time.Hour

// A feed is an address, and what is known of it. One goroutine has it.
type feed struct {
	url *url.URL
	// trusted is the host that the user named, which alone may be private.
	trusted string
	listed  bool
	state
}

func newFeed(address string, from *feed, listed bool) (*feed, error) {
	if from != nil {
		if u, err := from.url.Parse(address); err == nil {
			address = u.String()
		}
	}
	u, err := web.Parse(address)
	if err != nil {
		return nil, err
	}
	f := &feed{url: u, trusted: u.Hostname(), listed: listed}
	if f.Address = u.Redacted(); from != nil {
		f.trusted = from.trusted
	}
	return f, nil
}

// once reads all that an address has, as if it were a file.
func (s *session) once(ctx context.Context, f *feed) error {
	if err := f.load(s.State); err != nil {
		return err
	}
	failure, err := s.visit(ctx, f)
	if err == nil && failure != nil {
		err = s.send(func(yield func(input.Record) bool) { yield(input.Record{Place: f.Address, Err: failure}) })
	}
	if err != nil {
		return err
	}
	return f.save(s.State)
}

// poll sends what is new at an address until ctx ends.
func (s *session) poll(ctx context.Context, f *feed) error {
	if err := f.load(s.State); err != nil {
		return err
	}
	for wait := time.Until(f.RetryAfter); sleep(ctx, wait) == nil; wait = time.Until(f.NextPoll) {
		failures, reason := f.Failures, f.LastError
		failure, err := s.visit(ctx, f)
		if err != nil {
			return err
		}
		wait = min(s.Poll<<min(max(f.Failures-1, 0), 8), max(s.Poll, longestWait))
		// Feeds that start together drift apart.
		if f.NextPoll = time.Now().Add(wait + rand.N(wait/10+1)); f.RetryAfter.After(f.NextPoll) {
			f.NextPoll = f.RetryAfter
		}
		if err := f.save(s.State); err != nil {
			return err
		}
		if failure != nil && (failures == 0 || f.LastError != reason) {
			slog.Warn("a feed failed, and will be tried again", "feed", f.Address, "error", failure, "next", f.NextPoll.Round(time.Second))
		} else if failure == nil && failures > 0 {
			slog.Info("a feed works again", "feed", f.Address)
		}
	}
	return ctx.Err()
}

// visit fetches an address and sends its records. A failure is the server's, and an error ends the run.
func (s *session) visit(ctx context.Context, f *feed) (failure, err error) {
	header := http.Header{"Accept": {"application/rss+xml, application/atom+xml, application/feed+json, application/xml;q=0.9, */*;q=0.8"}}
	for name, value := range map[string]string{"If-None-Match": f.ETag, "If-Modified-Since": f.Modified} {
		if s.Follow && value != "" {
			header.Set(name, value)
		}
	}
	response, failure := s.client.Get(ctx, f.url, f.trusted, header)
	if failure == nil {
		defer response.Close()
		if !response.Unchanged {
			failure, err = s.deliver(ctx, f, response)
		}
	}
	if err != nil || ctx.Err() != nil {
		return nil, errors.Join(err, ctx.Err())
	}
	var refusal *web.Refusal
	if errors.As(failure, &refusal) {
		f.RetryAfter = refusal.RetryAfter
	}
	if failure == nil {
		f.LastSuccess, f.Failures = time.Now(), 0
	} else {
		f.LastFailure, f.LastError, f.Failures = time.Now(), failure.Error(), f.Failures+1
	}
	return failure, nil
}

func (s *session) deliver(ctx context.Context, f *feed, response *web.Response) (failure, err error) {
	from := input.Origin{Name: f.Address, ContentType: response.Header.Get("Content-Type"), Remote: true, Feed: f.listed || s.Follow}
	seen, items, fresh := f.Seen.set(), 0, 0
	var now memory
	var broken error
	err = s.send(func(yield func(input.Record) bool) {
		s.parsers <- struct{}{}
		// A feed has been parsed by the time of its first record.
		parsed := sync.OnceFunc(func() { <-s.parsers })
		defer parsed()
		for r := range s.Read(from, response) {
			if parsed(); r.Err != nil && r.Place == f.Address {
				broken = r.Err
				continue
			}
			if items++; s.Follow && r.Feed == "" {
				m := markOf(r)
				if now = append(now, m); seen[m.Sum] {
					continue
				}
				seen[m.Sum] = true
			}
			// An article that was cut short by the end of the run must not pass for a teaser.
			if fresh++; s.resolve(ctx, &r, f) && (ctx.Err() != nil || !yield(r)) {
				return
			}
		}
	})
	if err != nil {
		return nil, err
	}
	// Only what is safe on the topic is marked as seen, so a crash repeats an item and never loses one.
	if f.Sent += fresh; s.Follow {
		f.Seen = f.Seen.update(now)
	}
	if broken != nil {
		return broken, nil
	}
	// A list is fetched whole after a restart, since its feeds are not remembered.
	if f.Items = items; s.Follow && len(now) == items {
		f.ETag, f.Modified = response.Header.Get("ETag"), response.Header.Get("Last-Modified")
	}
	return nil, nil
}

// article puts the text of an item's page in place of its own, if it is longer.
func (s *session) article(ctx context.Context, d *schemas.Document) {
	response, err := s.client.Crawl(ctx, d.URL)
	if err == nil {
		defer response.Close()
		s.parsers <- struct{}{}
		defer func() { <-s.parsers }()
		var page *schemas.Document
		if page, err = (input.Options{}).Page(d.URL, response.Header.Get("Content-Type"), response); err == nil && len(page.Text) > len(d.Text) {
			d.Text = page.Text
		}
	}
	if err != nil && ctx.Err() == nil {
		slog.Warn("keeping the teaser of an article", "address", d.URL, "reason", err)
	}
}
