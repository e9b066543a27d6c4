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

// isTeaser reports whether a record is an item of a feed whose article is to be fetched.
func (r *run) isTeaser(record input.Record) bool {
	return r.Articles && record.Item && record.Err == nil && record.Link != ""
}

// fetchArticle replaces the text of a teaser with the article at its link, if the article is longer.
// It reports whether the outcome is settled, which it is unless a later try may well do better.
func (r *run) fetchArticle(ctx context.Context, item input.Record) (settled bool) {
	teaser := item.Document
	warn := func(reason error) {
		if ctx.Err() == nil {
			slog.Warn("keeping the teaser of an article", "place", item.Place, "id", teaser.ID, "reason", reason)
		}
	}
	response, err := r.client.Crawl(ctx, item.Link)
	if err != nil {
		warn(err)
		return !web.Passing(err)
	}
	defer response.Close()
	if err := r.takeArticle(teaser, response); err != nil {
		warn(err)
	}
	return true
}

// takeArticle parses a teaser's page, and gives the teaser the text of the page if that is longer.
func (r *run) takeArticle(teaser *schemas.Document, response *web.Response) error {
	release := r.takeParser()
	defer release()
	page, err := input.Options{}.Page(teaser.ID, response.Header.Get("Content-Type"), response)
	if err != nil {
		return err
	}
	if !matchesTeaser(page.Text, teaser) {
		return errors.New("the page is about something else, such as cookies or a subscription")
	}
	if len(page.Text) > len(teaser.Text) {
		teaser.Text = page.Text
	}
	return nil
}

// wordStart captures the first five letters of a long word, by which its other forms are recognised too.
var wordStart = regexp.MustCompile(`(\pL{5})\pL*`)

// matchesTeaser reports whether a text has a fair share of the long words of a teaser.
// Any text matches a teaser that has too few long words to judge by.
func matchesTeaser(text string, teaser *schemas.Document) bool {
	const (
		leastWords = 5
		mostWords  = 50
		// At least one word in this many must be found.
		oneIn = 6
	)
	words := wordStart.FindAllStringSubmatch(strings.ToLower(teaser.Title+" "+teaser.Text), mostWords)
	if len(words) < leastWords {
		return true
	}
	text = strings.ToLower(text)
	found := 0
	for _, word := range words {
		if start := word[1]; strings.Contains(text, start) {
			found++
		}
	}
	return oneIn*found >= len(words)
}
