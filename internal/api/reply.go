package api

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"net/http"

	"ensue/internal/engine"
	"ensue/internal/scoreboard"
	"ensue/internal/story/search"
	"ensue/stages"
)

// A Failure is the body of every error.
type Failure struct {
	// Message says what is wrong, and what to do.
	Message string `json:"error"`
	Status  int    `json:"status"`
}

func (f *Failure) Error() string { return f.Message }

func failf(status int, format string, args ...any) *Failure {
	return &Failure{Message: fmt.Sprintf(format, args...), Status: status}
}

func badRequest(format string, args ...any) *Failure {
	return failf(http.StatusBadRequest, format, args...)
}

// refuse answers with an error. It logs the errors that are the server's own fault.
func refuse(w http.ResponseWriter, err error) {
	status := http.StatusInternalServerError
	known, isFailure := errors.AsType[*Failure](err)
	_, isMistake := errors.AsType[scoreboard.Mistake](err)
	_, isRefusal := errors.AsType[search.Refusal](err)
	switch {
	case isFailure:
		status = known.Status
	case isMistake, isRefusal:
		status = http.StatusBadRequest
	case errors.Is(err, stages.ErrNoForecasts):
		status = http.StatusNotFound
	case errors.Is(err, engine.ErrNotRunning), errors.Is(err, engine.ErrLogDown):
		status = http.StatusServiceUnavailable
	case errors.Is(err, engine.ErrTooLarge):
		status = http.StatusRequestEntityTooLarge
	case !errors.Is(err, context.Canceled):
		slog.Error("a request failed", "error", err)
	}
	if status == http.StatusTooManyRequests || status == http.StatusServiceUnavailable {
		w.Header().Set("Retry-After", "1")
	}
	reply(w, status, &Failure{Message: err.Error(), Status: status})
}

// A filer is a response that may be asked for in another format than JSON.
type filer interface {
	// replyAsFile answers if another format was asked for, and reports whether it has done so.
	replyAsFile(w http.ResponseWriter) bool
}

func reply(w http.ResponseWriter, status int, body any) {
	if page, ok := body.(filer); ok && page.replyAsFile(w) {
		return
	}
	startReply(w, status, "application/json")
	_ = json.NewEncoder(w).Encode(body)
}

func startReply(w http.ResponseWriter, status int, contentType string) {
	w.Header().Set("Content-Type", contentType)
	w.Header().Set("X-Content-Type-Options", "nosniff")
	w.Header().Set("Cache-Control", "no-store")
	w.WriteHeader(status)
}

// list returns a copy of items that is never nil, so that an empty list is [] in JSON rather than null.
func list[T any](items []T) []T { return append([]T{}, items...) }
