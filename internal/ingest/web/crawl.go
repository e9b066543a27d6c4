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

	"ensue/internal/sys"
)

const (
	// mostHosts is how many hosts a client remembers.
	mostHosts = 2000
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
	policy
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
	case !rules.allows(u):
		return nil, errors.New("the site's robots.txt forbids it")
	case time.Until(h.next) > max(longestTurn, c.HostDelay):
		return nil, fmt.Errorf("%w until %s", errBusy, h.next.Format(time.TimeOnly))
	}
	if err := sys.Sleep(ctx, time.Until(h.next)); err != nil {
		return nil, err
	}

	response, err := c.get(ctx, query{url: u, header: http.Header{"Accept": {"text/html, application/xhtml+xml"}}})
	h.next = time.Now().Add(max(c.HostDelay, rules.delay))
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
	return robots{policy: parseRobots(file), expires: time.Now().Add(robotsLife)}
}

// fetchRobots returns the start of a site's robots.txt, which is empty if the site has no such file.
func (c *Client) fetchRobots(ctx context.Context, page *url.URL) (string, error) {
	address := &url.URL{Scheme: page.Scheme, Host: page.Host, Path: robotsPath}
	// One more byte tells whether the limit cuts a line.
	response, err := c.get(ctx, query{url: address, follow: true, head: mostRobotsBytes + 1})
	if isMissing(err) {
		return "", nil
	}
	if err != nil {
		return "", err
	}
	defer response.Close()
	file, err := io.ReadAll(response)
	return string(file), err
}

// isMissing reports whether an error means that a site has no robots.txt to give. That is so for an answer
// with no content, for redirects that lead nowhere, and for a 4xx status other than a plea to slow down.
func isMissing(err error) bool {
	refusal, refused := errors.AsType[*Refusal](err)
	if !refused {
		return errors.Is(err, errRedirects)
	}
	status := refusal.Status
	return status < 500 && status != http.StatusTooManyRequests && status != http.StatusPartialContent
}
