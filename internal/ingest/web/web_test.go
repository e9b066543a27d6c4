package web

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"net/url"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"
)

// A world is a network in memory. Nothing in these tests opens a socket.
type world struct {
	// handler answers every request, except that a request with the query ?to=ADDRESS is redirected there.
	handler http.HandlerFunc

	mu sync.Mutex
	// dialed has the address of each connection.
	dialed []string
	// requests has the second, the host and the path of each request.
	requests []string
}

// resolve gives every name one public address, except for a few names that have private addresses.
func resolve(_ context.Context, _, host string) ([]netip.Addr, error) {
	switch host {
	case "intranet.example":
		return []netip.Addr{netip.MustParseAddr("10.0.0.7")}, nil
	case "both.example":
		return []netip.Addr{netip.MustParseAddr("203.0.113.9"), netip.MustParseAddr("::1")}, nil
	case "localhost":
		return []netip.Addr{netip.MustParseAddr("127.0.0.1")}, nil
	}
	return []netip.Addr{netip.MustParseAddr("203.0.113.1")}, nil
}

// client returns a client whose every connection is a pipe to the world.
func (w *world) client(t *testing.T, o Options) *Client {
	o.Resolve = resolve
	o.Dial = func(_ context.Context, _, address string) (net.Conn, error) {
		near, far := net.Pipe()
		go w.serve(address, far)
		return near, nil
	}
	if o.Proxy == nil {
		o.Proxy = http.ProxyURL(nil)
	}
	c := New(o)
	t.Cleanup(c.Close)
	return c
}

func (w *world) serve(address string, conn net.Conn) {
	defer conn.Close()
	request, err := http.ReadRequest(bufio.NewReader(conn))
	if err != nil {
		return
	}
	w.mu.Lock()
	w.dialed = append(w.dialed, address)
	w.requests = append(w.requests, fmt.Sprint(time.Now().Second(), " ", request.Host, request.URL.Path))
	w.mu.Unlock()
	answer := httptest.NewRecorder()
	if to := request.URL.Query().Get("to"); to != "" {
		http.Redirect(answer, request, to, http.StatusFound)
	} else if w.handler != nil {
		w.handler(answer, request)
	}
	response := answer.Result()
	response.Close = true
	_ = response.Write(conn)
}

func TestLinksDoNotLeadIntoPrivateNetworks(t *testing.T) {
	var w world
	c := w.client(t, Options{})
	privateHosts := []string{
		"127.0.0.1", "10.1.2.3", "172.16.0.1", "192.168.1.1", "169.254.1.1", "100.64.0.1", "0.0.0.0", "224.0.0.1",
		"[::1]", "[::]", "[fe80::1%25eth0]", "[fd00::1]", "[::ffff:10.0.0.1]", "[64:ff9b::a00:1]", "[2002:a00:1::]",
		"localhost", "intranet.example", "both.example",
	}
	for _, host := range privateHosts {
		link := "http://" + host + "/x"
		redirect, _ := Parse("http://news.example/?to=" + url.QueryEscape(link))
		_, direct := c.Crawl(t.Context(), link)
		_, redirected := c.Crawl(t.Context(), redirect.String())
		_, moved := c.Get(t.Context(), redirect, "news.example", nil)
		if !errors.Is(direct, ErrPrivate) || !errors.Is(redirected, ErrPrivate) || !errors.Is(moved, ErrPrivate) {
			t.Errorf("%s gave %v; %v; %v", host, direct, redirected, moved)
		}
	}
	slices.Sort(w.dialed)
	if !slices.Equal(slices.Compact(w.dialed), []string{"203.0.113.1:80", "news.example:80"}) {
		t.Errorf("dialed %q", w.dialed)
	}
}

func TestRedirectsDoNotLeadToOtherSchemes(t *testing.T) {
	var w world
	_, err := w.client(t, Options{}).Crawl(t.Context(), "http://news.example/?to=ftp://news.example/x")
	if err == nil || !strings.Contains(err.Error(), "http://") {
		t.Errorf("another scheme gave %v", err)
	}
}

func TestTheGuardHoldsThroughAProxy(t *testing.T) {
	var w world
	c := w.client(t, Options{Proxy: http.ProxyURL(&url.URL{Scheme: "http", Host: "proxy.example:3128"})})
	if _, err := c.Crawl(t.Context(), "http://intranet.example/"); !errors.Is(err, ErrPrivate) {
		t.Errorf("a private host gave %v", err)
	}
	if _, err := c.Crawl(t.Context(), "http://news.example/"); err != nil {
		t.Errorf("a public host gave %v", err)
	}
}

func TestTheUserMayChooseAPrivateHost(t *testing.T) {
	var w world
	inside := &url.URL{Scheme: "http", Host: "intranet.example", Path: "/"}
	if _, err := w.client(t, Options{}).Get(t.Context(), inside, inside.Host, nil); err != nil {
		t.Errorf("the trusted host gave %v", err)
	}
	if _, err := w.client(t, Options{AllowPrivate: true}).Crawl(t.Context(), inside.String()); err != nil {
		t.Errorf("with AllowPrivate, a link gave %v", err)
	}
}

func TestCrawlingHasManners(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		w := world{handler: func(w http.ResponseWriter, r *http.Request) {
			switch r.Host + r.URL.Path {
			case "a.example/robots.txt":
				fmt.Fprint(w, "User-agent: *\nDisallow: /\n\nUser-agent: ensue\nDisallow: /private\nCrawl-delay: 5\n")
			case "b.example/robots.txt":
				w.WriteHeader(http.StatusNotFound)
			case "c.example/robots.txt":
				w.WriteHeader(http.StatusInternalServerError)
			case "b.example/busy":
				w.Header().Set("Retry-After", "3600")
				w.WriteHeader(http.StatusTooManyRequests)
			case "b.example/talk.mp3":
				w.Header().Set("Content-Type", "audio/mpeg")
			}
		}}
		c := w.client(t, Options{HostDelay: 2 * time.Second})
		for _, step := range []struct{ page, want string }{
			{"a.example/1", "<nil>"},
			{"b.example/1", "<nil>"},
			{"b.example/?to=http://a.example/private/1", "robots.txt forbids"},
			{"a.example/2", "<nil>"},
			{"c.example/1", "robots.txt cannot be read"},
			{"b.example/talk.mp3", "not a web page"},
			{"b.example/busy", "429"},
			{"b.example/2", "asks for no more"},
		} {
			if _, err := c.Crawl(t.Context(), "http://"+step.page); !strings.Contains(fmt.Sprint(err), step.want) {
				t.Errorf("%s gave %v, want %s", step.page, err, step.want)
			}
		}
		want := []string{
			"0 a.example/robots.txt",
			"0 a.example/1",
			"0 b.example/robots.txt",
			"0 b.example/1",
			"2 b.example/",
			"5 a.example/2",
			"5 c.example/robots.txt",
			"5 b.example/talk.mp3",
			"7 b.example/busy",
		}
		if !slices.Equal(w.requests, want) {
			t.Errorf("the seconds and the requests are %q", w.requests)
		}
	})
}

func TestLimits(t *testing.T) {
	w := world{handler: func(w http.ResponseWriter, r *http.Request) {
		switch r.URL.Path {
		case "/loop":
			http.Redirect(w, r, "/loop", http.StatusFound)
		case "/huge":
			_, _ = w.Write(make([]byte, mostBytes+1))
		case "/long":
			_, _ = w.Write(make([]byte, 3*inMemory))
		case "/slow":
			<-t.Context().Done()
		}
	}}
	for _, c := range []struct {
		path    string
		timeout time.Duration
		want    string
	}{
		{path: "/loop", want: "10 redirects"},
		{path: "/huge", want: "size limit of 32 MiB"},
		{path: "/slow", timeout: 50 * time.Millisecond, want: "time limit of 50ms"},
		{path: "/long", want: fmt.Sprint(3 * inMemory)},
	} {
		client := w.client(t, Options{Timeout: c.timeout})
		r, err := client.Get(t.Context(), &url.URL{Scheme: "http", Host: "a.example", Path: c.path}, "", nil)
		got := fmt.Sprint(err)
		if err == nil {
			n, _ := io.Copy(io.Discard, r)
			got = fmt.Sprint(n, r.Close())
		}
		if !strings.Contains(got, c.want) {
			t.Errorf("%s gave %s, want %s", c.path, got, c.want)
		}
	}
}
