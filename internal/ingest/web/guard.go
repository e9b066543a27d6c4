package web

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"slices"
	"strings"
)

// ErrPrivate is the error of a link into the user's own network.
var ErrPrivate = errors.New("--allow-private lets links lead there")

// A route sends each request, and each redirect, by the transport that its host may use.
type route struct {
	*Client
	trusted string
}

func (r route) RoundTrip(request *http.Request) (*http.Response, error) {
	host := request.URL.Hostname()
	if r.AllowPrivate || r.trusted != "" && strings.EqualFold(host, r.trusted) {
		return r.open.RoundTrip(request)
	}
	proxy, err := r.Proxy(request)
	if err == nil && proxy == nil {
		return r.guarded.RoundTrip(request)
	} else if err == nil {
		// A proxy makes the connection, so the name can only be checked beforehand.
		_, err = r.resolvePublic(request.Context(), host)
	}
	if err != nil {
		return nil, err
	}
	return r.open.RoundTrip(request)
}

// dialPublic connects to the very addresses that it has checked, so a name cannot change in between.
func (c *Client) dialPublic(ctx context.Context, network, address string) (conn net.Conn, err error) {
	host, port, err := net.SplitHostPort(address)
	if err != nil {
		return nil, err
	}
	addresses, err := c.resolvePublic(ctx, host)
	for _, a := range addresses {
		if conn, err = c.Dial(ctx, network, net.JoinHostPort(a.Unmap().String(), port)); err == nil {
			break
		}
	}
	return conn, err
}

func (c *Client) resolvePublic(ctx context.Context, host string) ([]netip.Addr, error) {
	literal, err := netip.ParseAddr(host)
	addresses := []netip.Addr{literal}
	if err != nil {
		if addresses, err = c.Resolve(ctx, "ip", host); err != nil {
			return nil, err
		}
	}
	if len(addresses) == 0 || slices.ContainsFunc(addresses, private) {
		return nil, fmt.Errorf("%s is a loopback, private or link-local address; %w", host, ErrPrivate)
	}
	return addresses, nil
}

var (
	// reserved has what netip takes for global, though it is not on the internet or may wrap what is not.
	reserved = []netip.Prefix{
		netip.MustParsePrefix("0.0.0.0/8"), netip.MustParsePrefix("100.64.0.0/10"), netip.MustParsePrefix("192.0.0.0/24"),
		netip.MustParsePrefix("198.18.0.0/15"), netip.MustParsePrefix("240.0.0.0/4"), netip.MustParsePrefix("::/96"),
		netip.MustParsePrefix("64:ff9b:1::/48"), netip.MustParsePrefix("2001::/32"), netip.MustParsePrefix("2002::/16"), netip.MustParsePrefix("fec0::/10"),
	}
	nat64 = netip.MustParsePrefix("64:ff9b::/96")
)

func private(a netip.Addr) bool {
	if a = a.Unmap().WithZone(""); nat64.Contains(a) {
		a, _ = netip.AddrFromSlice(a.AsSlice()[12:])
	}
	return !a.IsGlobalUnicast() || a.IsPrivate() || slices.ContainsFunc(reserved, func(p netip.Prefix) bool { return p.Contains(a) })
}
