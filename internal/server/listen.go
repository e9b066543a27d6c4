// Package server serves a running pipeline over HTTP.
package server

import (
	"context"
	"crypto/sha256"
	"crypto/subtle"
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"strings"
	"time"
)

// TokenVariable names the environment variable with the token.
const TokenVariable = "ENSUE_TOKEN"

// A Listener is an open port, and what a request to it must show.
type Listener struct {
	net.Listener
	token string
}

// Listen opens an address. One with no host is on loopback, and any other than that needs a token.
func Listen(address, token string) (*Listener, error) {
	if !strings.Contains(address, ":") {
		address = ":" + address
	}
	host, port, err := net.SplitHostPort(address)
	if err != nil {
		return nil, fmt.Errorf("%w; give --listen a port such as 8080, or host:port", err)
	} else if host == "" {
		host = "127.0.0.1"
	}
	if !loopback(host) && token == "" {
		return nil, fmt.Errorf("other machines could reach %s; set %s to a secret that they must send, or give only a port", address, TokenVariable)
	}
	l, err := net.Listen("tcp", net.JoinHostPort(host, port))
	if err != nil {
		return nil, fmt.Errorf("%w; give --listen a free port such as 8080, or host:port", err)
	}
	return &Listener{l, token}, nil
}

func loopback(host string) bool {
	ip, err := netip.ParseAddr(strings.Trim(host, "[]"))
	return strings.EqualFold(host, "localhost") || err == nil && ip.IsLoopback()
}

// Serve answers requests until stop is called.
func (l *Listener) Serve(h http.Handler) (stop func()) {
	ctx, cancel := context.WithCancel(context.Background())
	s := &http.Server{
		Handler: l.guard(h), BaseContext: func(net.Listener) context.Context { return ctx },
		ReadHeaderTimeout: 10 * time.Second, IdleTimeout: time.Minute, MaxHeaderBytes: 32 << 10,
	}
	go func() { _ = s.Serve(l) }()
	return func() {
		cancel()
		grace, done := context.WithTimeout(context.Background(), 5*time.Second)
		defer done()
		if s.Shutdown(grace) != nil {
			_ = s.Close()
		}
	}
}

func (l *Listener) guard(next http.Handler) http.Handler {
	want := sha256.Sum256([]byte("Bearer " + l.token))
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		got := sha256.Sum256([]byte(r.Header.Get("Authorization")))
		if probe := r.URL.Path == "/healthz" || r.URL.Path == "/readyz"; !probe && l.token != "" && subtle.ConstantTimeCompare(got[:], want[:]) != 1 {
			http.Error(w, "send the header Authorization: Bearer TOKEN", http.StatusUnauthorized)
			return
		}
		next.ServeHTTP(w, r)
	})
}
