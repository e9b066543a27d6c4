package ingest

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"iter"
	"net"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"ensue/internal/ingest/input"
	"ensue/internal/ingest/web"
)

func write(t testing.TB, files ...string) {
	t.Helper()
	for f := range slices.Chunk(files, 2) {
		if err := errors.Join(os.MkdirAll(filepath.Dir(f[0]), 0o700), os.WriteFile(f[0], []byte(f[1]), 0o600)); err != nil {
			t.Fatal(err)
		}
	}
}

func describe(r input.Record) string {
	if r.Err != nil {
		return r.Place + ": " + r.Err.Error()
	}
	return r.Document.Text
}

func readAll(t *testing.T, o Options, names ...string) (lines []string) {
	r, err := Open(names, o)
	if err != nil {
		return []string{err.Error()}
	}
	for record := range r.Records(t.Context()) {
		lines = append(lines, describe(record))
	}
	return lines
}

func expect(t *testing.T, got []string, want ...string) {
	t.Helper()
	if !slices.EqualFunc(got, want, strings.HasPrefix) {
		t.Errorf("got\n%q\nwant\n%q", got, want)
	}
}

// served answers every address from a handler in memory, so that a test's clock can be a false one.
func served(handler http.HandlerFunc) web.Options {
	return web.Options{
		Proxy: http.ProxyURL(nil),
		Resolve: func(context.Context, string, string) ([]netip.Addr, error) {
			return []netip.Addr{netip.MustParseAddr("203.0.113.1")}, nil
		},
		Dial: func(context.Context, string, string) (net.Conn, error) {
			near, far := net.Pipe()
			go func() {
				defer far.Close()
				if request, err := http.ReadRequest(bufio.NewReader(far)); err == nil {
					answer := httptest.NewRecorder()
					handler(answer, request)
					response := answer.Result()
					response.Close = true
					_ = response.Write(far)
				}
			}()
			return near, nil
		},
	}
}

// rss makes a feed whose items are like "1 text". They have no GUID.
func rss(items ...string) string {
	feed := "<rss><channel>"
	for _, item := range items {
		name, text, _ := strings.Cut(item, " ")
		feed += fmt.Sprintf("<item><link>http://news.example/%s</link><description>%s</description></item>", name, text)
	}
	return feed + "</channel></rss>"
}

// follow runs for a time, and returns each record with the minute that it came in.
func follow(t *testing.T, o Options, d time.Duration, names ...string) (lines []string) {
	ctx, cancel := context.WithTimeout(t.Context(), d)
	defer cancel()
	o.Follow = true
	r, err := Open(names, o)
	var mu sync.Mutex
	if start := time.Now(); err == nil {
		err = r.Run(ctx, func(records iter.Seq[input.Record]) error {
			for record := range records {
				mu.Lock()
				lines = append(lines, fmt.Sprint(int(time.Since(start).Minutes()), " ", describe(record)))
				mu.Unlock()
			}
			return nil
		})
	}
	if !errors.Is(err, context.DeadlineExceeded) {
		t.Fatal(err)
	}
	return lines
}

func TestFolders(t *testing.T) {
	t.Chdir(t.TempDir())
	write(t, "in/a.TXT", "One.", "in/.hidden.txt", "x", "in/photo.png", "x", "in/b/list.json", `[{"text": "Two."}]`, "in/c.txt", "caf\xe9", "in/data/feeds/x.json", "x", "empty/x.png", "")
	expect(t, readAll(t, Options{Own: []string{"in/data"}}, "in"), "One.", "Two.", "in/c.txt: the text is not UTF-8")
	expect(t, readAll(t, Options{}, "empty"), "the folder empty has no file")
	expect(t, readAll(t, Options{}, "in", "typo.txt"), "stat typo.txt: no such file")
	expect(t, readAll(t, Options{}, "ftp://news.example"), "ftp://news.example is not an address that starts with http")
}

func TestAFollowedFolderGivesFilesOnceTheyAreWhole(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		dir := t.TempDir()
		go func() {
			time.Sleep(time.Minute + 100*time.Millisecond)
			for n := range 10 {
				write(t, dir+"/new/a.txt", strings.Repeat("a", n+1))
				time.Sleep(settleTime / 2)
			}
			time.Sleep(time.Minute)
			write(t, dir+"/new/a.txt", "Corrected.")
		}()
		if got := follow(t, Options{}, 4*time.Minute, dir); !slices.Equal(got, []string{"1 aaaaaaaaaa", "2 Corrected."}) {
			t.Errorf("got %q", got)
		}
	})
}

func TestWhatWasSeenSurvivesARestart(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		feed, unchanged := rss("1 Leaks."), 0
		o := Options{Poll: time.Minute, State: t.TempDir(), Web: served(func(w http.ResponseWriter, r *http.Request) {
			tag := fmt.Sprintf("%q", fmt.Sprint(len(feed)))
			if w.Header().Set("ETag", tag); r.Header.Get("If-None-Match") == tag {
				unchanged++
				w.WriteHeader(http.StatusNotModified)
			} else {
				fmt.Fprint(w, feed)
			}
		})}
		const address, threePolls = "http://ida:secret@news.example/rss?api_key=secret", 150 * time.Second
		expect(t, follow(t, o, threePolls, address), "0 Leaks.")
		expect(t, follow(t, o, threePolls, address))
		feed = rss("2 Floods.", "1 Leaks.")
		expect(t, follow(t, o, threePolls, address), "0 Floods.")
		feed = rss("1 Bursts.")
		expect(t, follow(t, o, threePolls, address), "0 Bursts.")
		feed = rss("2 Floods.", "1 Leaks.")
		expect(t, follow(t, o, threePolls, address), "0 Leaks.")
		all, err := Statuses(o.State)
		if err != nil || unchanged != 11 || all[0].Sent != 4 || all[0].Items != 2 || strings.Contains(all[0].Address, "secret") {
			t.Errorf("%d polls were unchanged, and the status is %+v, %v", unchanged, all, err)
		}
		// Without --follow an address is like a file.
		expect(t, readAll(t, o, address), "Floods.", "Leaks.")
	})
}

func TestAnItemThatWasNotSentIsNotSeen(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		o := Options{Follow: true, Poll: time.Minute, State: t.TempDir(), Web: served(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, rss("1 Leaks.")) })}
		r, _ := Open([]string{"http://news.example/"}, o)
		full := errors.New("the disk is full")
		if err := r.Run(t.Context(), func(records iter.Seq[input.Record]) error {
			if len(slices.Collect(records)) > 0 {
				return full
			}
			return nil
		}); !errors.Is(err, full) {
			t.Error(err)
		}
		expect(t, follow(t, o, time.Second, "http://news.example/"), "0 Leaks.")
	})
}

func TestFeedsThatFail(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var mu sync.Mutex
		start, polls := time.Now(), map[string][]time.Duration{}
		o := Options{Poll: time.Minute, State: t.TempDir(), Web: served(func(w http.ResponseWriter, r *http.Request) {
			mu.Lock()
			polls[r.URL.Path] = append(polls[r.URL.Path], time.Since(start))
			mu.Unlock()
			switch r.URL.Path {
			case "/list":
				fmt.Fprint(w, `<opml><outline xmlUrl="/stalls"/><outline xmlUrl="/busy"/><outline xmlUrl="/parked"/><outline xmlUrl="/quota"/><outline xmlUrl="/moved"/><outline xmlUrl="http://10.0.0.1/rss"/></opml>`)
			case "/stalls":
				<-t.Context().Done()
			case "/busy":
				w.Header().Set("Retry-After", "7200")
				w.WriteHeader(http.StatusServiceUnavailable)
			case "/parked":
				fmt.Fprint(w, "<html><p>This domain is for sale.")
			case "/quota":
				fmt.Fprint(w, `{"title": "Error", "description": "The quota is used up."}`)
			case "/moved":
				http.Redirect(w, r, "/good", http.StatusMovedPermanently)
			case "/good":
				fmt.Fprint(w, rss("1 Leaks."))
			}
		})}
		o.Web.Timeout = 10 * time.Minute
		expect(t, follow(t, o, 20*time.Minute, "http://news.example/list"), "0 Leaks.")
		// The waits are 1, 2, 4 and 8 minutes, and a little more.
		if parked := polls["/parked"]; len(parked) != 5 || parked[4] < 15*time.Minute || len(polls["/good"]) < 18 {
			t.Errorf("the polls are %v", polls)
		}
		all, _ := Statuses(o.State)
		var errs []string
		for _, s := range all {
			errs = append(errs, fmt.Sprint(s.LastSuccess.IsZero(), " ", s.LastError))
		}
		expect(t, errs, "true 10.0.0.1 is a loopback, private", "true the server answered 503", "false ", "false ", "true it is a web page", "true it is neither", "true it is past the time limit")
		if follow(t, o, 110*time.Minute, "http://news.example/busy"); len(polls["/busy"]) != 2 || polls["/busy"][1] != 2*time.Hour {
			t.Errorf("a server that asked for two hours was polled at %v", polls["/busy"])
		}
	})
}

func TestArticlesTakeThePlaceOfTeasers(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		fetched := map[string]int{}
		o := Options{Articles: true, Poll: time.Minute, State: t.TempDir(), Web: served(func(w http.ResponseWriter, r *http.Request) {
			fetched[r.URL.Path]++
			switch fmt.Sprint(r.URL.Path, " ", fetched[r.URL.Path]) {
			case "/1 1":
				fmt.Fprint(w, "<html><nav>Home</nav><p>The dam leaks, engineers said.")
			case "/3 1", "/1 2", "/2 2", "/3 3", "/4 2":
				w.WriteHeader(http.StatusServiceUnavailable)
			case "/3 2":
				fmt.Fprint(w, "<p>The ferry sank at noon.")
			case "/4 1":
				fmt.Fprint(w, "<p>We and our partners use cookies to store information on your device.")
			case "/2 1", "/robots.txt 1", "/robots.txt 2":
				w.WriteHeader(http.StatusNotFound)
			default:
				fmt.Fprint(w, rss("1 Leaks.", "2 Floods.", "3 Sinks.", "4 Pilots begin strike after talks collapse."))
			}
		})}
		const address = "http://news.example/rss"
		expect(t, follow(t, o, 5*time.Minute, address), "0 The dam leaks, engineers said.", "0 Floods.", "0 Sinks.", "0 Pilots", "1 The ferry sank")
		// Now every page fails, and no teaser may undo its article.
		expect(t, readAll(t, o, address))
	})
}
