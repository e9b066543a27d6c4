package api

import (
	"context"
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"os"
	"slices"
	"strings"
	"time"
)

// TokenVariable names the environment variable with the token.
const TokenVariable = "ENSUE_TOKEN"

// Options say who may ask, and how often.
type Options struct {
	// Token, if set, must come with each request for data.
	Token string
	// Hosts are names that the server is known by, besides its addresses.
	Hosts []string
	// Rate is the requests a second that one address may keep up. Zero is no limit.
	Rate float64
}

// A Listener is an open port, and what a request to it must show.
type Listener struct {
	net.Listener
	Options
	// public says that other machines can reach the port.
	public bool
}

// Listen opens an address. An address with no host is on loopback. An address off loopback needs a token.
func Listen(address string, o Options) (*Listener, error) {
	if !strings.Contains(address, ":") {
		address = ":" + address
	}
	host, port, err := net.SplitHostPort(address)
	if err != nil {
		return nil, fmt.Errorf("%w; give --listen a port such as 8080, or host:port", err)
	}
	if host == "" {
		host = "127.0.0.1"
	}
	public := !loopback(host)
	if public && o.Token == "" {
		const format = "other machines could reach %s; set %s to a secret that they must send, or give only a port"
		return nil, fmt.Errorf(format, address, TokenVariable)
	}
	l, err := net.Listen("tcp", net.JoinHostPort(host, port))
	if err != nil {
		return nil, fmt.Errorf("%w; give --listen a free port such as 8080, or host:port", err)
	}
	o.Hosts = append(slices.Clip(o.Hosts), host)
	if public {
		own, _ := os.Hostname()
		o.Hosts = append(o.Hosts, own)
	}
	return &Listener{Listener: l, Options: o, public: public}, nil
}

func loopback(host string) bool {
	if strings.EqualFold(host, "localhost") {
		return true
	}
	ip, err := netip.ParseAddr(strings.Trim(host, "[]"))
	return err == nil && ip.IsLoopback()
}

// Serve answers requests until stop is called.
func (l *Listener) Serve(h http.Handler) (stop func()) {
	ctx, cancel := context.WithCancel(context.Background())
	s := &http.Server{
		Handler:           l.guard(h),
		BaseContext:       func(net.Listener) context.Context { return ctx },
		ReadHeaderTimeout: 10 * time.Second,
		IdleTimeout:       time.Minute,
		MaxHeaderBytes:    32 << 10,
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
