package ingest

import (
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"ensue/internal/ingest/input"
)

// A state of format 1 has the feed's address, with only a password and some parameters masked.
// That address also stood in the ids, links and places from which its marks were made.

// maskedParameter matches a parameter whose value format 1 masked, and captures all but the value.
var maskedParameter = regexp.MustCompile(`(?i)([?&][\w-]*(?:key|token|secret|auth|password|signature)=)[^&#]+`)

// upgrade takes out of a state of format 1 all that may hold a secret.
func (s *state) upgrade() {
	address, err := url.Parse(s.Address)
	if err != nil {
		address = &url.URL{Host: "unknown", Path: s.Address}
	}
	s.Address = input.NameOf(address)
	// An error had the server's words, and the address of a redirect, in quotes.
	unquoted, _, _ := strings.Cut(s.LastError, `"`)
	s.LastError = strings.TrimRight(unquoted, ": ")
}

// upgradeFolder makes a folder of format 1 private, and rewrites its states. The folder of rosters
// comes last, and shows that the work is done.
func upgradeFolder(dir string) error {
	if err := os.Chmod(dir, privateFolder); err != nil {
		return err
	}
	names, err := stateNames(dir)
	if err != nil {
		return err
	}
	for _, name := range names {
		path := filepath.Join(dir, name)
		s, err := readState(path)
		if err != nil {
			// The file is reported when its feed is next read.
			continue
		}
		if err := s.write(path); err != nil {
			return err
		}
	}
	return os.MkdirAll(filepath.Join(dir, rostersFolder), privateFolder)
}

// formerSums returns the sums that the mark of a sound record may have had in format 1. It has none for
// a record of events, whose sum then told nothing of its content.
func (f *feed) formerSums(r input.Record) []uint64 {
	mask := func(u *url.URL) string { return maskedParameter.ReplaceAllString(u.Redacted(), "${1}xxxxx") }
	former := func(s string) string { return strings.Replace(s, f.Address, mask(f.url), 1) }
	switch {
	case r.Item:
		// Only a link that was resolved against the feed's address had a mask, and only in what it took from there.
		link, err := url.Parse(r.Link)
		if err != nil || link.Host != f.url.Host {
			return nil
		}
		r.Link = link.Redacted()
		if link.RawQuery == f.url.RawQuery {
			r.Link = mask(link)
		}
		return []uint64{markOf(r).Sum}
	case r.Annotation != nil:
		return []uint64{hashOfJSON([]any{former(r.Place), r.Annotation})}
	case r.Document != nil:
		d := *r.Document
		d.ID = former(d.ID)
		page := d
		page.URL = mask(f.url)
		return []uint64{hashOfJSON(d), hashOfJSON(page)}
	}
	return nil
}
