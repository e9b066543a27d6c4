package sink

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"net/http/httptest"
	"regexp"
	"strings"
	"sync"
	"testing"

	"ensue/internal/config"
	"ensue/schemas"
)

func strikeAhead() *schemas.Prediction {
	missed := schemas.Expectation{Text: "d", Lemma: "strike", Predicate: "strike.01", Probability: 0.05}
	return &schemas.Prediction{
		Header:    schemas.Header{ID: "=1+1"},
		Title:     "@Pay talks\x1b[2J fail\u009b",
		Entities:  []string{"Brask Air"},
		Scenarios: []schemas.Scenario{{Frame: "Employment_scenario"}},
		Next: []schemas.Expectation{
			{Text: "a", Lemma: "strike", Predicate: "strike.02", Frame: "Political_actions", Probability: 0.1},
			{Text: "b", Lemma: "lay", Predicate: "lay_off.02", Frame: "Firing", Probability: 0.02},
			{Text: "c", Lemma: "strike", Predicate: "strike.02(not)", Probability: 0.01},
		},
		Missing: []schemas.Omission{{Expectation: missed}},
	}
}

func TestFilters(t *testing.T) {
	for i, test := range []struct {
		filter config.Filter
		want   string
	}{
		{config.Filter{}, "abcd"},
		{config.Filter{Predicate: []string{"Strike"}}, "ad"},
		{config.Filter{Predicate: []string{"strike.02", "lay off"}}, "ab"},
		{config.Filter{Predicate: []string{"strike"}, List: "missing"}, "d"},
		{config.Filter{Probability: 0.05}, "ad"},
		{config.Filter{Frame: []string{"firing"}}, "b"},
		{config.Filter{Frame: []string{"Employment_scenario"}, List: "next"}, "abc"},
		{config.Filter{Entity: []string{"brask air"}, Probability: 0.1}, "a"},
		{config.Filter{Entity: []string{"Bras"}}, ""},
		{config.Filter{Entity: []string{"Kalda", "talks"}}, "abcd"},
	} {
		p := strikeAhead()
		got := ""
		if Narrow(p, test.filter) {
			for _, e := range p.Next {
				got += e.Text
			}
			for _, m := range p.Missing {
				got += m.Text
			}
		}
		if got != test.want {
			t.Errorf("%+v keeps %q, want %q", test.filter, got, test.want)
		}
		copied := strikeAhead()
		copied.DuplicateOf = "x"
		if empty := i == 0; Narrow(copied, test.filter) != empty {
			t.Errorf("%+v: only the empty filter should pass a duplicate", test.filter)
		}
	}
}

func TestTextStaysTextInFiles(t *testing.T) {
	rows, _ := csvRows(strikeAhead())
	line, _ := jsonLine(strikeAhead())
	if strings.ContainsAny(string(rows)+string(line), "\x1b\u009b") {
		t.Errorf("a terminal would obey %q or %q", rows, line)
	}
	if !strings.HasPrefix(string(rows), "'=1+1,0,'@Pay") || strings.Count(string(rows), "\n") != 4 {
		t.Errorf("the rows are %q", rows)
	}
	var back schemas.Prediction
	if err := json.Unmarshal(line, &back); err != nil || back.Title != strikeAhead().Title {
		t.Errorf("the line %q reads back with the title %q (%v)", line, back.Title, err)
	}
}

// A receiver answers with some statuses, and then with 200. It notes the id in each request.
type receiver struct {
	mu       sync.Mutex
	statuses []int
	ids      string
}

func (r *receiver) ServeHTTP(w http.ResponseWriter, request *http.Request) {
	r.mu.Lock()
	defer r.mu.Unlock()
	var p schemas.Prediction
	_ = json.NewDecoder(request.Body).Decode(&p)
	r.ids += p.ID
	if len(r.statuses) > 0 {
		w.WriteHeader(r.statuses[0])
		r.statuses = r.statuses[1:]
	}
}

func TestAWebhookIsTriedAgain(t *testing.T) {
	r := &receiver{statuses: []int{500, 429, 200, 400, 503, 503, 503, 503, 200, 302, 500}}
	server := httptest.NewServer(r)
	defer server.Close()
	stopping, stop := context.WithCancel(t.Context())
	defer stop()
	w := NewWebhook(stopping, config.Sink{Webhook: server.URL, Attempts: 3})
	w.firstWait = 0
	failed := ""
	for _, id := range strings.Split("abcdef", "") {
		if w.insist(t.Context(), &schemas.Prediction{Header: schemas.Header{ID: id}}) != nil {
			failed += id
		}
	}
	if r.ids != "aaabcccdef" || failed != "bcdf" {
		t.Errorf("the calls were %s, and %s failed", r.ids, failed)
	}

	w.firstWait = longestWait
	stop()
	if err := w.insist(t.Context(), strikeAhead()); !errors.As(err, new(Interrupted)) {
		t.Errorf("a stop gave the prediction up, with %v", err)
	}
}

func TestEachVersionHasItsOwnIdempotencyKey(t *testing.T) {
	keys := make(chan string, 1)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		keys <- r.Header.Get("Idempotency-Key")
		w.WriteHeader(http.StatusNonAuthoritativeInfo)
	}))
	defer server.Close()
	w := NewWebhook(t.Context(), config.Sink{Webhook: server.URL})
	keyOf := func(h schemas.Header) string {
		if err := w.Send(t.Context(), []*schemas.Prediction{{Header: h}}); err != nil {
			t.Fatal(err)
		}
		return <-keys
	}
	quoted := regexp.MustCompile(`^"[0-9a-f]{32}"$`)
	taken := map[string]bool{}
	for _, h := range []schemas.Header{
		{Hash: "A", Origin: "documents/0", OriginOffset: 0},
		{Hash: "B", Origin: "documents/0", OriginOffset: 1},
		{Hash: "A", Origin: "documents/0", OriginOffset: 2},
		{Hash: "A", Origin: "documents/1", OriginOffset: 2},
		{Hash: "A", Origin: "documents/0", OriginOffset: 3, Revision: 1, Counted: true},
		{Hash: "A", Origin: "documents/0", OriginOffset: 4, Revision: 1, Counted: true},
		{Hash: "A", Origin: "documents/0", OriginOffset: 5, Revision: 1},
		{Hash: "A", Origin: "documents/0", OriginOffset: 6, Revision: 1, Deleted: true},
		{Hash: "A", Arrived: 1},
		{Hash: "A", Arrived: 2},
	} {
		key := keyOf(h)
		if !quoted.MatchString(key) || taken[key] || keyOf(h) != key {
			t.Errorf("%+v has the key %s", h, key)
		}
		taken[key] = true
	}
	if !taken[keyOf(schemas.Header{Hash: "A", Origin: "documents/0", OriginOffset: 7, Revision: 1})] {
		t.Error("a revision that its source sent again has a new key")
	}
	sent := schemas.Header{Hash: "A", Pipeline: "run", Origin: "documents/0", OriginOffset: 8}
	again := sent
	again.OriginOffset++
	if keyOf(sent) != keyOf(again) {
		t.Error("a version that a run sent again has a new key")
	}
}

func TestTheErrorOfAWebhookHasNoSecret(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Location", r.URL.Path+"/%zz")
		w.WriteHeader(http.StatusFound)
	}))
	defer server.Close()
	w := NewWebhook(t.Context(), config.Sink{Webhook: server.URL + "/SECRET", Attempts: 1})
	if err := w.insist(t.Context(), strikeAhead()); err == nil || strings.Contains(err.Error(), "SECRET") {
		t.Errorf("the error is %v", err)
	}
}
