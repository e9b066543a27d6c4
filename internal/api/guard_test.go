package api

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
)

// ask takes a request as "METHOD HOST PATH", and then any headers as "Name=value". A plus in a value is a space.
// It opens no socket.
func ask(h http.Handler, request string) *httptest.ResponseRecorder {
	parts := strings.Fields(request)
	method, host, path, headers := parts[0], parts[1], parts[2], parts[3:]
	r := httptest.NewRequest(method, "http://"+host+path, nil)
	w := httptest.NewRecorder()
	for _, header := range headers {
		name, value, _ := strings.Cut(header, "=")
		r.Header.Set(name, strings.ReplaceAll(value, "+", " "))
	}
	h.ServeHTTP(w, r)
	return w
}

var fine = http.HandlerFunc(func(http.ResponseWriter, *http.Request) {})

// wantStatuses checks the status that the guard gives each request, and that each refusal is a Failure.
func wantStatuses(t *testing.T, l *Listener, statuses map[string]int) {
	t.Helper()
	for request, want := range statuses {
		w := ask(l.guard(fine), request)
		if w.Code != want {
			t.Errorf("%s: got %d %s, want %d", request, w.Code, w.Body, want)
		}
		if want == http.StatusOK {
			continue
		}
		var f Failure
		if err := json.Unmarshal(w.Body.Bytes(), &f); err != nil || f.Status != want || f.Message == "" {
			t.Errorf("%s: the body %s is not a failure with the status %d", request, w.Body, want)
		}
	}
}

func TestTheGuardOnLoopback(t *testing.T) {
	wantStatuses(t, &Listener{}, map[string]int{
		"GET localhost:8080 /v1/stories":                                                      200,
		"GET [::1]:8080 /":                                                                    200,
		"POST 127.0.0.1 /v1/documents":                                                        200,
		"GET news.example /healthz":                                                           200,
		"GET news.example:8080 /v1/stories":                                                   403,
		"GET localhost.news.example /":                                                        403,
		"GET 192.0.2.1 /metrics":                                                              403,
		"POST localhost /v1/documents Origin=https://news.example":                            403,
		"POST localhost:80 /v1/predict Origin=http://localhost:81":                            403,
		"POST localhost /v1/documents Sec-Fetch-Site=cross-site":                              403,
		"POST localhost /v1/documents Origin=null":                                            403,
		"POST localhost:80 /v1/predict Origin=http://localhost:80 Sec-Fetch-Site=same-origin": 200,
	})
}

func TestTheGuardOnAPublicPort(t *testing.T) {
	l := &Listener{public: true, Options: Options{Token: "secret", Hosts: []string{"desk.example"}}}
	wantStatuses(t, l, map[string]int{
		"GET 192.0.2.1 /v1/stories":                                401,
		"GET 192.0.2.1 /v1/stories Authorization=Bearer+wrong":     401,
		"GET 192.0.2.1 /metrics":                                   401,
		"GET 192.0.2.1 /v1/stories Authorization=Bearer+secret":    200,
		"GET Desk.example:443 /v1/lag Authorization=bearer+secret": 200,
		"GET news.example /v1/stories Authorization=Bearer+secret": 403,
		"GET worker /metrics Authorization=Bearer+secret":          200,
		"GET desk.example /app.js":                                 200,
		"GET worker /readyz":                                       200,
		"GET desk.example /%761/stories":                           401,
	})
}

func TestTheRateIsLimited(t *testing.T) {
	h := (&Listener{Options: Options{Rate: 0.001}}).guard(fine)
	first := ask(h, "GET localhost /v1/lag")
	second := ask(h, "GET localhost /v1/lag")
	probe := ask(h, "GET localhost /healthz")
	if first.Code != 200 || second.Code != 429 || second.Header().Get("Retry-After") == "" || probe.Code != 200 {
		t.Errorf("got %d, %d and %d", first.Code, second.Code, probe.Code)
	}
}
