package web

import (
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"
)

// ErrPrivate is wrapped by the error of a link that leads into the user's own network.
var ErrPrivate = errors.New("--allow-private lets links lead there")

var (
	errBusy      = errors.New("the site asks for no more requests")
	errSlow      = errors.New("it is past the time limit")
	errRedirects = fmt.Errorf("it is past the limit of %d redirects", mostRedirects)
	errTooLarge  = fmt.Errorf("the response is larger than the size limit of %d MiB; download it, and name the file",
		mostBytes>>20)
)

// longestRetry is the longest time for which a server may ask to be left alone.
const longestRetry = 24 * time.Hour

// A Refusal is the error of a response whose status does not bring what was asked for.
type Refusal struct {
	Status int
	// RetryAfter is when the server may be asked again. It is zero if the server named no time.
	RetryAfter time.Time
}

func (r *Refusal) Error() string {
	return fmt.Sprintf("the server answered %d %s", r.Status, http.StatusText(r.Status))
}

// Refused makes a Refusal from the status and the Retry-After header of a response. It does not read the body.
func Refused(r *http.Response) *Refusal {
	// The header holds either a date or a number of seconds.
	value := r.Header.Get("Retry-After")
	at, _ := http.ParseTime(value)
	if seconds, err := strconv.ParseUint(value, 10, 32); err == nil || errors.Is(err, strconv.ErrRange) {
		at = time.Now().Add(time.Duration(seconds) * time.Second)
	}
	if time.Until(at) > longestRetry {
		at = time.Now().Add(longestRetry)
	}
	return &Refusal{Status: r.StatusCode, RetryAfter: at}
}

// Passing reports whether an error is temporary, so that the same request may well succeed later.
func Passing(err error) bool {
	var refusal *Refusal
	if errors.As(err, &refusal) {
		status := refusal.Status
		return status >= 500 || status == http.StatusRequestTimeout || status == http.StatusTooManyRequests
	}
	unreachable := errors.As(err, new(net.Error))
	overloaded := errors.Is(err, errSlow) || errors.Is(err, errBusy)
	cutShort := errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF)
	return unreachable || overloaded || cutShort
}

// Bare takes the address out of an error, since an address may hold a secret.
func Bare(err error) error {
	var wrapper *url.Error
	if !errors.As(err, &wrapper) {
		return err
	}
	// This error of net/http has no type, and quotes the address of the redirect.
	if strings.Contains(wrapper.Err.Error(), "Location header") {
		return errors.New("the server redirects to an address that cannot be read")
	}
	return wrapper.Err
}
