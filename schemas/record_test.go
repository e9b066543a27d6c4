package schemas

import (
	"errors"
	"reflect"
	"testing"

	"github.com/vmihailenco/msgpack/v5"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestAnAnnotationSurvivesTheWireInNamedColumns(t *testing.T) {
	dams, burst := Span{Start: 0, End: 4}, Span{Start: 5, End: 10}
	want := &Annotation{
		Document: Document{Header: Header{ID: "a", Revision: 2}, Text: "Dams burst"},
		Sentences: []Sentence{{
			Span: Span{Start: 0, End: 10},
			Tokens: Tokens{
				{Text: "Dams", Span: dams, Lemma: "dam", UPOS: "NOUN", Head: 2, Deprel: "nsubj", Kind: "object"},
				{Text: "burst", Span: burst, Lemma: "burst", UPOS: "VERB", Deprel: "root", Polarity: "NEG"},
			},
			Vector: []byte{1, 255},
		}},
		Predicates: []Predicate{{
			Span:      burst,
			Roleset:   "burst.01",
			Arguments: []Argument{{Role: "ARG1", Mention: Mention{Span: dams}}},
		}},
	}
	data, err := Marshal(want)
	check(t, err)
	got := new(Annotation)
	check(t, Unmarshal(data, got))
	if !reflect.DeepEqual(got, want) {
		t.Fatalf("got %+v, want %+v", got, want)
	}

	var foreign struct {
		Version   int `msgpack:"version"`
		Sentences []struct {
			Tokens map[string][]any `msgpack:"tokens"`
		} `msgpack:"sentences"`
	}
	check(t, msgpack.Unmarshal(data, &foreign))
	if foreign.Version != Version || foreign.Sentences[0].Tokens["lemma"][0] != "dam" {
		t.Errorf("another reader sees %+v", foreign)
	}
}

func TestBadRecordsAreRefused(t *testing.T) {
	type object = map[string]any
	raggedTokens := object{"text": []string{"a"}, "head": []int{0, 1}}
	for name, record := range map[string]any{
		"nil":    nil,
		"a list": []int{1},
		"no id":  object{"text": "x"},
		"ragged": object{"id": "a", "sentences": []any{object{"tokens": raggedTokens}}},
		"newer":  object{"id": 7, "version": Version + 1},
	} {
		data, err := msgpack.Marshal(record)
		check(t, err)
		err = Unmarshal(data, new(Annotation))
		if err == nil || errors.Is(err, ErrNewer) != (name == "newer") {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

func TestSupersedes(t *testing.T) {
	rising := []Header{
		{Hash: "a"},
		{Hash: "a", Annotator: "other"},
		{Hash: "a", Deleted: true},
		{Hash: "b"},
		{Generation: 1},
		{Arrived: 1},
		{Revision: 1},
	}
	for i := range rising {
		for j := range rising {
			if got := rising[i].Supersedes(&rising[j]); got != (i > j) {
				t.Errorf("%+v supersedes %+v: %v", rising[i], rising[j], got)
			}
		}
	}
}

func TestHeadsMustLeadToARoot(t *testing.T) {
	for name, c := range map[string]struct {
		heads []int
		want  bool
	}{
		"a chain":            {[]int{2, 3, 0}, true},
		"branches":           {[]int{0, 1, 1}, true},
		"its own head":       {[]int{0, 2}, false},
		"a cycle":            {[]int{2, 3, 2}, false},
		"a head past all":    {[]int{0, 3}, false},
		"a head before them": {[]int{-1}, false},
	} {
		var tokens Tokens
		for _, head := range c.heads {
			tokens = append(tokens, Token{Head: head})
		}
		if got := tokens.makeTree(); got != c.want {
			t.Errorf("%s: got %v, want %v", name, got, c.want)
		}
	}
}
