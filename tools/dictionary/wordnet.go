package main

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"ensue/internal/lang/text"
	"ensue/internal/model/dictionary"
)

// A wordNet holds the fields of each line of some database files, by the name of the file.
type wordNet map[string][][]string

func readWordNet(folder string) (wordNet, error) {
	files := wordNet{}
	for name := range strings.FieldsSeq("data.noun data.verb data.adj data.adv index.sense noun.exc verb.exc") {
		content, err := os.ReadFile(filepath.Join(folder, name))
		if err != nil {
			return nil, err
		}
		for line := range strings.Lines(string(content)) {
			// The lines of the licence are indented.
			if !strings.HasPrefix(line, " ") {
				files[name] = append(files[name], strings.Fields(line))
			}
		}
	}
	return files, nil
}

// A synset is one sense, and the words that have it.
type synset struct {
	// file is the number of the lexicographer's file, which is a broad class of meaning.
	file  string
	words []string
	// above has the offsets of the more general senses.
	above []string
}

func parseSynset(fields []string) synset {
	const firstWord, fieldsPerWord = 4, 2
	s := synset{file: fields[1]}
	count, _ := strconv.ParseInt(fields[3], 16, 0)
	for i := range int(count) {
		// An adjective may carry a mark such as "(p)".
		word, _, _ := strings.Cut(fields[firstWord+i*fieldsPerWord], "(")
		s.words = append(s.words, word)
	}
	for i, field := range fields[:slices.Index(fields, "|")] {
		if field == "@" {
			s.above = append(s.above, fields[i+1])
		}
	}
	return s
}

var plainWord = regexp.MustCompile(`^[a-z]+(-[a-z]+)*$`)

// classes returns the class of each single word that has no capital.
func (w wordNet) classes() classes {
	words := classes{}
	for name, class := range map[string]dictionary.Class{
		"data.noun": dictionary.Noun,
		"data.verb": dictionary.Verb,
		"data.adj":  dictionary.Modifier,
		"data.adv":  dictionary.Modifier,
	} {
		for _, fields := range w[name] {
			for _, word := range parseSynset(fields).words {
				if plainWord.MatchString(word) {
					words[word] |= class
				}
			}
		}
	}
	for noun, u := range w.nounUses(words) {
		if 2*u.person > u.all {
			words[noun] |= dictionary.Person
		}
		if u.event > 0 {
			words[noun] |= dictionary.SometimesEvent
		}
		if 2*u.event >= u.all {
			words[noun] |= dictionary.MostlyEvent
		}
	}
	return words
}

// uses estimates how often a noun means a person, an event, or anything at all.
type uses struct{ person, event, all float64 }

// nounUses weighs each sense by its count in WordNet's tagged texts. Most senses have no count, so rank counts too.
func (w wordNet) nounUses(words classes) map[string]uses {
	const personFile = "18"
	nouns := map[string]synset{}
	for _, fields := range w["data.noun"] {
		nouns[fields[0]] = parseSynset(fields)
	}
	all := map[string]uses{}
	for _, fields := range w["index.sense"] {
		noun, _, isNoun := strings.Cut(fields[0], "%1")
		sense := nouns[fields[1]]
		if !isNoun || words[noun] == 0 || !slices.Contains(sense.words, noun) {
			continue
		}
		rank, _ := strconv.ParseFloat(fields[2], 64)
		count, _ := strconv.ParseFloat(fields[3], 64)
		weight := count + 2/rank
		u := all[noun]
		u.all += weight
		if sense.file == personFile {
			u.person += weight
		}
		if isEvent(sense, nouns) {
			u.event += weight
		}
		all[noun] = u
	}
	return all
}

var (
	// eventFiles are the lexicographer's files of acts, events and processes.
	eventFiles = text.Set("04 11 22")
	// eventRoots are the first words of the senses in other files under which all senses are events.
	eventRoots = text.Set(`speech_act atmospheric_phenomenon geological_phenomenon ill_health disorder
		social_gathering meeting`)
	// standingRoots are the first words of the senses under which an act is a job or a pastime, and no event.
	standingRoots = text.Set("occupation sport")
)

func isEvent(s synset, nouns map[string]synset) bool {
	return (eventFiles[s.file] || isUnder(s, eventRoots, nouns)) && !isUnder(s, standingRoots, nouns)
}

func isUnder(s synset, roots map[string]bool, nouns map[string]synset) bool {
	aboveIsUnder := func(offset string) bool { return isUnder(nouns[offset], roots, nouns) }
	return roots[s.words[0]] || slices.ContainsFunc(s.above, aboveIsUnder)
}

// irregularForms returns each form in a list of exceptions with its lemma, if the lemma has a class.
func irregularForms(exceptions [][]string, words classes, class dictionary.Class) [][2]string {
	var forms [][2]string
	for _, fields := range exceptions {
		for _, lemma := range fields[1:] {
			if words[lemma]&class != 0 {
				forms = append(forms, [2]string{fields[0], lemma})
			}
		}
	}
	slices.SortStableFunc(forms, func(a, b [2]string) int { return strings.Compare(a[0], b[0]) })
	return forms
}
