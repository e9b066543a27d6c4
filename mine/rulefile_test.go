package mine

import (
	"encoding/json"
	"fmt"
	"reflect"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"ensue/schemas"
)

func declared(t *testing.T, text string) *Knowledge {
	t.Helper()
	k := newKnowledge()
	d, err := k.ParseRules("my.rules", strings.NewReader(text))
	check(t, err)
	k.Declare(d)
	return k
}

func formats(k *Knowledge) string {
	var lines []string
	for _, r := range k.Rules() {
		lines = append(lines, Format(r))
	}
	return strings.Join(lines, "\n")
}

func TestWrittenRules(t *testing.T) {
	for text, want := range map[string]string{
		"X kill * => * arrest X # why not":          "X:*[*]-kill.01-*[*](*) ⇒ *[*]-arrest.01-X:*[*](*)",
		"X:PER kill someone (NEG) → X flee":         "X:PER[*]-kill.01-*[*](NEG) ⇒ X:*[*]-flee.05-*[*](*)",
		"Explosion->not evacuate LOC[old]":          "*[*]-explode.01-*[*](*) ⇒ *[*]-evacuate.01(not)-LOC[old](*)",
		"* stab Y => Y die":                         "*[*]-stab.01-X:*[*](*) ⇒ *[*]-die.01-X:*[*](*)",
		"walk away => yodel.00":                     "*[*]-walk.01(away)-*[*](*) ⇒ *[*]-yodel.00-*[*](*)",
		"PER[*]-kill.01-*[*](*) ⇒ *-arrest.01-PER":  "PER[*]-kill.01-*[*](*) ⇒ *[*]-arrest.01-PER[*](*)",
		"ORG[new]-co-found.00-*[*](POS) ⇒ flourish": "ORG[new]-co-found.00-*[*](POS) ⇒ *[*]-flourish.01-*[*](*)",
	} {
		k := declared(t, text)
		exported, err := json.Marshal(k.Rules()[0])
		check(t, err)
		// The rule must also survive an export and an import, as text and as JSON.
		for _, source := range []string{text, formats(k), string(exported)} {
			if got := formats(declared(t, source)); got != want {
				t.Errorf("%s: got %s, want %s", text, got, want)
			}
		}
	}
	got := glosses(declared(t, "rob, steal => arrest => convict, acquit").Rules())
	if got != "arrest ⇒ acquit 0, arrest ⇒ convict 0, rob ⇒ arrest 0, steal ⇒ arrest 0" {
		t.Errorf("a chain gave %s", got)
	}
}

func TestARuleFileAsPeopleSaveIt(t *testing.T) {
	const clean = "# Mine\nkill => arrest\n\narrest => convict\n"
	wide, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)
	check(t, err)
	want := declared(t, clean).Rules()
	for _, text := range []string{
		"\ufeff" + clean,
		wide,
		strings.ReplaceAll(clean, "\n", "\r\n"),
		strings.ReplaceAll(clean, "\n", "\r"),
		strings.ReplaceAll(clean, " ", "\u00a0\t"),
	} {
		if got := declared(t, text).Rules(); !reflect.DeepEqual(got, want) {
			t.Errorf("%q gave %s", text, glosses(got))
		}
	}
}

func TestAMistakeNamesItsLineAndCure(t *testing.T) {
	for text, want := range map[string]string{
		"kill => arest":       `my.rules:2: there is no predicate "arest"; the nearest is "arrest"`,
		"kill => arrested":    `the nearest is "arrest"`,
		"kill.77 => arrest":   `the nearest is "kill.01"`,
		"kill arrest":         "my.rules:2: there is no arrow",
		"kill =>":             "needs one predicate",
		"kill => kill":        "two different predicates",
		"X Y kill => arrest":  `"Y" is out of place`,
		"MAN[*] kill => flee": `"MAN[*]" is out of place`,
		`{"id": "a"}`:         "it has no cause",
		"":                    "has no rules",
		"k\x00i\x00":          "save it as UTF-8",
		strings.Repeat("kill,", 400) + "rob =>" + strings.Repeat("flee,", 400): "split it",
	} {
		_, err := newKnowledge().ParseRules("my.rules", strings.NewReader("# Mine\n"+text))
		if !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%.40q: got %v, want %q", text, err, want)
		}
	}
}

func TestDeclaredRulesAdvise(t *testing.T) {
	d := document("d", 0, "charge>flee", "charge>hide")
	d.Events[0].Predicate = "charge.05"
	// The first charge is charge.05 and the second is charge.01. Only the second has an ORG for its subject.
	type ruleCounts struct{ firstCharge, secondCharge int }
	for text, want := range map[string]ruleCounts{
		"charge => plead":       {1, 1},
		"charge.05 => plead":    {1, 0},
		"ORG charge * => plead": {0, 1},
	} {
		advice, err := declared(t, text).Consult(d)
		check(t, err)
		if got := (ruleCounts{len(advice.Effects[0]), len(advice.Effects[2])}); got != want {
			t.Errorf("%s: got %v, want %v rules", text, advice.Effects, want)
		}
	}
}

func TestEverySetLoadsAndSaysWhoWroteIt(t *testing.T) {
	for name, text := range Sets() {
		k, err := Load("none", name)
		if err != nil {
			t.Error(err)
			continue
		}
		if rules := k.Rules(); len(rules) < 30 || rules[0].Source != schemas.Declared {
			t.Errorf("%s has %d rules, want at least 30 that are declared", name, len(rules))
		}
		if !strings.Contains(text, "Model-written") {
			t.Errorf("%s does not say that a model wrote it", name)
		}
	}
}
