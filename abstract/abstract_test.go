package abstract_test

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"ensue/abstract"
	"ensue/preprocess"
	"ensue/schemas"
)

func openAnnotator(t *testing.T) *preprocess.Annotator {
	t.Helper()
	a, err := preprocess.Open("")
	if err != nil {
		t.Fatal(err)
	}
	return a
}

// today is the date of every made-up text. It is a Wednesday.
const today = "2026-03-04"

func annotate(t *testing.T, a *preprocess.Annotator, text string) *schemas.Annotation {
	t.Helper()
	annotation, err := a.Annotate(&schemas.Document{Header: schemas.Header{ID: "test"}, Text: text, Published: today})
	if err != nil {
		t.Fatal(err)
	}
	return annotation
}

// views has, for each file in testdata, the function that prints a document as the file's cases expect it.
var views = map[string]func(*schemas.Events) string{
	"events.txt":   printEvents,
	"kinds.txt":    printKinds,
	"links.txt":    printLinks,
	"modality.txt": printModalities,
	"places.txt":   printPlaces,
	"words.txt":    printWords,
	"sources.txt":  printSources,
	"times.txt":    printTimes,
	"tolls.txt":    printTolls,
}

// printEvents prints "FES: subject / object" for each event.
func printEvents(d *schemas.Events) string {
	var b strings.Builder
	for _, e := range d.Events {
		fmt.Fprintf(&b, "%s: %s / %s\n", e.FES, cmp.Or(e.Subject.Name, "_"), cmp.Or(e.Object.Name, "_"))
	}
	return b.String()
}

// printKinds prints "kind: actor / target in place" for each event that has a kind.
func printKinds(d *schemas.Events) string {
	var b strings.Builder
	for _, e := range d.Events {
		if e.Kind == "" {
			continue
		}
		fmt.Fprintf(&b, "%s: %s / %s", e.Kind, cmp.Or(e.Subject.Name, "_"), cmp.Or(e.Object.Name, "_"))
		if e.Place != nil {
			fmt.Fprintf(&b, " in %s", e.Place.Name)
		}
		b.WriteString("\n")
	}
	return b.String()
}

// printLinks prints "cause => effect (connective)" for each link.
func printLinks(d *schemas.Events) string {
	var b strings.Builder
	for _, l := range d.Links {
		fmt.Fprintf(&b, "%s => %s (%s)\n", d.Events[l.Cause].Predicate, d.Events[l.Effect].Predicate, l.Connective)
	}
	return b.String()
}

// printModalities prints "word modality" for each event.
func printModalities(d *schemas.Events) string {
	var b strings.Builder
	for _, e := range d.Events {
		fmt.Fprintf(&b, "%s %s\n", e.Word, e.Modality)
	}
	return b.String()
}

var comment = regexp.MustCompile(`(?m)^#.*\n`)

// readCases returns the cases of a file, which has blank lines between them and comments that start with #.
func readCases(t *testing.T, path string) []string {
	t.Helper()
	content, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	cases := comment.ReplaceAllString(string(content), "")
	return strings.Split(strings.TrimSpace(cases), "\n\n")
}

// matches reports whether some lines are the wanted lines, in which * matches anything and three dots match any lines.
func matches(got, want string) bool {
	wildcards := strings.NewReplacer(`\.\.\.`+"\n", "(?:.*\n)*", `\*`, ".*")
	pattern := wildcards.Replace(regexp.QuoteMeta(want))
	return regexp.MustCompile("^" + pattern + "$").MatchString(got)
}

// The first line of a case is a made-up text, with \n for a line end. The rest is all that the file's view prints.
func TestFiles(t *testing.T) {
	a := openAnnotator(t)
	paths, err := filepath.Glob("testdata/*.txt")
	if err != nil {
		t.Fatal(err)
	}
	if len(paths) != len(views) {
		t.Fatalf("testdata has %v; want a file for each of the %d views", paths, len(views))
	}
	for _, path := range paths {
		view := views[filepath.Base(path)]
		for _, block := range readCases(t, path) {
			text, want, _ := strings.Cut(block+"\n", "\n")
			d, err := abstract.Events(annotate(t, a, strings.ReplaceAll(text, `\n`, "\n")))
			if err != nil {
				t.Fatal(err)
			}
			if !matches(view(d), want) {
				t.Errorf("%s: want\n%s\ngot\n%s", path, block, view(d))
			}
		}
	}
}

func TestAMalformedAnnotationIsRefused(t *testing.T) {
	a := openAnnotator(t)
	for name, damage := range map[string]func(*schemas.Annotation){
		"a cycle":               func(a *schemas.Annotation) { a.Sentences[0].Tokens[1].Head = 2 },
		"a token past the text": func(a *schemas.Annotation) { a.Sentences[0].Tokens[2].End = 99 },
		"a head inside a token": func(a *schemas.Annotation) { a.Predicates[0].Arguments[0].HeadStart++ },
	} {
		annotation := annotate(t, a, "Police arrested Roke.")
		damage(annotation)
		if _, err := abstract.Events(annotation); err == nil {
			t.Errorf("%s was accepted", name)
		}
	}
}
