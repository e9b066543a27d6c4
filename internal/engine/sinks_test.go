package engine

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"ensue/internal/config"
	"ensue/schemas"
)

// A receiver notes the id and the authorization of each prediction that is posted to it.
type receiver struct {
	mu    sync.Mutex
	calls []string
}

func (r *receiver) ServeHTTP(_ http.ResponseWriter, request *http.Request) {
	var p schemas.Prediction
	_ = json.NewDecoder(request.Body).Decode(&p)
	r.mu.Lock()
	defer r.mu.Unlock()
	r.calls = append(r.calls, p.ID+request.Header.Get("Authorization"))
}

func (r *receiver) sorted() []string {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.Sorted(slices.Values(r.calls))
}

func TestSinksGetEachPredictionOnce(t *testing.T) {
	onEachLog(t, func(h harness) {
		r := new(receiver)
		server := httptest.NewServer(r)
		defer server.Close()
		h.mustRun(RunOptions{Stages: []string{"echo"}, Source: From(stories(0, 5))})
		file := filepath.Join(h.TempDir(), "out.jsonl")
		h.check(os.WriteFile(file, []byte(`{"cut`), 0o600))
		h.Sinks = []config.Sink{{Name: "file", JSONL: file}, {Name: "hook", Webhook: server.URL, Authorization: "!"}}
		for _, end := range []int{7, 8} {
			h.mustRun(RunOptions{Stages: []string{"echo", "file", "hook"}, Source: From(stories(0, end))})
		}
		lines, err := os.ReadFile(file)
		h.check(err)
		if strings.Count(string(lines), "\n{") != 8 || !slices.Equal(r.sorted(), []string{"5!", "6!", "7!"}) {
			h.Errorf("the webhook got %q, and the file %s", r.sorted(), lines)
		}
	})
}
