// Lexicon writes the bundle of the kind lexicon, from the word ranks of a KnowSemLM and the rolesets
// of an annotator. The same two models always give the same file.
//
//	go run ./tools/lexicon -knowsemlm FILE -annotator FILE -out internal/model/bundled/lexicon.model
//
// New ranks change which documents are threaded together, and new rolesets change what the words of a
// declared rule mean. So the bundled file is not written again merely because a model was retrained.
package main

import (
	"flag"
	"fmt"
	"os"
	"slices"

	"ensue/internal/model/annotator"
	"ensue/internal/model/bundle"
	"ensue/internal/model/bundled"
	"ensue/internal/model/knowsemlm"
	"ensue/internal/model/wordlist"
)

func main() {
	const orName = "`file`, or the name of the bundled model"
	wordsFrom := flag.String("knowsemlm", knowsemlm.Kind, "a KnowSemLM's "+orName)
	rolesetsFrom := flag.String("annotator", annotator.Kind, "an annotator's "+orName)
	out := flag.String("out", "lexicon.model", "the `file` to write")
	flag.Parse()
	if flag.NArg() > 0 {
		flag.Usage()
		os.Exit(2)
	}
	if err := write(*out, *wordsFrom, *rolesetsFrom); err != nil {
		fmt.Fprintln(os.Stderr, "lexicon:", err)
		os.Exit(1)
	}
}

func write(out, wordsFrom, rolesetsFrom string) error {
	eventModel, err := bundled.Read(wordsFrom, knowsemlm.Kind)
	if err != nil {
		return err
	}
	var meta knowsemlm.Meta
	if err := eventModel.Open(knowsemlm.Kind, &meta); err != nil {
		return fmt.Errorf("read the words of %s: %w", wordsFrom, err)
	}
	annotatorModel, err := bundled.Read(rolesetsFrom, annotator.Kind)
	if err != nil {
		return err
	}
	senses, err := annotator.Rolesets(annotatorModel)
	if err != nil {
		return fmt.Errorf("read the rolesets of %s: %w", rolesetsFrom, err)
	}
	table := wordlist.Table{Words: meta.Words}
	for _, sense := range senses {
		table.Rolesets = append(table.Rolesets, rolesetOf(sense))
	}
	file, err := bundle.Encode(wordlist.Kind, cardOf(eventModel, annotatorModel), table, nil)
	if err != nil {
		return err
	}
	return os.WriteFile(out, file, 0o644)
}

func rolesetOf(sense annotator.Sense) wordlist.Roleset {
	roleset := wordlist.Roleset{ID: sense.ID, Frames: sense.Frames, Traits: sense.Traits, Agentive: sense.Agentive}
	for _, unit := range sense.Units {
		roleset.Units = append(roleset.Units, wordlist.Unit(unit))
	}
	return roleset
}

// cardOf returns a card that keeps the licences and every credit of the two source models.
func cardOf(eventModel, annotatorModel *bundle.Bundle) bundle.Card {
	command := fmt.Sprintf("go run ./tools/lexicon -knowsemlm %s -annotator %s", eventModel.Name, annotatorModel.Name)
	card := bundle.Card{Licence: eventModel.Card.Licence, Command: command}
	if other := annotatorModel.Card.Licence; other != card.Licence {
		card.Licence = fmt.Sprintf("%s for the words, and %s for the rolesets", card.Licence, other)
	}
	for _, credit := range slices.Concat(eventModel.Card.Data, annotatorModel.Card.Data) {
		if !slices.Contains(card.Data, credit) {
			card.Data = append(card.Data, credit)
		}
	}
	return card
}
