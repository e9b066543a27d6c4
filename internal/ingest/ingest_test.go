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

func write(t testing.TB, path, content string) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
}

func describe(r input.Record) string {
	if r.Err != nil {
		return r.Place + ": " + r.Err.Error()
	}
	if r.Events != nil {
		return r.Events.ID
	}
	return r.Document.Text
}

// readAll reads some inputs once, and describes each record, or the error of Open.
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

// expect checks that each line starts with the string that is wanted for it.
func expect(t *testing.T, got []string, want ...string) {
	t.Helper()
	if !slices.EqualFunc(got, want, strings.HasPrefix) {
		t.Errorf("got\n%q\nwant\n%q", got, want)
	}
}

// served answers every address from a handler in memory, so that a test opens no socket and can use a fake clock.
func served(handler http.HandlerFunc) web.Options {
	return web.Options{
		Proxy: http.ProxyURL(nil),
		Resolve: func(context.Context, string, string) ([]netip.Addr, error) {
			return []netip.Addr{netip.MustParseAddr("203.0.113.1")}, nil
		},
		Dial: func(context.Context, string, string) (net.Conn, error) {
			near, far := net.Pipe()
			go answer(far, handler)
			return near, nil
		},
	}
}

// answer serves one request on a connection, and closes the connection.
func answer(conn net.Conn, handler http.HandlerFunc) {
	defer conn.Close()
	request, err := http.ReadRequest(bufio.NewReader(conn))
	if err != nil {
		return
	}
	recorder := httptest.NewRecorder()
	handler(recorder, request)
	response := recorder.Result()
	response.Close = true
	_ = response.Write(conn)
}

// rss makes a feed with no GUIDs. Each item is given as the path of its link, a space, and its text.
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
	if err != nil {
		return []string{err.Error()}
	}
	var mu sync.Mutex
	start := time.Now()
	err = r.Run(ctx, func(records iter.Seq[input.Record]) error {
		for record := range records {
			mu.Lock()
			lines = append(lines, fmt.Sprint(int(time.Since(start).Minutes()), " ", describe(record)))
			mu.Unlock()
		}
		return nil
	})
	if !errors.Is(err, context.DeadlineExceeded) {
		t.Error(err)
	}
	return lines
}

func TestFolders(t *testing.T) {
	t.Chdir(t.TempDir())
	write(t, "in/a.TXT", "One.")
	write(t, "in/.hidden.txt", "x")
	write(t, "in/photo.png", "x")
	write(t, "in/b/list.json", `[{"text": "Two."}]`)
	write(t, "in/c.txt", "caf\xe9")
	write(t, "in/data/feeds/x.json", "x")
	write(t, "empty/x.png", "")

	expect(t, readAll(t, Options{Own: []string{"in/data"}}, "in"), "One.", "Two.", "in/c.txt: the text is not UTF-8")
	expect(t, readAll(t, Options{}, "empty"), "the folder empty has no file")
	expect(t, readAll(t, Options{}, "in", "typo.txt"), "stat typo.txt: no such file")
	expect(t, readAll(t, Options{}, "ftp://news.example"),
		"ftp://news.example is not an address that starts with http")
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
		got := follow(t, Options{}, 4*time.Minute, dir)
		if !slices.Equal(got, []string{"1 aaaaaaaaaa", "2 Corrected."}) {
			t.Errorf("got %q", got)
		}
	})
}

func TestWhatWasSeenSurvivesARestart(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		feed := rss("1 Leaks.")
		unchanged := 0
		handler := func(w http.ResponseWriter, r *http.Request) {
			tag := fmt.Sprintf(`"%d"`, len(feed))
			w.Header().Set("ETag", tag)
			if r.Header.Get("If-None-Match") == tag {
				unchanged++
				w.WriteHeader(http.StatusNotModified)
				return
			}
			fmt.Fprint(w, feed)
		}
		o := Options{Poll: time.Minute, State: t.TempDir(), Web: served(handler)}
		const (
			address    = "http://ida:secret@news.example/rss?api_key=secret"
			threePolls = 150 * time.Second
		)
		expect(t, follow(t, o, threePolls, address), "0 Leaks.")
		expect(t, follow(t, o, threePolls, address))
		feed = rss("2 Floods.", "1 Leaks.")
		expect(t, follow(t, o, threePolls, address), "0 Floods.")
		feed = rss("1 Bursts.")
		expect(t, follow(t, o, threePolls, address), "0 Bursts.")
		feed = rss("2 Floods.", "1 Leaks.")
		expect(t, follow(t, o, threePolls, address), "0 Leaks.")
		if unchanged != 11 {
			t.Errorf("%d polls were unchanged, want 11", unchanged)
		}
		statuses, err := Statuses(o.State)
		if err != nil {
			t.Fatal(err)
		}
		if s := statuses[0]; s.Sent != 4 || s.Items != 2 || strings.Contains(s.Address, "secret") {
			t.Errorf("the status is %+v", s)
		}
		// Without --follow an address is like a file.
		expect(t, readAll(t, o, address), "Floods.", "Leaks.")
	})
}

func TestAnItemThatWasNotSentIsNotSeen(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		handler := func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, rss("1 Leaks.")) }
		o := Options{Follow: true, Poll: time.Minute, State: t.TempDir(), Web: served(handler)}
		r, err := Open([]string{"http://news.example/"}, o)
		if err != nil {
			t.Fatal(err)
		}
		full := errors.New("the disk is full")
		err = r.Run(t.Context(), func(records iter.Seq[input.Record]) error {
			if len(slices.Collect(records)) > 0 {
				return full
			}
			return nil
		})
		if !errors.Is(err, full) {
			t.Error(err)
		}
		expect(t, follow(t, o, time.Second, "http://news.example/"), "0 Leaks.")
	})
}

func TestFeedsThatFail(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var mu sync.Mutex
		start := time.Now()
		polls := map[string][]time.Duration{}
		handler := func(w http.ResponseWriter, r *http.Request) {
			mu.Lock()
			polls[r.URL.Path] = append(polls[r.URL.Path], time.Since(start))
			mu.Unlock()
			switch r.URL.Path {
			case "/list":
				fmt.Fprint(w, `<opml><outline xmlUrl="/stalls"/><outline xmlUrl="/busy"/><outline xmlUrl="/parked"/>`+
					`<outline xmlUrl="/quota"/><outline xmlUrl="/moved"/>`+
					`<outline xmlUrl="http://10.0.0.1/rss"/></opml>`)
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
		}
		o := Options{Poll: time.Minute, State: t.TempDir(), Web: served(handler)}
		o.Web.Timeout = 10 * time.Minute
		expect(t, follow(t, o, 20*time.Minute, "http://news.example/list"), "0 Leaks.")
		// The waits are 1, 2, 4 and 8 minutes, and a little more.
		if parked := polls["/parked"]; len(parked) != 5 || parked[4] < 15*time.Minute || len(polls["/good"]) < 18 {
			t.Errorf("the polls are %v", polls)
		}

		statuses, err := Statuses(o.State)
		if err != nil {
			t.Fatal(err)
		}
		var outcomes []string
		for _, s := range statuses {
			outcome := "worked"
			if s.LastSuccess.IsZero() {
				outcome = "failed: " + s.LastError
			}
			outcomes = append(outcomes, outcome)
		}
		slices.Sort(outcomes)
		expect(t, outcomes,
			"failed: 10.0.0.1 is a loopback, private",
			"failed: it is a web page",          // parked
			"failed: it is neither",             // quota
			"failed: it is past the time limit", // stalls
			"failed: the server answered 503",   // busy
			"worked",                            // list
			"worked",                            // moved
		)

		follow(t, o, 110*time.Minute, "http://news.example/busy")
		if len(polls["/busy"]) != 2 || polls["/busy"][1] != 2*time.Hour {
			t.Errorf("a server that asked for two hours was polled at %v", polls["/busy"])
		}
	})
}

func TestArticlesTakeThePlaceOfTeasers(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		fetched := map[string]int{}
		// The answer depends on the path, and on how many times it has been asked for.
		handler := func(w http.ResponseWriter, r *http.Request) {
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
		}
		o := Options{Articles: true, Poll: time.Minute, State: t.TempDir(), Web: served(handler)}
		const address = "http://news.example/rss"
		expect(t, follow(t, o, 5*time.Minute, address),
			"0 The dam leaks, engineers said.", "0 Floods.", "0 Sinks.", "0 Pilots", "1 The ferry sank")
		// Now every page fails, and no teaser may undo its article.
		expect(t, readAll(t, o, address))
	})
}
