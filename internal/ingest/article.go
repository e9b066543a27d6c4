package ingest

import (
	"context"
	"errors"
	"log/slog"
	"regexp"
	"strings"

	"ensue/internal/ingest/input"
	"ensue/internal/ingest/web"
	"ensue/schemas"
)

func (s *session) isTeaser(r input.Record) bool {
	return s.Articles && r.Item && r.Err == nil && r.Document.URL != ""
}

// article puts the text of an item's page in place of its own, if it is longer. It
// reports whether that is settled, and not worth another try.
func (s *session) article(ctx context.Context, d *schemas.Document) (settled bool) {
	response, err := s.client.Crawl(ctx, d.URL)
	if settled = !web.Passing(err); err == nil {
		defer response.Close()
		s.parsers <- struct{}{}
		defer func() { <-s.parsers }()
		var page *schemas.Document
		page, err = input.Options{}.Page(d.URL, response.Header.Get("Content-Type"), response)
		if err == nil && !tells(page.Text, d) {
			err = errors.New("the page is about something else, such as cookies or a subscription")
		} else if err == nil && len(page.Text) > len(d.Text) {
			d.Text = page.Text
		}
	}
	if err != nil && ctx.Err() == nil {
		slog.Warn("keeping the teaser of an article", "address", d.URL, "reason", err)
	}
	return settled
}

// wordStart is enough of a long word to know it by in another form.
var wordStart = regexp.MustCompile(`(\pL{5})\pL*`)

// tells reports whether a text has a fair part of the long words of a teaser, if that has enough to go by.
func tells(text string, teaser *schemas.Document) bool {
	words, found := wordStart.FindAllStringSubmatch(strings.ToLower(teaser.Title+" "+teaser.Text), 50), 0
	text = strings.ToLower(text)
	for _, w := range words {
		if strings.Contains(text, w[1]) {
			found++
		}
	}
	return len(words) < 5 || 6*found >= len(words)
}
