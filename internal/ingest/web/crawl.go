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

	"ensue/internal/sys"
)

const (
	// mostHosts is how many hosts a client remembers.
	mostHosts = 2000
	// mostRobotsBytes is how much of a robots.txt is read.
	mostRobotsBytes = 512 << 10
	// robotsLife is how long a robots.txt is kept.
	robotsLife = 24 * time.Hour
	// robotsRetry is how long a site is left alone after it has failed to give its robots.txt.
	robotsRetry = 10 * time.Minute
	// longestTurn is the longest that a page waits for its host, unless HostDelay is longer still.
	// A page that would have to wait longer fails with errBusy.
	longestTurn = time.Minute
)

// A host is crawled one page at a time.
type host struct {
	// turn is a lock that a context can stop waiting for. It guards the other fields.
	turn chan struct{}
	// next is the earliest time for the next page.
	next time.Time
	// robots has the rules of each site on the host. Sites differ by scheme and port.
	robots map[string]robots
}

// robots holds what a site's robots.txt asks of ensue, or the reason that the file could not be read.
type robots struct {
	*robotstxt.Group
	err     error
	expires time.Time
}

// Crawl fetches a web page that a stranger linked to. It obeys robots.txt and the delay between
// pages, at the first address and at each redirect.
func (c *Client) Crawl(ctx context.Context, address string) (*Response, error) {
	for range mostRedirects + 1 {
		u, err := Parse(address)
		if err != nil {
			return nil, err
		}
		response, err := c.crawlOne(ctx, u)
		if err != nil {
			return nil, err
		}
		if response.redirect != nil {
			address = response.redirect.String()
			continue
		}
		kind := response.Header.Get("Content-Type")
		if kind != "" && !strings.Contains(strings.ToLower(kind), "html") {
			return nil, errors.Join(fmt.Errorf("it is %.60s, not a web page", kind), response.Close())
		}
		return response, nil
	}
	return nil, errRedirects
}

// crawlOne waits for its turn at a host, and makes one request. It does not follow a redirect.
func (c *Client) crawlOne(ctx context.Context, u *url.URL) (*Response, error) {
	h := c.hostOf(u)
	select {
	case h.turn <- struct{}{}:
		defer func() { <-h.turn }()
	case <-ctx.Done():
		return nil, ctx.Err()
	}

	site := u.Scheme + "://" + u.Host
	if time.Now().After(h.robots[site].expires) {
		h.robots[site] = c.robotsOf(ctx, u)
	}
	rules := h.robots[site]
	switch {
	case rules.err != nil:
		return nil, rules.err
	case !rules.Test(u.RequestURI()):
		return nil, errors.New("the site's robots.txt forbids it")
	case time.Until(h.next) > max(longestTurn, c.HostDelay):
		return nil, fmt.Errorf("%w until %s", errBusy, h.next.Format(time.TimeOnly))
	}
	if err := sys.Sleep(ctx, time.Until(h.next)); err != nil {
		return nil, err
	}

	response, err := c.get(ctx, query{url: u, header: http.Header{"Accept": {"text/html, application/xhtml+xml"}}})
	h.next = time.Now().Add(max(c.HostDelay, rules.CrawlDelay))
	var refusal *Refusal
	if errors.As(err, &refusal) && refusal.RetryAfter.After(h.next) {
		h.next = refusal.RetryAfter
	}
	return response, err
}

// hostOf returns the host of an address, which it adds to the cache if it is new.
func (c *Client) hostOf(u *url.URL) *host {
	name := strings.ToLower(u.Hostname())
	// Other goroutines may evict the host between the two calls.
	for {
		c.hosts.ContainsOrAdd(name, &host{turn: make(chan struct{}, 1), robots: map[string]robots{}})
		if h, ok := c.hosts.Get(name); ok {
			return h
		}
	}
}

// robotsOf fetches the rules of a page's site. As RFC 9309 says, a robots.txt that is missing
// allows everything, and a robots.txt that fails allows nothing.
func (c *Client) robotsOf(ctx context.Context, page *url.URL) robots {
	file, err := c.fetchRobots(ctx, page)
	if err != nil {
		if !errors.Is(err, ErrPrivate) {
			err = fmt.Errorf("the site's robots.txt cannot be read: %w", err)
		}
		return robots{err: err, expires: time.Now().Add(robotsRetry)}
	}
	return robots{Group: file.FindGroup(Agent), expires: time.Now().Add(robotsLife)}
}

func (c *Client) fetchRobots(ctx context.Context, page *url.URL) (*robotstxt.RobotsData, error) {
	address := &url.URL{Scheme: page.Scheme, Host: page.Host, Path: "/robots.txt"}
	response, err := c.get(ctx, query{url: address, follow: true})
	if isMissing(err) {
		return robotstxt.FromBytes(nil)
	}
	if err != nil {
		return nil, err
	}
	defer response.Close()
	text, err := io.ReadAll(io.LimitReader(response, mostRobotsBytes))
	if err != nil {
		return nil, err
	}
	return robotstxt.FromBytes(text)
}

// isMissing reports whether an error means that a site has no robots.txt to give.
func isMissing(err error) bool {
	var refusal *Refusal
	return errors.As(err, &refusal) && refusal.Status/100 == 4 && refusal.Status != http.StatusTooManyRequests
}
