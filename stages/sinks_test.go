package stages

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"ensue/schemas"
)

func strikeAhead() *schemas.Prediction {
	return &schemas.Prediction{
		Header: schemas.Header{ID: "=1+1"}, Title: "@Pay talks\x1b[2J fail\u009b", Entities: []string{"Brask Air"}, Scenarios: []schemas.Scenario{{Frame: "Employment_scenario"}},
		Next: []schemas.Expectation{
			{Text: "a", Lemma: "strike", Predicate: "strike.02", Frame: "Political_actions", Probability: 0.1},
			{Text: "b", Lemma: "lay", Predicate: "lay_off.02", Frame: "Firing", Probability: 0.02},
			{Text: "c", Lemma: "strike", Predicate: "strike.02(not)", Probability: 0.01},
		},
		Missing: []schemas.Omission{{Expectation: schemas.Expectation{Text: "d", Lemma: "strike", Predicate: "strike.01", Probability: 0.05}}},
	}
}

func TestFilters(t *testing.T) {
	for when, want := range map[string]string{
		"{}": "abcd", "{predicate: Strike}": "ad", "{predicate: [strike.02, lay off]}": "ab", "{predicate: strike, list: missing}": "d", "{probability: 0.05}": "ad",
		"{frame: firing}": "b", "{frame: Employment_scenario, list: next}": "abc", "{entity: brask air, probability: 0.1}": "a", "{entity: Bras}": "", "{entity: [Kalda, talks]}": "abcd",
	} {
		c, err := read(t, "sinks: [{name: a, csv: a, when: "+when+"}]")
		if err != nil {
			t.Fatal(err)
		}
		p, copied, keep, got := strikeAhead(), strikeAhead(), c.Sinks[0].When.compile(), ""
		if keep(p) {
			for _, e := range p.Next {
				got += e.Text
			}
			for _, m := range p.Missing {
				got += m.Text
			}
		}
		if copied.DuplicateOf = "x"; got != want || keep(copied) != (when == "{}") {
			t.Errorf("%s keeps %q, want %q and no duplicate", when, got, want)
		}
	}
}

func TestMistakesInSinks(t *testing.T) {
	_, err := read(t, `sinks:
  - {name: infer, csv: a}
  - {name: b, csv: ./a}
  - {name: c, webhook: hooks.example/secret}
  - {name: d, when: {probability: 5, list: all}}
source: {poll: 5}`)
	for _, want := range []string{":2: the name", ":3: another sink", ":4: webhook must", ":5: the sink needs exactly", ":5: probability", ":5: list", ":6: poll must be a time"} {
		if !strings.Contains(fmt.Sprint(err), want) || strings.Contains(fmt.Sprint(err), "secret") {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestTextStaysTextInFiles(t *testing.T) {
	rows, _ := csvRows(strikeAhead())
	line, _ := jsonLine(strikeAhead())
	var back schemas.Prediction
	if err := json.Unmarshal(line, &back); err != nil || back.Title != strikeAhead().Title || strings.ContainsAny(string(rows)+string(line), "\x1b\u009b") ||
		!strings.HasPrefix(string(rows), "'=1+1,0,'@Pay") || strings.Count(string(rows), "\n") != 4 {
		t.Errorf("got %q and %q", rows, line)
	}
}

// A receiver answers with some statuses, and then with 200.
type receiver struct {
	mu       sync.Mutex
	statuses []int
	calls    []string
}

func (r *receiver) ServeHTTP(w http.ResponseWriter, request *http.Request) {
	r.mu.Lock()
	defer r.mu.Unlock()
	var p schemas.Prediction
	_ = json.NewDecoder(request.Body).Decode(&p)
	if r.calls = append(r.calls, p.ID+request.Header.Get("Authorization")); len(r.statuses) > 0 {
		w.WriteHeader(r.statuses[0])
		r.statuses = r.statuses[1:]
	}
}

func TestAWebhookIsTriedAgain(t *testing.T) {
	r := &receiver{statuses: []int{500, 429, 200, 400, 503, 503, 503, 503, 200, 302, 500}}
	server := httptest.NewServer(r)
	defer server.Close()
	stop, cancel := context.WithCancel(t.Context())
	defer cancel()
	w := &webhook{SinkConfig: &SinkConfig{Webhook: server.URL, Attempts: 3}, stop: stop}
	var failed string
	for _, id := range strings.Split("abcdef", "") {
		if w.insist(t.Context(), &schemas.Prediction{Header: schemas.Header{ID: id}}) != nil {
			failed += id
		}
	}
	if calls := strings.Join(r.calls, ""); calls != "aaabcccdef" || failed != "bcdf" {
		t.Errorf("the calls were %s, and %s failed", calls, failed)
	}
	w.firstWait = longestWait
	if cancel(); !errors.As(w.insist(t.Context(), strikeAhead()), new(unfinished)) {
		t.Error("a stop gave the prediction up")
	}
}

func TestSinksGetEachPredictionOnce(t *testing.T) {
	onEachLog(t, func(h harness) {
		r := new(receiver)
		server := httptest.NewServer(r)
		defer server.Close()
		_, err := h.run(h.Context(), RunOptions{Stages: []string{"echo"}, Source: From(stories(0, 5))})
		h.check(err)
		file := filepath.Join(h.TempDir(), "out.jsonl")
		h.check(os.WriteFile(file, []byte(`{"cut`), 0o600))
		h.Sinks = []SinkConfig{{Name: "file", JSONL: file}, {Name: "hook", Webhook: server.URL, Authorization: "!"}}
		for _, end := range []int{7, 8} {
			_, err = h.run(h.Context(), RunOptions{Stages: []string{"echo", "file", "hook"}, Source: From(stories(0, end))})
			h.check(err)
		}
		lines, _ := os.ReadFile(file)
		if slices.Sort(r.calls); strings.Count(string(lines), "\n{") != 8 || !slices.Equal(r.calls, []string{"5!", "6!", "7!"}) {
			h.Errorf("the webhook got %q, and the file %s", r.calls, lines)
		}
	})
}
