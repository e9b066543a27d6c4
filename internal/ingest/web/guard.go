package web

import (
	"context"
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"slices"
	"strings"
)

// A route sends each request, and each redirect, by the transport that its host may use.
type route struct {
	*Client
	// trusted is the one host that may be private. It is empty if no host may be.
	trusted string
}

func (r route) RoundTrip(request *http.Request) (*http.Response, error) {
	host := request.URL.Hostname()
	isTrusted := r.trusted != "" && strings.EqualFold(host, r.trusted)
	if r.AllowPrivate || isTrusted {
		return r.open.RoundTrip(request)
	}
	proxy, err := r.Proxy(request)
	if err != nil {
		return nil, err
	}
	if proxy == nil {
		return r.guarded.RoundTrip(request)
	}
	// The proxy makes the connection, so the name can only be checked beforehand.
	if _, err := r.resolvePublic(request.Context(), host); err != nil {
		return nil, err
	}
	return r.open.RoundTrip(request)
}

// dialPublic connects to the very addresses that it has checked, so a name cannot be pointed
// elsewhere between the check and the connection.
func (c *Client) dialPublic(ctx context.Context, network, address string) (net.Conn, error) {
	host, port, err := net.SplitHostPort(address)
	if err != nil {
		return nil, err
	}
	addresses, err := c.resolvePublic(ctx, host)
	if err != nil {
		return nil, err
	}
	var lastFailure error
	for _, a := range addresses {
		conn, err := c.Dial(ctx, network, net.JoinHostPort(a.Unmap().String(), port))
		if err == nil {
			return conn, nil
		}
		lastFailure = err
	}
	return nil, lastFailure
}

// resolvePublic returns the addresses of a host. It fails unless there are some, and all of them are public.
func (c *Client) resolvePublic(ctx context.Context, host string) ([]netip.Addr, error) {
	addresses, err := c.addressesOf(ctx, host)
	if err != nil {
		return nil, err
	}
	if len(addresses) == 0 || slices.ContainsFunc(addresses, isPrivate) {
		return nil, fmt.Errorf("%s is a loopback, private or link-local address; %w", host, ErrPrivate)
	}
	return addresses, nil
}

func (c *Client) addressesOf(ctx context.Context, host string) ([]netip.Addr, error) {
	if literal, err := netip.ParseAddr(host); err == nil {
		return []netip.Addr{literal}, nil
	}
	return c.Resolve(ctx, "ip", host)
}

// reserved has the ranges that netip takes for global, though they are not on the internet,
// or may wrap an IPv4 address that is not.
var reserved = []netip.Prefix{
	netip.MustParsePrefix("0.0.0.0/8"),      // "this network"
	netip.MustParsePrefix("100.64.0.0/10"),  // carrier-grade NAT
	netip.MustParsePrefix("192.0.0.0/24"),   // protocol assignments
	netip.MustParsePrefix("198.18.0.0/15"),  // benchmarking
	netip.MustParsePrefix("240.0.0.0/4"),    // future use
	netip.MustParsePrefix("::/96"),          // IPv4-compatible
	netip.MustParsePrefix("64:ff9b:1::/48"), // local NAT64
	netip.MustParsePrefix("2001::/32"),      // Teredo
	netip.MustParsePrefix("2002::/16"),      // 6to4
	netip.MustParsePrefix("fec0::/10"),      // site-local
}

// An address in nat64 stands for the IPv4 address that follows the prefix, and is judged as that address.
var nat64 = netip.MustParsePrefix("64:ff9b::/96")

func isPrivate(a netip.Addr) bool {
	a = a.Unmap().WithZone("")
	if nat64.Contains(a) {
		a, _ = netip.AddrFromSlice(a.AsSlice()[nat64.Bits()/8:])
	}
	if !a.IsGlobalUnicast() || a.IsPrivate() {
		return true
	}
	return slices.ContainsFunc(reserved, func(p netip.Prefix) bool { return p.Contains(a) })
}
