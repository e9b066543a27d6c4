package web

import (
	"errors"
	"fmt"
	"net/url"
	"regexp"
)

var scheme = regexp.MustCompile(`^[a-zA-Z][\w+.-]*://`)

// IsAddress reports whether a name starts with a scheme, and so is an address and not a path.
func IsAddress(name string) bool { return scheme.MatchString(name) }

// Parse accepts only an HTTP or HTTPS address that has a host. Its error quotes no more than a scheme and a host.
func Parse(address string) (*url.URL, error) {
	u, err := url.Parse(address)
	if err != nil {
		return nil, errors.New("an address cannot be read; check its port, " +
			"and percent-encode the marks in its password and any bare %")
	}
	if u.Hostname() == "" {
		return nil, errors.New("an address has no host; start it with http:// or https:// and the host")
	}
	if u.Scheme != "http" && u.Scheme != "https" {
		site := url.URL{Scheme: u.Scheme, Host: u.Host}
		return nil, fmt.Errorf("%.200s is not an address that starts with http:// or https://", &site)
	}
	return u, nil
}
