package api

import (
	"crypto/sha256"
	"crypto/subtle"
	"net"
	"net/http"
	"net/netip"
	"slices"
	"strings"

	lru "github.com/hashicorp/golang-lru/v2"
	"golang.org/x/time/rate"
)

// An address may save up so many seconds of its rate, and so many addresses are remembered.
const burstSeconds, mostClients = 4, 4096

// guard refuses what should not reach the routes.
func (l *Listener) guard(next http.Handler) http.Handler {
	clients, _ := lru.New[string, *rate.Limiter](mostClients)
	allow := func(r *http.Request) bool {
		address, _, _ := net.SplitHostPort(r.RemoteAddr)
		limiter, ok := clients.Get(address)
		if !ok {
			limiter = rate.NewLimiter(rate.Limit(l.Rate), int(max(1, min(burstSeconds*l.Rate, 1e9))))
			clients.Add(address, limiter)
		}
		return limiter.Allow()
	}
	origins := http.NewCrossOriginProtection()
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		api, metrics := strings.HasPrefix(r.URL.Path, "/v1/"), r.URL.Path == "/metrics"
		switch {
		// Orchestrators and Prometheus call by names of their own choosing.
		case r.URL.Path == "/healthz" || r.URL.Path == "/readyz" || metrics && l.Token != "" && l.authorized(r):
			next.ServeHTTP(w, r)
		// A page elsewhere can point its own name at this machine, and would then count as this site.
		case !l.knownAs(r.Host):
			refuse(w, failf(http.StatusForbidden, "this server is not known as %.100q; if it should be, start it with --allow-host and that name", r.Host))
		case origins.Check(r) != nil:
			refuse(w, failf(http.StatusForbidden, "a page of another site may not write here"))
		case (api || metrics) && l.Rate > 0 && !allow(r):
			refuse(w, failf(http.StatusTooManyRequests, "the limit is %g requests a second; send several documents in one, or raise --rate", l.Rate))
		// The console's own files hold no data, and it asks for the token.
		case (api || metrics) && l.Token != "" && !l.authorized(r):
			w.Header().Set("WWW-Authenticate", "Bearer")
			refuse(w, failf(http.StatusUnauthorized, "send the header Authorization: Bearer TOKEN, with the value of %s", TokenVariable))
		default:
			next.ServeHTTP(w, r)
		}
	})
}

func (l *Listener) authorized(r *http.Request) bool {
	scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	got, want := sha256.Sum256([]byte(token)), sha256.Sum256([]byte(l.Token))
	return subtle.ConstantTimeCompare(got[:], want[:]) == 1 && strings.EqualFold(scheme, "Bearer")
}

func (l *Listener) knownAs(host string) bool {
	if name, _, err := net.SplitHostPort(host); err == nil {
		host = name
	}
	_, notAddress := netip.ParseAddr(strings.Trim(host, "[]"))
	return loopback(host) || l.public && notAddress == nil || slices.ContainsFunc(l.Hosts, func(name string) bool { return strings.EqualFold(name, host) })
}
