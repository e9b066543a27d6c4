package abstract_test

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"ensue/abstract"
	"ensue/preprocess"
	"ensue/schemas"
)

func annotate(t *testing.T, a *preprocess.Annotator, text string) *schemas.Annotation {
	t.Helper()
	annotation, err := a.Annotate(&schemas.Document{Header: schemas.Header{ID: "test"}, Text: text})
	if err != nil {
		t.Fatal(err)
	}
	return annotation
}

// A file in testdata has cases with a blank line between them, and comments
// that start with #. A case is a made-up text, with \n for a line end, and then
// all of its events, links or modalities. A * matches anything, and a line of
// three dots any lines:
//
//	FES: subject / object
//	cause => effect (connective)
//	word modality
func TestFiles(t *testing.T) {
	a, err := preprocess.Open("")
	files, _ := filepath.Glob("testdata/*.txt")
	if err != nil || len(files) == 0 {
		t.Fatal("no annotator or no files: ", err)
	}
	for _, name := range files {
		content, err := os.ReadFile(name)
		if err != nil {
			t.Fatal(err)
		}
		for block := range strings.SplitSeq(strings.TrimSpace(regexp.MustCompile(`(?m)^#.*\n`).ReplaceAllString(string(content), "")), "\n\n") {
			lines := strings.Split(block, "\n")
			d, err := abstract.Events(annotate(t, a, strings.ReplaceAll(lines[0], `\n`, "\n")))
			if err != nil {
				t.Fatal(err)
			}
			var events, links, modalities []string
			for _, e := range d.Events {
				modalities = append(modalities, e.Word+" "+e.Modality)
				events = append(events, fmt.Sprintf("%s: %s / %s", e.FES, cmp.Or(e.Subject.Name, "_"), cmp.Or(e.Object.Name, "_")))
			}
			for _, l := range d.Links {
				links = append(links, fmt.Sprintf("%s => %s (%s)", d.Events[l.Cause].Predicate, d.Events[l.Effect].Predicate, l.Connective))
			}
			got := map[string][]string{"events.txt": events, "links.txt": links, "modality.txt": modalities}[filepath.Base(name)]
			want := strings.NewReplacer(`\.\.\.`+"\n", "(?:.*\n)*", `\*`, ".*").Replace(regexp.QuoteMeta(strings.Join(append(lines[1:], ""), "\n")))
			if !regexp.MustCompile("^" + want + "$").MatchString(strings.Join(append(got, ""), "\n")) {
				t.Errorf("%s: want\n%s\ngot\n%s", name, block, strings.Join(slices.Concat(events, links, modalities), "\n"))
			}
		}
	}
}

func TestAMalformedAnnotationIsRefused(t *testing.T) {
	a, err := preprocess.Open("")
	if err != nil {
		t.Fatal(err)
	}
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
