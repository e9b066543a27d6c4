// Package web fetches addresses that cannot be trusted to answer soon, briefly or truthfully.
package web

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"regexp"
	"strconv"
	"time"

	lru "github.com/hashicorp/golang-lru/v2"
)

const (
	// Agent names ensue to servers, and in robots.txt.
	Agent = "ensue"

	mostBytes     = 32 << 20
	mostRedirects = 10
	// longestRetry is the most that a server may ask to be left alone.
	longestRetry = 24 * time.Hour
)

// Options are those of a Client.
type Options struct {
	// Timeout is for a whole request, with its redirects and its body. Zero is 30 seconds.
	Timeout time.Duration
	// HostDelay is the least time between two pages that are crawled from one host.
	HostDelay time.Duration
	// AllowPrivate lets any link lead into the user's own network.
	AllowPrivate bool

	// Resolve, Dial and Proxy are the system's unless a test sets them.
	Resolve func(ctx context.Context, network, host string) ([]netip.Addr, error)
	Dial    func(ctx context.Context, network, address string) (net.Conn, error)
	Proxy   func(*http.Request) (*url.URL, error)
}

// A Client is safe for concurrent use.
type Client struct {
	Options
	// open goes anywhere, and guarded only to public addresses.
	open, guarded *http.Transport
	hosts         *lru.Cache[string, *host]
}

// New returns a client, which must be closed.
func New(o Options) *Client {
	c := &Client{Options: o}
	if c.Timeout = cmp.Or(o.Timeout, 30*time.Second); c.Resolve == nil {
		c.Resolve = net.DefaultResolver.LookupNetIP
	}
	if c.Dial == nil {
		c.Dial = (&net.Dialer{Timeout: c.Timeout}).DialContext
	}
	if c.Proxy == nil {
		c.Proxy = http.ProxyFromEnvironment
	}
	c.open = &http.Transport{
		Proxy: c.Proxy, DialContext: c.Dial, ForceAttemptHTTP2: true, TLSHandshakeTimeout: c.Timeout,
		MaxIdleConns: 100, IdleConnTimeout: 30 * time.Second, MaxResponseHeaderBytes: 256 << 10,
	}
	c.guarded = c.open.Clone()
	c.guarded.Proxy, c.guarded.DialContext = nil, c.dialPublic
	c.hosts, _ = lru.New[string, *host](mostHosts)
	return c
}

// Close ends the connections that are idle.
func (c *Client) Close() {
	c.open.CloseIdleConnections()
	c.guarded.CloseIdleConnections()
}

var scheme = regexp.MustCompile(`^[a-zA-Z][\w+.-]*://`)

// IsAddress tells an address from a path.
func IsAddress(name string) bool { return scheme.MatchString(name) }

// Parse accepts only an address on the web.
func Parse(address string) (*url.URL, error) {
	u, err := url.Parse(address)
	switch {
	case err != nil:
		return nil, fmt.Errorf("an address cannot be read: %w", Bare(err))
	case u.Scheme != "http" && u.Scheme != "https" || u.Hostname() == "":
		return nil, fmt.Errorf("%.200s is not an address that starts with http:// or https://", u.Redacted())
	}
	return u, nil
}

// Bare takes the address out of an error, since it may hold a secret.
func Bare(err error) error {
	if wrapper := new(url.Error); errors.As(err, &wrapper) {
		return wrapper.Err
	}
	return err
}

// A Refusal is a response that says no.
type Refusal struct {
	Status int
	// RetryAfter is zero if the server named no time.
	RetryAfter time.Time
}

func (r *Refusal) Error() string {
	return fmt.Sprintf("the server answered %d %s", r.Status, http.StatusText(r.Status))
}

// Refused returns what a response without a body says.
func Refused(r *http.Response) *Refusal {
	value := r.Header.Get("Retry-After")
	at, _ := http.ParseTime(value)
	if seconds, err := strconv.ParseUint(value, 10, 32); err == nil || errors.Is(err, strconv.ErrRange) {
		at = time.Now().Add(time.Duration(seconds) * time.Second)
	}
	if time.Until(at) > longestRetry {
		at = time.Now().Add(longestRetry)
	}
	return &Refusal{r.StatusCode, at}
}

// A Response has its whole body, so that a slow server holds nothing up once it is being read.
type Response struct {
	io.ReadCloser
	Header http.Header
	// Unchanged answers a conditional request.
	Unchanged bool
	// next is where a redirect that was not followed leads.
	next *url.URL
}

// Get follows redirects. Only the trusted host may be private.
func (c *Client) Get(ctx context.Context, u *url.URL, trusted string, header http.Header) (*Response, error) {
	return c.get(ctx, u, trusted, header, true)
}

var (
	errRedirects = fmt.Errorf("it is past the limit of %d redirects", mostRedirects)
	errSlow      = errors.New("it is past the time limit")
)

// Passing reports whether the same request may well succeed later.
func Passing(err error) bool {
	if r := new(Refusal); errors.As(err, &r) {
		return r.Status >= 500 || r.Status == http.StatusRequestTimeout || r.Status == http.StatusTooManyRequests
	}
	return errors.As(err, new(net.Error)) || errors.Is(err, errSlow) || errors.Is(err, errBusy) || errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF)
}

func (c *Client) get(ctx context.Context, u *url.URL, trusted string, header http.Header, follow bool) (out *Response, err error) {
	ctx, cancel := context.WithTimeout(ctx, c.Timeout)
	defer cancel()
	defer func() {
		if err = Bare(err); errors.Is(err, context.DeadlineExceeded) {
			err = fmt.Errorf("%w of %v; --timeout raises that", errSlow, c.Timeout)
		}
	}()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, u.String(), nil)
	if err != nil {
		return nil, err
	}
	maps.Copy(request.Header, header)
	request.Header.Set("User-Agent", Agent+"/1")
	client := http.Client{Transport: route{c, trusted}, CheckRedirect: func(_ *http.Request, before []*http.Request) error {
		if !follow {
			return http.ErrUseLastResponse
		} else if len(before) > mostRedirects {
			return errRedirects
		}
		return nil
	}}
	r, err := client.Do(request)
	if err != nil {
		return nil, err
	}
	defer r.Body.Close()
	out = &Response{ReadCloser: http.NoBody, Header: r.Header}
	conditional := header.Get("If-None-Match")+header.Get("If-Modified-Since") != ""
	switch next, _ := r.Location(); {
	case r.StatusCode == http.StatusNotModified && conditional:
		out.Unchanged = true
	case r.StatusCode/100 == 3 && next != nil && !follow:
		out.next = next
	case r.StatusCode != http.StatusOK:
		return nil, Refused(r)
	case r.ContentLength > mostBytes:
		return nil, errTooLarge
	default:
		out.ReadCloser, err = spool(r.Body)
	}
	return out, err
}
