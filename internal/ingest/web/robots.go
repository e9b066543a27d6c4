package web

import (
	"encoding/hex"
	"fmt"
	"net/url"
	"regexp"
	"strconv"
	"strings"
	"time"
)

const (
	robotsPath = "/robots.txt"
	// mostRobotsBytes is how much of a robots.txt is obeyed.
	mostRobotsBytes = 500 << 10
)

// A policy is what a robots.txt asks of one crawler, as RFC 9309 defines it. The zero policy allows everything.
type policy struct {
	rules []rule
	// delay is the Crawl-delay, which is common though the RFC does not have it.
	delay time.Duration
	// addressed says that the file has a group for the crawler, even if that group has no rule.
	addressed bool
}

// productToken matches the part of a User-agent line that names a crawler, and so leaves out a version.
var productToken = regexp.MustCompile(`^(?:[A-Za-z_-]+|\*(?:\s|$))`)

// parseRobots merges the groups that name ensue, or else the groups for all crawlers.
// It passes over every line that it does not understand.
func parseRobots(file string) policy {
	var own, general policy
	// group has the policies to which the present group of lines adds.
	var group map[*policy]bool
	// A User-agent line starts a group unless it follows another, with no rule between the two.
	takesAgents := false
	for _, line := range robotsLines(file) {
		line, _, _ = strings.Cut(line, "#")
		key, value, hasColon := strings.Cut(line, ":")
		if !hasColon {
			continue
		}
		key = strings.ToLower(strings.TrimSpace(key))
		value = strings.TrimSpace(value)
		switch key {
		case "user-agent":
			if !takesAgents {
				group = map[*policy]bool{}
			}
			takesAgents = true
			switch strings.ToLower(strings.TrimSpace(productToken.FindString(value))) {
			case Agent:
				own.addressed = true
				group[&own] = true
			case "*":
				group[&general] = true
			}
		case "allow", "disallow":
			takesAgents = false
			for p := range group {
				p.addRule(value, key == "allow")
			}
		case "crawl-delay":
			for p := range group {
				p.addDelay(value)
			}
		}
	}
	if own.addressed {
		return own
	}
	return general
}

// robotsLines returns the lines within the size limit. It leaves out a line that the limit cuts,
// since the start of a rule is a wider rule.
func robotsLines(file string) []string {
	if len(file) > mostRobotsBytes {
		end := strings.LastIndexAny(file[:mostRobotsBytes+1], "\r\n")
		file = file[:max(end, 0)]
	}
	file = strings.TrimPrefix(file, "\ufeff")
	return strings.FieldsFunc(file, func(r rune) bool { return r == '\r' || r == '\n' })
}

func (p *policy) addDelay(value string) {
	seconds, err := strconv.ParseFloat(value, 64)
	if err == nil && seconds > 0 {
		seconds = min(seconds, longestRetry.Seconds())
		p.delay = max(p.delay, time.Duration(seconds*float64(time.Second)))
	}
}

// A rule is an Allow or a Disallow line.
type rule struct {
	allows bool
	// parts has what stands between the wildcards of the pattern, in plain spelling.
	parts []string
	// anchored says that the pattern must reach the end of an address.
	anchored bool
	// length ranks the rules that match one address.
	length int
}

func (p *policy) addRule(pattern string, allows bool) {
	if pattern == "" {
		return
	}
	r := rule{allows: allows}
	pattern, r.anchored = strings.CutSuffix(pattern, "$")
	inQuery := false
	for part := range strings.SplitSeq(pattern, "*") {
		r.parts = append(r.parts, plainSpelling(part, inQuery))
		inQuery = inQuery || strings.Contains(part, "?")
	}
	r.length = len(strings.Join(r.parts, "*"))
	if r.anchored {
		r.length++
	}
	p.rules = append(p.rules, r)
}

// allows reports whether a page may be fetched. The longest rule that matches decides, and Allow wins a tie.
func (p policy) allows(page *url.URL) bool {
	// Resolving an empty reference takes the dot segments out of the path, as the server will.
	target := plainSpelling(page.ResolveReference(&url.URL{}).RequestURI(), false)
	best := rule{allows: true}
	for _, r := range p.rules {
		outranks := r.length > best.length || r.length == best.length && r.allows
		if outranks && r.matches(target) {
			best = r
		}
	}
	return best.allows || target == robotsPath
}

// matches takes the first place at which each part fits, so no pattern can make it go back and try again.
func (r rule) matches(target string) bool {
	rest, found := strings.CutPrefix(target, r.parts[0])
	for i := 1; found && i < len(r.parts); i++ {
		if r.anchored && i == len(r.parts)-1 {
			return strings.HasSuffix(rest, r.parts[i])
		}
		_, rest, found = strings.Cut(rest, r.parts[i])
	}
	return found && (!r.anchored || rest == "")
}

// plainSpelling gives all the spellings of a part of an address one form. It undoes percent-encoding,
// except for a mark that would then pass for a delimiter. A slash is a delimiter only before the query.
func plainSpelling(s string, inQuery bool) string {
	var plain strings.Builder
	for i := 0; i < len(s); i++ {
		inQuery = inQuery || s[i] == '?'
		if s[i] != '%' {
			plain.WriteByte(s[i])
			continue
		}
		c := byte('%')
		if decoded, err := hex.DecodeString(s[i+1 : min(i+3, len(s))]); err == nil && len(decoded) == 1 {
			c = decoded[0]
			i += 2
		}
		if strings.IndexByte("%?&=", c) >= 0 || c == '/' && !inQuery {
			fmt.Fprintf(&plain, "%%%02X", c)
		} else {
			plain.WriteByte(c)
		}
	}
	return plain.String()
}
