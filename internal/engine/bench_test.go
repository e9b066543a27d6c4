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

// liveMB is the memory that is in use after a collection.
func liveMB() float64 {
	var m runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&m)
	return float64(m.HeapAlloc+m.StackInuse) / 1e6
}

// BenchmarkFeeds follows 500 feeds onto the embedded log, with four restarts. A feed gains
// four items whenever it has been read, and a third of the answers are bad. Ten more never answer.
func BenchmarkFeeds(b *testing.B) {
	const feeds, dead, window, step, last = 500, 10, 20, 4, 200
	slog.SetDefault(slog.New(slog.DiscardHandler))
	var mu sync.Mutex
	var read [feeds][last]bool
	var newest [feeds]int
	arrived, faults := 0, 0
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var n int
		_, _ = fmt.Sscanf(r.URL.Path, "/%d", &n)
		fault := mathrand.N(18)
		if n >= feeds {
			fault = 0
		}
		mu.Lock()
		var body strings.Builder
		if fault < 6 {
			faults++
		}
		if fault > 3 {
			top := min(newest[n]+step, last)
			w.Header().Set("ETag", fmt.Sprintf(`"%d"`, top))
			body.WriteString("<rss><channel><title>Feed</title>")
			for i := max(0, top-window); i < top; i++ {
				fmt.Fprintf(&body, "<item><guid>%d/%d</guid><description>%[1]d %[2]d %s</description></item>", n, i, strings.Repeat("The dam leaks. ", 10))
			}
			body.WriteString("</channel></rss>")
		}
		mu.Unlock()
		switch fault {
		case 0:
			<-r.Context().Done()
		case 1:
			w.WriteHeader(http.StatusInternalServerError)
		case 2:
			_, _ = io.CopyN(w, rand.Reader, mathrand.N[int64](200_000))
		case 3:
			fmt.Fprint(w, "<html><p>Back soon.")
		case 4:
			fmt.Fprint(w, body.String()[:body.Len()/2])
		case 5:
			fmt.Fprint(w, body.String()[:body.Len()/2])
			w.(http.Flusher).Flush()
			panic(http.ErrAbortHandler)
		default:
			http.ServeContent(w, r, "", time.Time{}, strings.NewReader(body.String()))
		}
	}))
	defer server.Close()
	var names []string
	for n := range feeds + dead {
		names = append(names, fmt.Sprint(server.URL, "/", n))
	}
	settings := stages.Config{Data: b.TempDir(), Stages: []config.Stage{{Name: "preprocess", Kind: "preprocess", From: config.DocumentsTopic, To: config.AnnotationsTopic}}}
	o := ingest.Options{Follow: true, Poll: 500 * time.Millisecond, State: settings.Data + "/feeds", Web: web.Options{Timeout: time.Second}}
	h := harness{b, settings}
	for part := 1; part <= 5; part++ {
		ctx, stop := context.WithCancel(b.Context())
		r, err := ingest.Open(names, o)
		h.check(err)
		// note moves the server on, once the source has read an item.
		note := func(d *schemas.Document) {
			var n, i int
			_, _ = fmt.Sscan(d.Text, &n, &i)
			mu.Lock()
			defer mu.Unlock()
			if !read[n][i] {
				read[n][i], newest[n], arrived = true, max(newest[n], i+1), arrived+1
				if arrived == feeds*last*part/5 {
					b.ReportMetric(liveMB(), fmt.Sprintf("live-MB-at-%03d%%", 20*part))
					// Only the last run is given time to finish what it has read.
					time.AfterFunc(time.Duration(part/5)*2*time.Second, stop)
				}
			}
		}
		h.with(func(p *Pipeline) {
			h.check(p.Run(ctx, RunOptions{Follow: true, Stages: []string{config.SourceName}, Source: func(ctx context.Context, send func(iter.Seq[schemas.Record]) error) error {
				return r.Run(ctx, func(records iter.Seq[input.Record]) error {
					return send(func(yield func(schemas.Record) bool) {
						for record := range records {
							if record.Err != nil {
								b.Error(record.Err)
							} else if note(record.Document); !yield(record.Document) {
								return
							}
						}
					})
				})
			}}))
		})
		stop()
	}
	all, ids := h.tail(config.DocumentsTopic), map[string]bool{}
	for _, d := range all {
		ids[d.Head().ID] = true
	}
	if len(all) != feeds*last || len(ids) != len(all) {
		b.Errorf("the topic has %d records of %d items, want %d of each", len(all), len(ids), feeds*last)
	}
	b.ReportMetric(float64(len(all)), "items")
	b.ReportMetric(float64(faults), "faults")
}
