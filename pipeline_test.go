package ensue

import (
	"context"
	"errors"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"
)

func TestAProgramServesAPipelineOfItsOwn(t *testing.T) {
	settings, err := DefaultConfig()
	if err != nil {
		t.Fatal(err)
	}
	settings.Data = t.TempDir()
	settings.Kafka.Brokers = nil
	p, err := Open(t.Context(), settings)
	if err != nil {
		t.Fatal(err)
	}
	ctx, stop := context.WithCancel(t.Context())
	ended := make(chan error)
	go func() { ended <- p.Run(ctx) }()
	defer func() {
		stop()
		if err := errors.Join(<-ended, p.Close()); err != nil {
			t.Error(err)
		}
	}()
	await := func(method, path, body string, status int) {
		for start := time.Now(); time.Since(start) < 3*time.Minute; time.Sleep(50 * time.Millisecond) {
			w := httptest.NewRecorder()
			p.Handler().ServeHTTP(w, httptest.NewRequest(method, path, strings.NewReader(body)))
			if w.Code == status {
				return
			}
		}
		t.Fatalf("%s %s never gave %d", method, path, status)
	}
	await(http.MethodPost, "/v1/documents", `{"id": "dam", "text": "The dam burst."}`, http.StatusAccepted)
	await(http.MethodGet, "/v1/predictions/dam", "", http.StatusOK)
}
