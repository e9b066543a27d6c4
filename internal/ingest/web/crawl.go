package web

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/temoto/robotstxt"
)

const (
	mostHosts, mostRobots = 2000, 512 << 10
	// A robots.txt is kept for a day. A host that cannot give one is left alone for a while.
	robotsLife, robotsRetry = 24 * time.Hour, 10 * time.Minute
	// longestTurn is the most that a page waits after the one before it.
	longestTurn = time.Minute
)

// A host is crawled a page at a time. Whoever fills turn has the other fields.
type host struct {
	turn chan struct{}
	next time.Time
	// robots has the file of each scheme and port.
	robots map[string]robots
}

type robots struct {
	*robotstxt.Group
	err   error
	until time.Time
}

var errBusy = errors.New("the site asks for no more requests")

// Crawl fetches a page that a stranger linked to, as a well-mannered robot does.
func (c *Client) Crawl(ctx context.Context, address string) (*Response, error) {
	for range mostRedirects + 1 {
		u, err := Parse(address)
		if err != nil {
			return nil, err
		}
		r, err := c.crawl(ctx, u)
		if err != nil {
			return nil, err
		} else if r.next != nil {
			address = r.next.String()
			continue
		}
		if kind := r.Header.Get("Content-Type"); kind != "" && !strings.Contains(strings.ToLower(kind), "html") {
			return nil, errors.Join(fmt.Errorf("it is %.60s, not a web page", kind), r.Close())
		}
		return r, nil
	}
	return nil, errRedirects
}

func (c *Client) crawl(ctx context.Context, u *url.URL) (*Response, error) {
	name := strings.ToLower(u.Hostname())
	c.hosts.ContainsOrAdd(name, &host{turn: make(chan struct{}, 1), robots: map[string]robots{}})
	h, ok := c.hosts.Get(name)
	if !ok {
		return c.crawl(ctx, u)
	}
	select {
	case h.turn <- struct{}{}:
		defer func() { <-h.turn }()
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	site := u.Scheme + "://" + u.Host
	if time.Now().After(h.robots[site].until) {
		h.robots[site] = c.robots(ctx, u)
	}
	switch rules := h.robots[site]; {
	case rules.err != nil:
		return nil, rules.err
	case !rules.Test(u.RequestURI()):
		return nil, errors.New("the site's robots.txt forbids it")
	case time.Until(h.next) > max(longestTurn, c.HostDelay):
		return nil, fmt.Errorf("%w until %s", errBusy, h.next.Format(time.TimeOnly))
	}
	select {
	case <-time.After(time.Until(h.next)):
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	r, err := c.get(ctx, u, "", http.Header{"Accept": {"text/html, application/xhtml+xml"}}, false)
	h.next = time.Now().Add(max(c.HostDelay, h.robots[site].CrawlDelay))
	if refusal := new(Refusal); errors.As(err, &refusal) && refusal.RetryAfter.After(h.next) {
		h.next = refusal.RetryAfter
	}
	return r, err
}

// robots follows RFC 9309: a file that is missing allows everything, and one that fails allows nothing.
func (c *Client) robots(ctx context.Context, page *url.URL) robots {
	var text []byte
	r, err := c.get(ctx, &url.URL{Scheme: page.Scheme, Host: page.Host, Path: "/robots.txt"}, "", nil, true)
	if refusal := new(Refusal); errors.As(err, &refusal) && refusal.Status/100 == 4 && refusal.Status != http.StatusTooManyRequests {
		err = nil
	} else if err == nil {
		defer r.Close()
		text, err = io.ReadAll(io.LimitReader(r, mostRobots))
	}
	var rules *robotstxt.RobotsData
	if err == nil {
		rules, err = robotstxt.FromBytes(text)
	}
	if err != nil {
		if !errors.Is(err, ErrPrivate) {
			err = fmt.Errorf("the site's robots.txt cannot be read: %w", err)
		}
		return robots{err: err, until: time.Now().Add(robotsRetry)}
	}
	return robots{Group: rules.FindGroup(Agent), until: time.Now().Add(robotsLife)}
}
