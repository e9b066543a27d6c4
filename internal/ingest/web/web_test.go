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
	handler http.HandlerFunc

	mu               sync.Mutex
	dialed, requests []string
}

func (w *world) client(t *testing.T, o Options) *Client {
	o.Resolve = func(_ context.Context, _, host string) (addresses []netip.Addr, _ error) {
		found := map[string]string{"intranet.example": "10.0.0.7", "both.example": "203.0.113.9 ::1", "localhost": "127.0.0.1"}[host]
		if found == "" {
			found = "203.0.113.1"
		}
		for a := range strings.FieldsSeq(found) {
			addresses = append(addresses, netip.MustParseAddr(a))
		}
		return addresses, nil
	}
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
	w.dialed, w.requests = append(w.dialed, address), append(w.requests, fmt.Sprint(time.Now().Second(), " ", request.Host, request.URL.Path))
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
	for _, host := range strings.Fields(`127.0.0.1 localhost 10.1.2.3 172.16.0.1 192.168.1.1 169.254.1.1 100.64.0.1 0.0.0.0 [::1] [::] [fe80::1%25eth0] [fd00::1]
		[::ffff:10.0.0.1] [64:ff9b::a00:1] [2002:a00:1::] 224.0.0.1 intranet.example both.example`) {
		link := "http://" + host + "/x"
		redirect, _ := Parse("http://news.example/?to=" + url.QueryEscape(link))
		_, direct := c.Crawl(t.Context(), link)
		_, redirected := c.Crawl(t.Context(), redirect.String())
		_, moved := c.Get(t.Context(), redirect, "news.example", nil)
		if !errors.Is(direct, ErrPrivate) || !errors.Is(redirected, ErrPrivate) || !errors.Is(moved, ErrPrivate) {
			t.Errorf("%s gave %v; %v; %v", host, direct, redirected, moved)
		}
	}
	if slices.Sort(w.dialed); !slices.Equal(slices.Compact(w.dialed), []string{"203.0.113.1:80", "news.example:80"}) {
		t.Errorf("dialed %q", w.dialed)
	}
	if _, err := c.Crawl(t.Context(), "http://news.example/?to=ftp://news.example/x"); err == nil || !strings.Contains(err.Error(), "http://") {
		t.Errorf("another scheme gave %v", err)
	}
	proxied := w.client(t, Options{Proxy: http.ProxyURL(&url.URL{Scheme: "http", Host: "proxy.example:3128"})})
	if _, err := proxied.Crawl(t.Context(), "http://intranet.example/"); !errors.Is(err, ErrPrivate) {
		t.Errorf("through a proxy: %v", err)
	}
	inside, _ := Parse("http://intranet.example/")
	_, named := c.Get(t.Context(), inside, "intranet.example", nil)
	_, allowed := w.client(t, Options{AllowPrivate: true}).Crawl(t.Context(), inside.String())
	_, public := proxied.Crawl(t.Context(), "http://news.example/")
	if err := errors.Join(named, allowed, public); err != nil {
		t.Error(err)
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
		for _, step := range [][2]string{
			{"a.example/1", "<nil>"}, {"b.example/1", "<nil>"}, {"b.example/?to=http://a.example/private/1", "robots.txt forbids"}, {"a.example/2", "<nil>"},
			{"c.example/1", "robots.txt cannot be read"}, {"b.example/talk.mp3", "not a web page"}, {"b.example/busy", "429"}, {"b.example/2", "asks for no more"},
		} {
			if _, err := c.Crawl(t.Context(), "http://"+step[0]); !strings.Contains(fmt.Sprint(err), step[1]) {
				t.Errorf("%s gave %v, want %s", step[0], err, step[1])
			}
		}
		want := "0 a.example/robots.txt, 0 a.example/1, 0 b.example/robots.txt, 0 b.example/1, 2 b.example/, 5 a.example/2, 5 c.example/robots.txt, 5 b.example/talk.mp3, 7 b.example/busy"
		if got := strings.Join(w.requests, ", "); got != want {
			t.Errorf("the seconds and the requests are %s", got)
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
	for path, want := range map[string]string{"/loop": "10 redirects", "/huge": "size limit of 32 MiB", "/slow": "time limit of 50ms", "/long": fmt.Sprint(3 * inMemory)} {
		c := w.client(t, Options{Timeout: map[string]time.Duration{"/slow": 50 * time.Millisecond}[path]})
		r, err := c.Get(t.Context(), &url.URL{Scheme: "http", Host: "a.example", Path: path}, "", nil)
		got := fmt.Sprint(err)
		if err == nil {
			n, _ := io.Copy(io.Discard, r)
			got = fmt.Sprint(n, r.Close())
		}
		if !strings.Contains(got, want) {
			t.Errorf("%s gave %s, want %s", path, got, want)
		}
	}
}
