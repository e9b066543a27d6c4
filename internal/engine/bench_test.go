package engine

import (
	"context"
	"crypto/rand"
	"fmt"
	"io"
	"iter"
	"log/slog"
	mathrand "math/rand/v2"
	"net/http"
	"net/http/httptest"
	"runtime"
	"strings"
	"sync"
	"testing"
	"time"

	"ensue/internal/config"
	"ensue/internal/ingest"
	"ensue/internal/ingest/input"
	"ensue/internal/ingest/web"
	"ensue/schemas"
	"ensue/stages"
)

const (
	liveFeeds = 500
	deadFeeds = 10
	// A feed shows its newest feedWindow items, and gains feedStep items whenever it has been read, up to feedItems.
	feedWindow = 20
	feedStep   = 4
	feedItems  = 200
)

// These are the bad answers that a feed may give.
const (
	neverAnswers = iota
	serverError
	randomBytes
	notAFeed
	halfAFeed
	brokenConnection
	badAnswers
)

// flakyFeeds serves feed n at the path /n. A third of the answers are bad, and the dead feeds never answer.
type flakyFeeds struct {
	mu sync.Mutex
	// read marks the items that have reached the source, and arrived counts them.
	read    [liveFeeds][feedItems]bool
	arrived int
	// next is the item after the newest item that has been read, for each feed.
	next   [liveFeeds]int
	faults int
}

func (f *flakyFeeds) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	var feed int
	_, _ = fmt.Sscanf(r.URL.Path, "/%d", &feed)
	answer := mathrand.N(3 * badAnswers)
	if feed >= liveFeeds {
		answer = neverAnswers
	}
	if answer < badAnswers {
		f.mu.Lock()
		f.faults++
		f.mu.Unlock()
	}
	switch answer {
	case neverAnswers:
		<-r.Context().Done()
	case serverError:
		w.WriteHeader(http.StatusInternalServerError)
	case randomBytes:
		_, _ = io.CopyN(w, rand.Reader, mathrand.N[int64](200_000))
	case notAFeed:
		fmt.Fprint(w, "<html><p>Back soon.")
	case halfAFeed, brokenConnection:
		body := f.render(feed, w.Header())
		fmt.Fprint(w, body[:len(body)/2])
		if answer == brokenConnection {
			w.(http.Flusher).Flush()
			panic(http.ErrAbortHandler)
		}
	default:
		body := f.render(feed, w.Header())
		http.ServeContent(w, r, "", time.Time{}, strings.NewReader(body))
	}
}

// render returns a feed as it now stands, and sets its ETag. The text of an item starts with its feed and its number.
func (f *flakyFeeds) render(feed int, header http.Header) string {
	const format = "<item><guid>%d/%d</guid><description>%[1]d %[2]d %s</description></item>"
	f.mu.Lock()
	defer f.mu.Unlock()
	end := min(f.next[feed]+feedStep, feedItems)
	header.Set("ETag", fmt.Sprintf(`"%d"`, end))
	var body strings.Builder
	body.WriteString("<rss><channel><title>Feed</title>")
	for item := max(0, end-feedWindow); item < end; item++ {
		fmt.Fprintf(&body, format, feed, item, strings.Repeat("The dam leaks. ", 10))
	}
	body.WriteString("</channel></rss>")
	return body.String()
}

// markRead moves a feed on past an item. It reports whether this item brings the number that have arrived to goal.
func (f *flakyFeeds) markRead(d *schemas.Document, goal int) bool {
	var feed, item int
	_, _ = fmt.Sscan(d.Text, &feed, &item)
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.read[feed][item] {
		return false
	}
	f.read[feed][item] = true
	f.next[feed] = max(f.next[feed], item+1)
	f.arrived++
	return f.arrived == goal
}

// liveMB returns the memory that is in use after a collection.
func liveMB() float64 {
	var m runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&m)
	return float64(m.HeapAlloc+m.StackInuse) / 1e6
}

// followFeeds sends the items of some feeds to the log until ctx ends. It shows each item to see first.
func (h harness) followFeeds(ctx context.Context, addresses []string, see func(*schemas.Document)) {
	reader, err := ingest.Open(addresses, ingest.Options{
		Follow: true,
		Poll:   500 * time.Millisecond,
		State:  h.Data + "/feeds",
		Web:    web.Options{Timeout: time.Second},
	})
	h.check(err)
	documents := func(records iter.Seq[input.Record]) iter.Seq[schemas.Record] {
		return func(yield func(schemas.Record) bool) {
			for record := range records {
				if record.Err != nil {
					h.Error(record.Err)
					continue
				}
				see(record.Document)
				if !yield(record.Document) {
					return
				}
			}
		}
	}
	source := func(ctx context.Context, send func(iter.Seq[schemas.Record]) error) error {
		return reader.Run(ctx, func(records iter.Seq[input.Record]) error { return send(documents(records)) })
	}
	h.with(func(p *Pipeline) {
		h.check(p.Run(ctx, RunOptions{Follow: true, Stages: []string{config.SourceName}, Source: source}))
	})
}

// BenchmarkFeeds follows flaky feeds onto the embedded log, with four restarts. Each item must arrive exactly once.
func BenchmarkFeeds(b *testing.B) {
	const runs, allItems = 5, liveFeeds * feedItems
	slog.SetDefault(slog.New(slog.DiscardHandler))
	feeds := new(flakyFeeds)
	server := httptest.NewServer(feeds)
	defer server.Close()
	var addresses []string
	for feed := range liveFeeds + deadFeeds {
		addresses = append(addresses, fmt.Sprint(server.URL, "/", feed))
	}
	h := harness{b, stages.Config{Data: b.TempDir(), Stages: []config.Stage{
		{Name: "preprocess", Kind: "preprocess", From: config.DocumentsTopic, To: config.AnnotationsTopic},
	}}}
	for n := 1; n <= runs; n++ {
		// Only the last run is given time to finish what it has read.
		var grace time.Duration
		if n == runs {
			grace = 2 * time.Second
		}
		ctx, stop := context.WithCancel(b.Context())
		h.followFeeds(ctx, addresses, func(d *schemas.Document) {
			if feeds.markRead(d, allItems*n/runs) {
				b.ReportMetric(liveMB(), fmt.Sprintf("live-MB-at-%03d%%", 100*n/runs))
				time.AfterFunc(grace, stop)
			}
		})
		stop()
	}

	sent := h.tail(config.DocumentsTopic)
	ids := map[string]bool{}
	for _, d := range sent {
		ids[d.Head().ID] = true
	}
	if len(sent) != allItems || len(ids) != allItems {
		b.Errorf("the topic has %d records of %d items, want %d of each", len(sent), len(ids), allItems)
	}
	b.ReportMetric(float64(len(sent)), "items")
	b.ReportMetric(float64(feeds.faults), "faults")
}
