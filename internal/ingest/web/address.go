package web

import (
	"fmt"
	"net/url"
	"regexp"
)

var scheme = regexp.MustCompile(`^[a-zA-Z][\w+.-]*://`)

// IsAddress reports whether a name starts with a scheme, and so is an address and not a path.
func IsAddress(name string) bool { return scheme.MatchString(name) }

// Parse accepts only an HTTP or HTTPS address that has a host.
func Parse(address string) (*url.URL, error) {
	u, err := url.Parse(address)
	if err != nil {
		return nil, fmt.Errorf("an address cannot be read: %w", Bare(err))
	}
	isHTTP := u.Scheme == "http" || u.Scheme == "https"
	if !isHTTP || u.Hostname() == "" {
		return nil, fmt.Errorf("%.200s is not an address that starts with http:// or https://", u.Redacted())
	}
	return u, nil
}
