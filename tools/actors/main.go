// Actors writes the bundle of the kind actors. The same files always give the same bundle.
//
//	go run ./tools/actors -world FOLDER -out internal/model/bundled/actors.model NEWS...
//
// The folder has cameo-dictionaries/Phoenix.Countries.actors.txt and current-events-linked/train.jsonl, each of
// which may end in .zst. The news is JSON Lines with a field "text". The actors of facts.txt come first, and
// what is mined only adds to them.
package main

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"ensue/internal/entity/actors"
	"ensue/internal/model/atlas"
	"ensue/internal/model/bundle"
	"ensue/internal/model/whoswho"
)

func main() {
	folder := flag.String("world", "", "the `folder` of the sources")
	out := flag.String("out", "actors.model", "the `file` to write")
	list := flag.Bool("list", false, "print every actor")
	flag.Parse()
	if *folder == "" || flag.NArg() == 0 {
		flag.Usage()
		os.Exit(2)
	}
	if err := write(*out, *folder, flag.Args(), *list); err != nil {
		fmt.Fprintln(os.Stderr, "actors:", err)
		os.Exit(1)
	}
}

func write(out, folder string, news []string, list bool) error {
	places, err := atlas.Bundled()
	if err != nil {
		return err
	}
	entries, err := readFacts(places)
	if err != nil {
		return err
	}
	m := newMiner(places, entries)
	for _, path := range news {
		if err := m.readNews(path); err != nil {
			return err
		}
	}
	m.addDescribed()
	if err := m.addOfficeHolders(source(folder, "cameo-dictionaries/Phoenix.Countries.actors.txt")); err != nil {
		return err
	}
	m.joinShortNames()
	m.addAcronyms()
	if err := m.addAnchors(source(folder, "current-events-linked/train.jsonl")); err != nil {
		return err
	}
	file, err := bundle.Encode(whoswho.Kind, card(news), m.entries, nil)
	if err != nil {
		return err
	}
	if list {
		printEntries(m.entries)
	}
	fmt.Printf("%d actors, %d of them mined, %d bytes\n", len(m.entries), len(m.entries)-len(entries), len(file))
	return os.WriteFile(out, file, 0o644)
}

// source returns the path of a file in the folder, or that of its compressed copy.
func source(folder, name string) string {
	path := filepath.Join(folder, name)
	if _, err := os.Stat(path); err != nil {
		return path + ".zst"
	}
	return path
}

func printEntries(entries []actors.Entry) {
	for _, e := range entries {
		fmt.Printf("%s\t%s\t%s\t%s\t%s\t%s\n",
			e.Sort, e.ID, e.Country, e.Name, strings.Join(e.Aliases, "|"), strings.Join(e.Shared, "|"))
	}
}

func card(news []string) bundle.Card {
	var names []string
	for _, path := range news {
		names = append(names, filepath.Base(path))
	}
	return bundle.Card{
		Licence: "CC BY-SA 4.0",
		Data: []string{
			"Wikipedia's Current Events portal, CC BY-SA: names, acronyms and countries of actors",
			"Wikinews, CC BY 2.5: names, acronyms and countries of actors",
			"The CAMEO dictionaries of PETRARCH2 (Open Event Data Alliance), MIT: countries of office holders",
			"tools/actors/facts.txt, written by a model: the actors that matter most in news",
		},
		Command: "go run ./tools/actors -world world " + strings.Join(names, " "),
	}
}
