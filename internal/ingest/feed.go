package ingest

import (
	"context"
	"errors"
	"log/slog"
	"math/rand/v2"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"sync"
	"time"

	"ensue/internal/ingest/input"
	"ensue/internal/ingest/web"
	"ensue/internal/sys"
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

var secret = regexp.MustCompile(`(?i)([?&][\w-]*(?:key|token|secret|auth|password|signature)=)[^&#]+`)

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
	if f.Address = secret.ReplaceAllString(u.Redacted(), "${1}xxxxx"); from != nil {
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
	for wait := time.Until(f.RetryAfter); sys.Sleep(ctx, wait) == nil; wait = time.Until(f.NextPoll) {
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
	var teasers []input.Record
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
			m := markOf(r)
			switch items++; {
			case s.Follow && seen[m.Sum] && r.Feed == "":
			case s.isTeaser(r):
				teasers = append(teasers, r)
				continue
			case !s.enlist(ctx, &r, f):
				continue
			case yield(r):
				fresh++
			default:
				return
			}
			now, seen[m.Sum] = append(now, m), true
		}
	})
	if err != nil {
		return nil, err
	}
	// Only what is safe on the topic is marked as seen, so a crash may repeat an item and never loses one.
	f.Sent, f.Seen = f.Sent+fresh, f.Seen.update(now)
	for _, r := range teasers {
		m := markOf(r)
		settled := s.article(ctx, r.Document)
		// A teaser must not pass for a correction of the article that an earlier run had.
		if ctx.Err() != nil || !settled && seen[m.Sum] {
			continue
		}
		if err := s.send(slices.Values([]input.Record{r})); err != nil {
			return nil, err
		}
		if f.Sent++; settled {
			now = append(now, m)
			f.Seen = f.Seen.update(now)
		}
		if err := f.save(s.State); err != nil {
			return nil, err
		}
	}
	if broken != nil {
		return broken, nil
	}
	// The next poll must get it whole if it is a list, whose feeds are not remembered, or has an article still to be had.
	if f.Items, f.ETag, f.Modified = items, "", ""; len(now) == items {
		f.ETag, f.Modified = response.Header.Get("ETag"), response.Header.Get("Last-Modified")
	}
	return nil, nil
}
