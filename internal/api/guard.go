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

// guard refuses the requests that should not reach the routes.
func (l *Listener) guard(next http.Handler) http.Handler {
	limits := newRateLimits(l.Rate)
	origins := http.NewCrossOriginProtection()
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		isProbe := r.URL.Path == "/healthz" || r.URL.Path == "/readyz"
		isMetrics := r.URL.Path == "/metrics"
		// The console's own files hold no data, so they need no token. The console asks its user for the token.
		hasData := isMetrics || strings.HasPrefix(r.URL.Path, "/v1/")
		needsToken := hasData && l.Token != ""
		switch {
		case isProbe, isMetrics && needsToken && l.authorized(r):
			// Orchestrators and Prometheus call by host names of their own choosing.
			next.ServeHTTP(w, r)
		case !l.knownAs(r.Host):
			// A page elsewhere can point its own name at this machine, and would then count as this site.
			const format = "this server is not known as %.100q; " +
				"if it should be, start it with --allow-host and that name"
			refuse(w, failf(http.StatusForbidden, format, r.Host))
		case origins.Check(r) != nil:
			refuse(w, failf(http.StatusForbidden, "a page of another site may not write here"))
		case hasData && l.Rate > 0 && !limits.allow(r):
			const format = "the limit is %g requests a second; send several documents in one, or raise --rate"
			refuse(w, failf(http.StatusTooManyRequests, format, l.Rate))
		case needsToken && !l.authorized(r):
			const format = "send the header Authorization: Bearer TOKEN, with the value of %s"
			w.Header().Set("WWW-Authenticate", "Bearer")
			refuse(w, failf(http.StatusUnauthorized, format, TokenVariable))
		default:
			next.ServeHTTP(w, r)
		}
	})
}

// authorized reports whether a request has the token. It compares hashes, so that its time reveals not even the length.
func (l *Listener) authorized(r *http.Request) bool {
	scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	got := sha256.Sum256([]byte(token))
	want := sha256.Sum256([]byte(l.Token))
	return subtle.ConstantTimeCompare(got[:], want[:]) == 1 && strings.EqualFold(scheme, "Bearer")
}

// knownAs reports whether the Host header of a request names this server. A public server answers to any IP address.
func (l *Listener) knownAs(host string) bool {
	if name, _, err := net.SplitHostPort(host); err == nil {
		host = name
	}
	_, err := netip.ParseAddr(strings.Trim(host, "[]"))
	isAddress := err == nil
	if loopback(host) || l.public && isAddress {
		return true
	}
	return slices.ContainsFunc(l.Hosts, func(name string) bool { return strings.EqualFold(name, host) })
}

// rateLimits keeps a limit for each address that has lately made a request.
type rateLimits struct {
	perSecond float64
	byAddress *lru.Cache[string, *rate.Limiter]
}

func newRateLimits(perSecond float64) rateLimits {
	const mostAddresses = 4096
	byAddress, _ := lru.New[string, *rate.Limiter](mostAddresses)
	return rateLimits{perSecond: perSecond, byAddress: byAddress}
}

func (l rateLimits) allow(r *http.Request) bool {
	// An address may save up burstSeconds of its rate. mostBurst keeps a huge rate from overflowing an int.
	const burstSeconds, mostBurst = 4, 1e9
	address, _, _ := net.SplitHostPort(r.RemoteAddr)
	limiter, ok := l.byAddress.Get(address)
	if !ok {
		burst := max(1, min(burstSeconds*l.perSecond, mostBurst))
		limiter = rate.NewLimiter(rate.Limit(l.perSecond), int(burst))
		l.byAddress.Add(address, limiter)
	}
	return limiter.Allow()
}
