package web

import (
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"time"

	lru "github.com/hashicorp/golang-lru/v2"
)

// Agent names ensue to servers, and in robots.txt.
const Agent = "ensue"

const (
	mostBytes     = 32 << 20
	mostRedirects = 10
)

// Options configure a Client.
type Options struct {
	// Timeout limits a whole request, with its redirects and its body. Zero sets no limit.
	Timeout time.Duration
	// HostDelay is the least time between two pages that are crawled from one host.
	HostDelay time.Duration
	// AllowPrivate lets any link lead into the user's own network.
	AllowPrivate bool

	// Resolve, Dial and Proxy let a test replace the network. Where they are nil, the system's are used.
	Resolve func(ctx context.Context, network, host string) ([]netip.Addr, error)
	Dial    func(ctx context.Context, network, address string) (net.Conn, error)
	Proxy   func(*http.Request) (*url.URL, error)
}

// A Client fetches addresses. It is safe for concurrent use.
type Client struct {
	Options
	// open connects to any address.
	open *http.Transport
	// guarded connects only to public addresses, and never through a proxy.
	guarded *http.Transport
	// hosts has the hosts that were crawled most recently, by name.
	hosts *lru.Cache[string, *host]
}

// New returns a client, which must be closed.
func New(o Options) *Client {
	c := &Client{Options: o}
	if c.Resolve == nil {
		c.Resolve = net.DefaultResolver.LookupNetIP
	}
	if c.Dial == nil {
		c.Dial = (&net.Dialer{Timeout: c.Timeout}).DialContext
	}
	if c.Proxy == nil {
		c.Proxy = http.ProxyFromEnvironment
	}
	c.open = &http.Transport{
		Proxy:                  c.Proxy,
		DialContext:            c.Dial,
		ForceAttemptHTTP2:      true,
		TLSHandshakeTimeout:    c.Timeout,
		MaxIdleConns:           100,
		IdleConnTimeout:        30 * time.Second,
		MaxResponseHeaderBytes: 256 << 10,
	}
	c.guarded = c.open.Clone()
	c.guarded.Proxy = nil
	c.guarded.DialContext = c.dialPublic
	c.hosts, _ = lru.New[string, *host](mostHosts)
	return c
}

// Close ends the connections that are idle.
func (c *Client) Close() {
	c.open.CloseIdleConnections()
	c.guarded.CloseIdleConnections()
}

// A Response has its whole body already, so reading it never waits for the server. It must be closed.
type Response struct {
	io.ReadCloser
	Header http.Header
	// Unchanged says that the server answered a conditional request with 304. The body is then empty.
	Unchanged bool
	// redirect is where the response leads, if it is a redirect that was not followed.
	redirect *url.URL
}

// Get fetches an address and follows its redirects. Of the hosts on the way, only the trusted host may be private.
func (c *Client) Get(ctx context.Context, u *url.URL, trusted string, header http.Header) (*Response, error) {
	return c.get(ctx, query{url: u, header: header, trusted: trusted, follow: true})
}

// A query describes a GET request.
type query struct {
	url    *url.URL
	header http.Header
	// trusted is the one host that may be private. It is empty if no host may be.
	trusted string
	// follow says to follow redirects. Without it, the first redirect is the response.
	follow bool
	// head, if it is set, is how many bytes of the body are wanted. A longer body is then no error.
	head int64
}

func (q query) isConditional() bool {
	return q.header.Get("If-None-Match") != "" || q.header.Get("If-Modified-Since") != ""
}

func (q query) checkRedirect(next *http.Request, before []*http.Request) error {
	if !q.follow {
		return http.ErrUseLastResponse
	}
	if len(before) > mostRedirects {
		return errRedirects
	}
	// The header would tell the next server the whole address, with any secret in it.
	next.Header.Del("Referer")
	return nil
}

// get runs a query within the time limit, and keeps the address out of its error.
func (c *Client) get(ctx context.Context, q query) (*Response, error) {
	if c.Timeout > 0 {
		limited, cancel := context.WithTimeout(ctx, c.Timeout)
		defer cancel()
		ctx = limited
	}
	response, err := c.fetch(ctx, q)
	err = Bare(err)
	if errors.Is(err, context.DeadlineExceeded) {
		return nil, fmt.Errorf("%w of %v; --timeout raises that", errSlow, c.Timeout)
	}
	return response, err
}

func (c *Client) fetch(ctx context.Context, q query) (*Response, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, q.url.String(), nil)
	if err != nil {
		return nil, err
	}
	maps.Copy(request.Header, q.header)
	request.Header.Set("User-Agent", Agent+"/1")
	client := http.Client{
		Transport:     route{Client: c, trusted: q.trusted},
		CheckRedirect: q.checkRedirect,
	}
	answer, err := client.Do(request)
	if err != nil {
		return nil, err
	}
	defer answer.Body.Close()

	var content io.Reader = answer.Body
	location, _ := answer.Location()
	redirects := answer.StatusCode/100 == 3 && location != nil
	switch {
	case answer.StatusCode == http.StatusNotModified && q.isConditional():
		return &Response{ReadCloser: http.NoBody, Header: answer.Header, Unchanged: true}, nil
	case redirects && !q.follow:
		return &Response{ReadCloser: http.NoBody, Header: answer.Header, redirect: location}, nil
	case !HasWholeBody(answer.StatusCode):
		return nil, Refused(answer)
	case q.head > 0:
		content = io.LimitReader(content, q.head)
	case answer.ContentLength > mostBytes:
		return nil, errTooLarge
	}
	body, err := spool(content)
	if err != nil {
		return nil, err
	}
	return &Response{ReadCloser: body, Header: answer.Header}, nil
}

// HasWholeBody reports whether a status is a success that comes with all of what was asked for.
func HasWholeBody(status int) bool {
	switch status {
	case http.StatusNoContent, http.StatusResetContent, http.StatusPartialContent:
		return false
	}
	return status/100 == 2
}
