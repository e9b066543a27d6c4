package text

import "regexp"

// Furniture is what a web page says to its reader, around a report. These patterns are its parts.
const (
	// pointer matches a link, alone or with the headline that it leads to, as in "Read more: Dam bursts".
	pointer = `(?:` + link + `|` + heading + `)(?:\s*[:|>»→›….!]|\s[–—-]|$)|` +
		link + ` (?:here|about|on|at|from|in)\b`
	link = `(?:(?:read|see|learn|show|load|view|find out|watch|listen) (?:more|also|next|all|less|now|live|` +
		`the (?:full|whole|original) \pL+|(?:the |this )?(?:video|story|article|gallery)|comments|below)|` +
		`also (?:read|see|watch)|(?:continue|keep) reading)`
	heading = `more (?:on|about) this(?: \pL+)?|` +
		`(?:related|recommended|sponsored|promoted|trending|most (?:read|viewed|watched))` +
		`(?: (?:articles?|stories|story|content|links?|topics|coverage|reading|news|now|for you))?|` +
		`you (?:may|might) also (?:like|be interested in)|advertisement|watch|listen|read|share|comments?|print|` +
		`loading|(?:story|article) continues(?: below)?(?: (?:this |the )?ad\pL*)?`
	// bidding matches the start of a request to the reader.
	bidding = `(?:please )?(?:(?:click|tap) (?:here|to|on|for|the)\b|subscribe(?:\W*$| (?:to|now|today|for|here)\b)|` +
		`sign (?:up|in)(?:\W*$| (?:to|for|here|now|today|or)\b)|log ?in(?:\W*$| (?:to|or)\b)|` +
		`register (?:now|here|for free)\b|(?:follow|like|contact|email|join|support) us\b|` +
		`share (?:this|on|via|your)\b|` +
		`download (?:the|our) .{0,30}app\b|(?:leave|post|add) a (?:comment|reply)|` +
		`(?:skip|jump|back|return) to (?:main |the )?(?:content|top|navigation)\b|` +
		`(?:accept|manage|enable) (?:all )?(?:cookies|javascript)|scroll (?:down|to continue)|` +
		`get (?:our|the latest) .{0,40}(?:newsletter|inbox))`
	// notice matches the start of a statement about the page.
	notice = `(?:©|copyright (?:©|\(c\)|\d{4})|all rights reserved|(?:we|this (?:web)?site) uses? cookies|` +
		`your browser does not|this (?:story|article|material) (?:has been|was|may not be) ` +
		`(?:\pL+ly |first )?(?:updated|corrected|amended|published|appeared)|` +
		`(?:(?:last|first) )?(?:updated|published|posted)(?::| (?:on |at )?(?:\pL+\.?,? ){0,2}\d[^,]*(?:, \d[^,]*)?$))`
)

var furniture = regexp.MustCompile(`^(?i)[(\[]?(?:` + pointer + `|` + bidding + `|` + notice + `)`)

// Furniture reports whether a line or a sentence belongs to the page around a report, as "Read more" does.
func Furniture(s string) bool {
	const tooLong = 200
	return len(s) < tooLong && furniture.MatchString(s)
}
