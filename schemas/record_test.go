package schemas

import (
	"errors"
	"reflect"
	"testing"

	"github.com/vmihailenco/msgpack/v5"
)

func TestAnAnnotationSurvivesTheWireInNamedColumns(t *testing.T) {
	want := &Annotation{
		Document: Document{Header: Header{ID: "a", Revision: 2}, Text: "Dams burst"},
		Sentences: []Sentence{{Span{0, 10}, Tokens{
			{Text: "Dams", Span: Span{0, 4}, Lemma: "dam", UPOS: "NOUN", Head: 2, Deprel: "nsubj", Kind: "object"},
			{Text: "burst", Span: Span{5, 10}, Lemma: "burst", UPOS: "VERB", Deprel: "root", Polarity: "NEG"},
		}, []byte{1, 255}}},
		Predicates: []Predicate{{Span{5, 10}, "burst.01", "", []Argument{{"ARG1", Mention{Span{0, 4}, 0}}}}},
	}
	data, err := Marshal(want)
	got := new(Annotation)
	if err := errors.Join(err, Unmarshal(data, got)); err != nil || !reflect.DeepEqual(got, want) {
		t.Fatalf("got %+v and %v, want %+v", got, err, want)
	}
	var foreign struct {
		Version   int `msgpack:"version"`
		Sentences []struct {
			Tokens map[string][]any `msgpack:"tokens"`
		} `msgpack:"sentences"`
	}
	if err := msgpack.Unmarshal(data, &foreign); err != nil || foreign.Version != Version || foreign.Sentences[0].Tokens["lemma"][0] != "dam" {
		t.Errorf("another reader sees %+v and %v", foreign, err)
	}
}

func TestBadRecordsAreRefused(t *testing.T) {
	for name, record := range map[string]any{
		"nil":    nil,
		"a list": []int{1},
		"no id":  map[string]any{"text": "x"},
		"ragged": map[string]any{"id": "a", "sentences": []any{map[string]any{"tokens": map[string]any{"text": []string{"a"}, "head": []int{0, 1}}}}},
		"newer":  map[string]any{"id": 7, "version": Version + 1},
	} {
		data, _ := msgpack.Marshal(record)
		if err := Unmarshal(data, new(Annotation)); err == nil || errors.Is(err, ErrNewer) != (name == "newer") {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

func TestSupersedes(t *testing.T) {
	rising := []Header{{Hash: "a"}, {Hash: "a", Deleted: true}, {Hash: "b"}, {Generation: 1}, {Revision: 1}}
	for i := range rising {
		for j := range rising {
			if got := rising[i].Supersedes(&rising[j]); got != (i > j) {
				t.Errorf("%+v supersedes %+v: %v", rising[i], rising[j], got)
			}
		}
	}
}
