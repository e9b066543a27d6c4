package input

import (
	"fmt"
	"strings"
	"testing"
)

const conllSample = `#begin document (news/dam); part 001
d 1 0 Ida     NNP * -      -  - - (PERSON* (ARG0* (4
d 1 1 Roke    NNP * -      -  - - *)       *)     4)
d 1 2 gave    VBD * give_up 7 - - *        (V*    -
d 1 3 up      RP  * -      -  - - *        *)     -
d 1 4 -LRB-   .   * -      -  - - *        *      -
d 1 5 today   NN  * -      -  - - (DATE)   (ARGM-TMP*) -

d 1 0 She     PRP * -      -  - - *        (4)|(9)
#end document
`

func TestCoNLL(t *testing.T) {
	want := `news/dam#1 "Ida Roke gave up ( today\nShe\n" ` +
		`names [{{0 8} PER}] ` +
		`predicates [{{9 13} give_up.07  [{ARG0 {{0 8} 0}} {ARGM-TMP {{19 24} 0}}]}] ` +
		`entities [{0   [{{0 8} 0} {{25 28} 0}]} {0   [{{25 28} 0}]}]`
	windows := byteOrderMark + strings.NewReplacer("\n", "\r\n", " - ", "\t-\t").Replace(conllSample)
	for name, file := range map[string]string{"clean": conllSample, "windows": windows} {
		t.Run(name, func(t *testing.T) {
			var got []string
			for record := range (Options{}).Read(Origin{Name: Stdin}, strings.NewReader(file)) {
				if record.Err != nil {
					t.Fatal(record.Err)
				}
				a := record.Annotation
				if err := a.Validate(); err != nil {
					t.Error(err)
				}
				got = append(got, fmt.Sprintf("%s %q names %v predicates %v entities %v",
					a.ID, a.Text, a.Names, a.Predicates, a.Entities))
			}
			expect(t, got, want)
		})
	}
}

func TestAMalformedSpanIsRefusedWithItsLine(t *testing.T) {
	for _, c := range []struct{ good, bad, want string }{
		{"(ARGM-TMP*)", "(ARGM-TMP*", `7: the span "ARGM-TMP" in column 12 is not closed`},
		{"*)       *) ", "*)       * ", `2: the span "ARG0" in column 12 is still open when another starts, on line 4`},
		{"(PERSON*", "*", "3: column 11 closes a span that is not open"},
		{"(V*", "(ARG1*", "2: column 12 of this sentence has no (V*)"},
		{"(V*", "V", `4: column 12 has "V"`},
		{"4)\n", "5)\n", "3: a mention of entity 5 is closed, but none is open"},
		{"(4)|(9)", "(4", "9: a mention of entity 4 is not closed"},
		{"RP  *", "RP", "5: the line has 12 columns, and the first of its sentence has 13"},
	} {
		file := strings.Replace(conllSample, c.good, c.bad, 1) + conllSample
		expect(t, Options{}.lines("a.conll", file), "a.conll:"+c.want, "news/dam#1||Ida Roke")
	}
}

func TestCoNLLWithNoLinesOfWordsIsRefused(t *testing.T) {
	expect(t, Options{}.lines("cr.conll", strings.ReplaceAll(conllSample, "\n", "\r")),
		"cr.conll: line 1 has a carriage return")
	expect(t, Options{}.lines("empty.conll", "#begin document (a)\n#end document\n"),
		"empty.conll:1: the document has no words")
}

func TestAnnotationsInJSONAreValidated(t *testing.T) {
	const tokens = `{"id": 7, "text": "Café shut", ` +
		`"sentences": [{"tokens": [{"start": 0, "end": 5}, {"start": 6, "end": 10}]}]`
	file := strings.Join([]string{
		tokens + `}`,
		tokens + `, "names": [{"start": 0, "end": 4, "type": "ORG"}]}`,
		tokens + `, "predicates": [{"start": 6, "end": 10, "arguments": [{"start": 0, "end": 5, "head_start": 6}]}]}`,
		`{"text": "Café shut", "sentences": [{"tokens": [{"text": "Café", "start": 0, "end": 4}]}]}`,
		`{"id": "plain", "text": "Café shut", "sentences": ["Café shut"], "entities": 3}`,
	}, "\n")
	expect(t, Options{}.lines("a.jsonl", file),
		"7||Café shut",
		"a.jsonl:2: the name from 0 to 4 is not a run of whole tokens",
		"a.jsonl:3: the argument from 0 to 5 has no token at its head_start",
		`a.jsonl:4: the token "Café" is not bytes 0 to 4`,
		"plain||")
}
