package main

import (
	"encoding/json"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"

	"ensue/internal/entity/gazetteer"
	"ensue/internal/ingest/input"
	"ensue/internal/lang/text"
)

// An item is a piece of news. Its links lead to pages of Wikipedia.
type item struct {
	Text  string `json:"text"`
	Links []struct {
		Start int    `json:"start"`
		End   int    `json:"end"`
		Page  string `json:"page"`
	} `json:"links"`
}

func eachItem(path string, f func(item)) error {
	return input.EachLine(path, func(_ int, line string) error {
		var it item
		if err := json.Unmarshal([]byte(line), &it); err != nil {
			return err
		}
		f(it)
		return nil
	})
}

// draft returns a gazetteer of the places as they stand, with which the news is read, and the places by their ids.
func (w *world) draft() (*gazetteer.Gazetteer, map[string]*place, error) {
	table, err := w.table()
	if err != nil {
		return nil, nil, err
	}
	byID := map[string]*place{}
	for _, p := range w.places {
		byID[p.ID] = p
	}
	return gazetteer.New(table), byID, nil
}

// readLinks counts the places that editors linked to, and learns how they spell them.
func (w *world) readLinks() error {
	g, byID, err := w.draft()
	if err != nil {
		return err
	}
	return eachItem(w.path("current-events-linked/train.jsonl"), func(it item) {
		var mentions []gazetteer.Mention
		// anchors has the linked words, by the index of the mention of their page.
		anchors := map[int]string{}
		for _, link := range it.Links {
			anchors[len(mentions)] = it.Text[link.Start:link.End]
			mentions = append(mentions, pageMentions(g, link.Page)...)
		}
		for i, answer := range g.Resolve(mentions) {
			anchor, linked := anchors[i]
			if !linked || answer.Place == nil || answer.Demonym {
				continue
			}
			p := byID[answer.Place.ID]
			p.mentions++
			p.spelt(mentions[i])
			if p.Level == gazetteer.Country || mentions[i].Designator != "" {
				continue
			}
			// The title of a page is the usual name in English, though GeoNames may have it as a foreign one.
			p.promote(mentions[i].Text)
			if !g.Has(anchor) && respells(anchor, mentions[i].Text) {
				p.call(gazetteer.Own, anchor)
			}
		}
	})
}

// pageMentions returns the names in the title of a page, such as "Uvalde, Texas" or "Sumy Oblast".
func pageMentions(g *gazetteer.Gazetteer, title string) []gazetteer.Mention {
	parts := strings.Split(strings.ReplaceAll(title, "_", " "), ", ")
	mentions := make([]gazetteer.Mention, len(parts))
	for i, part := range parts {
		mentions[i] = designatedMention(g, part)
		if i+1 < len(parts) {
			mentions[i].Within = 1
		}
	}
	return mentions
}

// designatedMention returns the mention of a name, which may end in a word such as "Province".
func designatedMention(g *gazetteer.Gazetteer, name string) gazetteer.Mention {
	space := strings.LastIndexByte(name, ' ')
	if space > 0 && gazetteer.IsDesignator(name[space+1:]) && !g.Has(name) {
		return gazetteer.Mention{Text: name[:space], Designator: name[space+1:]}
	}
	return gazetteer.Mention{Text: name}
}

// promote makes one of a place's alternate names a name of its own.
func (p *place) promote(name string) {
	key := gazetteer.Key(name)
	for i, known := range p.names {
		if known.Form == gazetteer.Alternate && gazetteer.Key(known.Text) == key {
			p.names[i].Form = gazetteer.Own
		}
	}
}

// respells reports whether one name is another spelling of a second, and is not an adjective made from it.
func respells(name, usual string) bool {
	const shortest, mostEdits = 5, 2
	a := gazetteer.Key(name)
	b := gazetteer.Key(usual)
	adjective := strings.HasSuffix(a, "n") && !strings.HasSuffix(b, "n") || strings.HasPrefix(a, b)
	return len(a) >= shortest && !adjective && levenshtein.ComputeDistance(a, b) <= mostEdits
}

var (
	// phrase matches a run of words with capitals, or one other word.
	phrase    = regexp.MustCompile(`\p{Lu}[\pL'’]*(?:[ -]\p{Lu}[\pL'’]*)*|\pL+`)
	locatives = text.Set("in near outside")
)

// plainWords has the keys of words that follow "in" as places do, and that some small place has as its name.
var plainWords = text.Set(`january february march april may june july august september october november december
	monday sunday christmas easter ramadan english arabic arab latin hebrew congress parliament senate whitehouse
	federal north south east west northern southern eastern western central northeast northwest southeast southwest
	northeastern northwestern southeastern southwestern`)

// A tally counts the uses of a name in the news.
type tally struct {
	// lower counts the uses in lower case, and alone counts those with a capital that are in no longer name.
	lower, alone float64
	// located counts the uses after a word such as "in" that were put on the map.
	located float64
}

// readNews counts how often news names each place, and how often it uses each name for something else.
// With no annotator to hand, it takes the uses after "in" and "near" for a sample of the uses for places.
func (w *world) readNews(files []string) error {
	g, byID, err := w.draft()
	if err != nil {
		return err
	}
	// About one mention of a place in three follows a locative.
	const perLocated = 3
	tallies := map[string]*tally{}
	for _, file := range files {
		err := eachItem(file, func(it item) {
			mentions := countPhrases(g, it.Text, tallies)
			// A place counts once in an item, so that one long report does not make a village famous.
			counted := map[*place]bool{}
			for i, answer := range g.Resolve(mentions) {
				if answer.Place == nil || answer.Demonym || mentions[i].Clue != gazetteer.Located {
					continue
				}
				tallies[mentions[i].Text].located++
				if p := byID[answer.Place.ID]; !counted[p] {
					counted[p] = true
					p.spelt(mentions[i])
					p.mentions += perLocated
				}
			}
		})
		if err != nil {
			return err
		}
	}
	w.rivals = map[string]float64{}
	for _, name := range slices.Sorted(maps.Keys(tallies)) {
		// A common word has a capital now and then, in a headline or at the start of a sentence.
		const mostPerLocated, capitalShare, least = 8, 0.3, 2
		t := tallies[name]
		uses := max(0, t.alone-mostPerLocated*t.located) + capitalShare*t.lower
		if uses >= least && g.Has(name) {
			w.rivals[gazetteer.Key(name)] += uses
		}
	}
	// Seas and the like follow "the", so their uses were not counted as those of places.
	for _, p := range w.features {
		if strings.Contains(p.Name, " ") {
			delete(w.rivals, gazetteer.Key(p.Name))
		}
	}
	for key := range plainWords {
		w.rivals[key] = 1e5
	}
	return nil
}

// countPhrases adds the phrases of a text to their tallies, and returns those that may name places.
func countPhrases(g *gazetteer.Gazetteer, news string, tallies map[string]*tally) []gazetteer.Mention {
	var mentions []gazetteer.Mention
	previous, lastEnd := "", -1
	for _, span := range phrase.FindAllStringIndex(news, -1) {
		name := strings.TrimSuffix(strings.TrimSuffix(news[span[0]:span[1]], "'s"), "’s")
		m := gazetteer.Mention{Text: name, Clue: gazetteer.Unmarked}
		lower := name == strings.ToLower(name)
		if !lower {
			m = designatedMention(g, name)
			m.Clue = gazetteer.Unmarked
		}
		if locatives[previous] && !plainWords[strings.ToLower(strings.ReplaceAll(m.Text, " ", ""))] {
			m.Clue = gazetteer.Located
		}
		// "The village of" and "in northern" are as good as "in".
		switch {
		case name == "of" && gazetteer.IsDesignator(previous):
			previous = "in"
		case !lower || !strings.HasSuffix(name, "ern") || !plainWords[name]:
			previous = name
		}
		if tallies[m.Text] == nil {
			tallies[m.Text] = new(tally)
		}
		if lower {
			tallies[m.Text].lower++
			continue
		}
		tallies[m.Text].alone++
		if !g.Has(m.Text) {
			continue
		}
		if lastEnd >= 0 && news[lastEnd:span[0]] == ", " {
			mentions[len(mentions)-1].Within = 1
			mentions[len(mentions)-1].Loose = strings.HasPrefix(news[span[1]:], " and ")
		}
		mentions = append(mentions, m)
		lastEnd = span[1]
	}
	return mentions
}
