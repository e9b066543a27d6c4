package main

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"ensue/internal/entity/actors"
	"ensue/internal/entity/gazetteer"
	"ensue/internal/ingest/input"
	"ensue/internal/lang/text"
)

// A tally counts the votes for some answers to one question.
type tally map[string]int

// winner returns the answer that has at least so many votes and nine tenths of them all, or "".
func (t tally) winner(least int) string {
	total := 0
	for _, votes := range t {
		total += votes
	}
	for answer, votes := range t {
		if votes >= least && 10*votes >= 9*total {
			return answer
		}
	}
	return ""
}

// tallies has a tally for each of some questions.
type tallies map[string]tally

func (t tallies) vote(question, answer string) {
	if t[question] == nil {
		t[question] = tally{}
	}
	t[question][answer]++
}

// A miner reads facts off news, and adds them to a list of actors.
type miner struct {
	places  *gazetteer.Gazetteer
	entries []actors.Entry
	// known is the table of the entries, as they were when the current step began.
	known *actors.Table

	// documents counts the documents that have each name, by its key, and spellings has one way to write the name.
	documents map[string]int
	spellings map[string]string
	// beside counts the countries that those documents speak of.
	beside tallies
	// described has the countries and sorts that phrases such as "French President" give each name.
	described tallies
	// owned has the countries that stand right before each name, as in "Kenya's".
	owned tallies
	// spelt has the names that each acronym is defined as.
	spelt tallies
}

func newMiner(places *gazetteer.Gazetteer, facts []actors.Entry) *miner {
	return &miner{
		places:    places,
		entries:   slices.Clone(facts),
		known:     actors.New(facts, places),
		documents: map[string]int{},
		spellings: map[string]string{},
		beside:    tallies{},
		described: tallies{},
		owned:     tallies{},
		spelt:     tallies{},
	}
}

func (m *miner) readNews(path string) error {
	return input.EachLine(path, func(n int, line string) error {
		var document struct{ Text string }
		if err := json.Unmarshal([]byte(line), &document); err != nil {
			return fmt.Errorf(`line %d is not a JSON object with "text"`, n)
		}
		m.read(split(document.Text))
		return nil
	})
}

var marks = strings.NewReplacer(
	"'s ", " 's ", "’s ", " 's ", ",", " , ", "(", " ( ", ")", " ) ", `"`, ` " `, "“", ` " `, "”", ` " `,
	";", " ; ", ":", " : ", "\n", " ; ",
)

// split cuts a text into words and marks. Unlike the annotator's tokens, a name with a hyphen stays one word.
func split(passage string) []string {
	var words []string
	for word := range strings.FieldsSeq(marks.Replace(passage)) {
		if bare, ok := strings.CutSuffix(word, "."); ok && len(bare) > 2 && !strings.Contains(bare, ".") {
			words = append(words, bare, ".")
		} else {
			words = append(words, word)
		}
	}
	return words
}

var (
	// particles may stand within a person's name.
	particles = text.Set("de da del della di dos du van von der den bin ibn la le")
	// joints may stand within the name of an organisation.
	joints = text.Set("of for and the 's on in &")
	// offices are the titles that tie a person to the country before them.
	offices = text.Set("president minister premier chancellor senator governor secretary ambassador spokesman leader")
	// firmWords come before the name of a firm.
	firmWords = text.Set(`company firm airline carrier manufacturer conglomerate giant retailer automaker carmaker
		broadcaster newspaper corporation insurer lender`)
	// bodyWords are in the names of organisations, and not in those of treaties, diseases and machines.
	bodyWords = text.Set(`party front army forces force movement union association federation organization organisation
		council commission committee agency authority administration bureau service institute corporation company bank
		coalition alliance congress league group board office department ministry police court foundation society`)
)

func isBody(name string) bool {
	return slices.ContainsFunc(text.Terms(name), func(word string) bool { return bodyWords[word] })
}

func startsWithCapital(word string) bool {
	word = strings.TrimPrefix(strings.TrimPrefix(word, "al-"), "el-")
	first, _ := utf8.DecodeRuneInString(word)
	return unicode.IsUpper(first)
}

// nameFrom returns the run of capitalised words that starts some words and has no title in it.
func nameFrom(words []string) []string {
	end := 0
	for i, word := range words {
		if particles[word] && i > 0 {
			continue
		}
		if !startsWithCapital(word) || actors.Title(word) {
			break
		}
		end = i + 1
	}
	return words[:end]
}

// countryAt returns the country whose name or people starts some words, and the number of words in that name.
func (m *miner) countryAt(words []string) (code string, length int) {
	for length = min(3, len(words)); length > 0 && startsWithCapital(words[0]); length-- {
		if !startsWithCapital(words[length-1]) {
			continue
		}
		if code, _ := m.places.CountryNamed(strings.Join(words[:length], " ")); code != "" {
			return code, length
		}
	}
	return "", 0
}

// read counts what one document tells.
func (m *miner) read(words []string) {
	countries := map[string]bool{}
	names := map[string]string{}
	// owners has the country that ends before each word.
	owners := map[int]string{}
	for i := 0; i < len(words); i++ {
		// New Jersey is not Jersey.
		if code, length := m.countryAt(words[i:]); code != "" && (i == 0 || words[i-1] != "New") {
			countries[code] = true
			i += length - 1
			if i+1 < len(words) && words[i+1] == "'s" {
				i++
			}
			owners[i+1] = code
			m.readDescription(code, words[i+1:])
		}
	}
	for i := 0; i < len(words); i++ {
		if words[i] == "(" && i+2 < len(words) && words[i+2] == ")" {
			m.readDefinition(words[:i], words[i+1], owners)
		}
		if name := nameFrom(words[i:]); len(name) > 0 {
			written := strings.Join(name, " ")
			names[actors.Key(written)] = written
			i += len(name) - 1
		}
	}
	for key, written := range names {
		m.documents[key]++
		m.spellings[key] = max(m.spellings[key], written)
		for country := range countries {
			m.beside.vote(key, country)
		}
	}
}

// readDescription reads the words after a country's name, such as "Prime Minister Ivo Brandt" or "airline Brask".
func (m *miner) readDescription(country string, words []string) {
	const mostWords = 4
	for i, word := range words[:min(len(words), mostWords)] {
		lower := strings.ToLower(word)
		if !unicode.IsLetter([]rune(word)[0]) || joints[lower] || lower == "to" || lower == "with" {
			return
		}
		name := nameFrom(words[i+1:])
		written := strings.Join(name, " ")
		switch {
		case offices[lower] && len(name) > 1 && len(name) < 5:
			m.described.vote(written, country+" "+string(actors.Person))
			return
		case firmWords[word] && len(name) > 0 && (i+1+len(name) == len(words) || !joints[words[i+1+len(name)]]):
			m.described.vote(written, country+" "+string(actors.Firm))
			return
		}
	}
}

// readDefinition reads an acronym in brackets, if it has the initials of the words before it.
func (m *miner) readDefinition(before []string, acronym string, owners map[int]string) {
	const fewestLetters, mostWords = 3, 12
	if !actors.InCapitals(acronym) || len(actors.Key(acronym)) < fewestLetters {
		return
	}
	for i := len(before) - 1; i >= max(0, len(before)-mostWords); i-- {
		if !startsWithCapital(before[i]) && !joints[before[i]] {
			return
		}
		if actors.Initials(before[i:]) != actors.Key(acronym) {
			continue
		}
		name := strings.ReplaceAll(strings.Join(before[i:], " "), " 's", "'s")
		m.spelt.vote(acronym, name)
		if country := owners[i]; country != "" {
			m.owned.vote(name, country)
		}
		return
	}
}

// isNew reports whether a name is that of no actor so far, nor of a place.
func (m *miner) isNew(name string) bool {
	words := strings.Fields(name)
	return m.known.Longest(words).Words < len(words) && !m.places.Has(name) && !actors.Common(name)
}

// mostlyBeside reports whether most documents that have a name speak of a country. If they do not, the name has
// several bearers, as John Smith has.
func (m *miner) mostlyBeside(name, country string) bool {
	key := actors.Key(name)
	return m.documents[key] > 0 && 10*m.beside[key][country] >= 7*m.documents[key]
}

// add adds a mined actor. A name of one word may be any other word too, so it is shared.
func (m *miner) add(name, country string, sort actors.Sort) {
	nameType := "ORG"
	if sort == actors.Person {
		nameType = "PER"
	}
	a := m.known.Identify(name, actors.Context{Type: nameType, Country: country})
	if a.ID == "" || a.ID == a.Country || !a.Mined {
		return
	}
	a.Sort = sort
	e := actors.Entry{Actor: a}
	if !strings.Contains(a.Name, " ") {
		e.Shared = []string{a.Name}
	}
	m.entries = append(m.entries, e)
}

// addDescribed adds the people and firms whose country the news gives.
func (m *miner) addDescribed() {
	for _, name := range slices.Sorted(maps.Keys(m.described)) {
		country, sort, ok := strings.Cut(m.described[name].winner(1), " ")
		// A carrier or a broadcaster may be a ship or a person, so one vote is too few for a firm.
		if actors.Sort(sort) == actors.Firm && m.described[name].winner(2) == "" {
			continue
		}
		if ok && m.documents[actors.Key(name)] > 1 && m.isNew(name) && m.mostlyBeside(name, country) {
			m.add(name, country, actors.Sort(sort))
		}
	}
	m.known = actors.New(m.entries, m.places)
}

// joinShortNames makes one person of two of one country, if one's name is the other's without its first or its
// middle words, as Javad Zarif is Mohammad Javad Zarif.
func (m *miner) joinShortNames() {
	index := map[string]int{}
	for i, e := range m.entries {
		if e.Sort == actors.Person && e.Mined {
			index[e.Country+e.ID] = i
		}
	}
	for i := range m.entries {
		long := &m.entries[i]
		words := strings.Fields(long.Name)
		if long.Sort != actors.Person || len(words) < 3 || actors.Generation(words[len(words)-1]) {
			continue
		}
		for _, short := range []string{strings.Join(words[1:], " "), words[0] + " " + words[len(words)-1]} {
			if j, ok := index[long.Country+actors.Slug(short)]; ok && j != i && m.entries[j].ID != "" {
				long.Aliases = append(long.Aliases, short)
				m.entries[j] = actors.Entry{}
			}
		}
	}
	m.entries = slices.DeleteFunc(m.entries, func(e actors.Entry) bool { return e.ID == "" })
	m.known = actors.New(m.entries, m.places)
}

// addAcronyms adds the organisations whose acronyms the news defines in one way only.
func (m *miner) addAcronyms() {
	for _, acronym := range slices.Sorted(maps.Keys(m.spelt)) {
		name := m.spelt[acronym].winner(3)
		if !isBody(name) || !m.isNew(acronym) {
			continue
		}
		a := m.known.Identify(name, actors.Context{Type: "ORG", Country: m.owned[name].winner(2)})
		// An acronym of no country holds everywhere, so the news must seldom use it without defining it.
		mostlyDefined := 2*m.spelt[acronym][name] >= m.documents[actors.Key(acronym)]
		distinctive := mostlyDefined && len(acronym) > 3
		if a.ID == "" || a.Country == "" && !distinctive {
			continue
		}
		a.Name = acronym
		m.entries = append(m.entries, actors.Entry{Actor: a, Shared: []string{acronym}})
	}
	m.known = actors.New(m.entries, m.places)
}
