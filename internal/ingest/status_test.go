package ingest

import (
	"errors"
	"fmt"
	"iter"
	"net/http"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"ensue/internal/ingest/input"
	"ensue/schemas"
)

func TestABadItemIsRejectedOnce(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		huge := "2 " + strings.Repeat("x", schemas.MaxText+1)
		feed := rss("1 Leaks.", huge)
		handler := func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, feed) }
		o := Options{Poll: time.Minute, State: t.TempDir(), Web: served(handler)}
		const address = "http://news.example/rss"
		bad := collect(t, o, address)[1]
		id, content := bad.Salvage()
		if !bad.Fleeting || id != "http://news.example/2" || len(content) < schemas.MaxText {
			t.Errorf("the record %s has %d bytes, and Fleeting is %t", id, len(content), bad.Fleeting)
		}
		if again := collect(t, o, address)[1]; again.Err == nil || again.Fleeting {
			t.Errorf("read again, it has the error %v, and Fleeting is %t", again.Err, again.Fleeting)
		}
		feed = rss("3 Floods.", "1 Leaks.", huge)
		expect(t, follow(t, o, 90*time.Second, address), "0 Floods.")
		feed = rss("3 Floods.", "1 Leaks.", "2 Mended.")
		expect(t, follow(t, o, 90*time.Second, address), "0 Mended.")
		statuses, err := Statuses(o.State)
		if err != nil || statuses[0].Sent != 3 || statuses[0].Rejected != 1 {
			t.Errorf("the statuses are %+v (%v)", statuses, err)
		}
	})
}

func TestAFollowedAddressSendsEachChange(t *testing.T) {
	events := func(predicate string) string { return `{"id": "a", "events": [{"predicate": "` + predicate + `"}]}` }
	for path, versions := range map[string][2]string{
		"/a.jsonl": {events("sink.01"), events("leak.01")},
		"/a.txt":   {"It sinks.", "It leaks."},
	} {
		synctest.Test(t, func(t *testing.T) {
			turns := []int{0, 0, 1, 1, 0}
			handler := func(w http.ResponseWriter, _ *http.Request) {
				fmt.Fprint(w, versions[turns[0]])
				turns = turns[min(1, len(turns)-1):]
			}
			got := follow(t, Options{Poll: time.Minute, Web: served(handler)}, time.Hour, "http://news.example"+path)
			expect(t, got, "0 ", "2 ", "4 ")
		})
	}
}

func TestAChangedFileHasOnlyItsNewArticlesFetched(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		path := t.TempDir() + "/a.rss"
		write(t, path, rss("1 Leaks."))
		go func() {
			time.Sleep(time.Minute)
			write(t, path, rss("2 Floods.", "1 Leaks."))
		}()
		handler := func(w http.ResponseWriter, r *http.Request) { fmt.Fprintf(w, "<p>This is page %s.", r.URL.Path) }
		got := follow(t, Options{Articles: true, Web: served(handler)}, 3*time.Minute, path)
		expect(t, got, "0 This is page /1.", "1 This is page /2.")
	})
}

func TestOnlyTheFeedsOfARunningOrTheLastRunAreFollowed(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		handler := func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, rss("1 Leaks.")) }
		o := Options{Poll: time.Minute, State: t.TempDir(), Web: served(handler)}
		followed := func() (names []string) {
			statuses, err := Statuses(o.State)
			if err != nil {
				t.Fatal(err)
			}
			for _, s := range statuses {
				if s.Followed || !s.NextPoll.IsZero() {
					names = append(names, s.Address)
				}
			}
			return names
		}
		follow(t, o, time.Minute, "http://a.example/", "http://b.example/")
		expect(t, followed(), "a.example~", "b.example~")
		follow(t, o, time.Minute, "http://b.example/", "http://c.example/")
		expect(t, followed(), "b.example~", "c.example~")

		go follow(t, o, 5*time.Minute, "http://a.example/")
		time.Sleep(time.Minute)
		follow(t, o, time.Minute, "http://d.example/")
		expect(t, followed(), "a.example~", "d.example~")
		time.Sleep(time.Hour)
		if err := ForgetEndedRuns(o.State); err != nil {
			t.Fatal(err)
		}
		expect(t, followed())
	})
}

func TestAFiniteRunSendsAllItsInputsTogether(t *testing.T) {
	handler := func(w http.ResponseWriter, r *http.Request) { fmt.Fprint(w, rss("1 From "+r.Host)) }
	o := Options{State: t.TempDir(), Web: served(handler)}
	full := errors.New("the disk is full")
	for _, outcome := range []error{full, nil} {
		o.Stdin = strings.NewReader("From a pipe")
		r, err := Open([]string{"http://a.example/", "-", "http://b.example/"}, o)
		if err != nil {
			t.Fatal(err)
		}
		err = r.Run(t.Context(), func(records iter.Seq[input.Record]) error {
			var texts []string
			for record := range records {
				texts = append(texts, describe(record))
			}
			slices.Sort(texts)
			expect(t, texts, "From a pipe", "From a.example", "From b.example")
			return outcome
		})
		statuses, _ := Statuses(o.State)
		if saved := len(statuses) == 2; !errors.Is(err, outcome) || saved != (outcome == nil) {
			t.Errorf("a send that gave %v left %v and %v", outcome, err, statuses)
		}
	}
}
