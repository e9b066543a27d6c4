package abstract_test

import (
	"strings"
	"testing"

	"ensue/abstract"
	"ensue/schemas"
)

// actorsOf returns "id/country" for each slot whose text has a phrase, from the last slot to the first.
func actorsOf(d *schemas.Events, phrase string) []string {
	var found []string
	for _, e := range d.Events {
		for _, slot := range []schemas.Slot{e.Subject, e.Object, e.Modifier} {
			if strings.Contains(slot.Text, phrase) && slot.Kind != "clause" {
				found = append([]string{slot.ID + "/" + slot.Country}, found...)
			}
		}
	}
	return found
}

// In each made-up text, the slot that has the phrase in brackets must have the id and the country after the text.
// A star stands for any place's id.
const actorCases = `
[The US] imposed new tariffs. US/US
[Washington] rejected the offer. US/US
[American] troops left the base. US/US
[Brussels] fined the firm. european-union/
[The Pentagon] denied the report. US/US
[Israeli forces] raided the camp. IL/IL
[The IDF] raided the camp. IL/IL
[Russia's defence ministry] denied the report. RU/RU
[The Supreme Court of Kenya] annulled the vote. KE/KE
[Police in Kenya] arrested four men. KE/KE
[Hundreds of Ukrainian soldiers] crossed the river. UA/UA
[The Biden administration] banned the drug. US/US
Russia said that [its forces] took the town. RU/RU
[Hamas fighters] attacked the post. hamas/PS
[Boeing] cut 400 jobs. boeing/US
[Boeing workers] rejected the offer. /
[Police] arrested a man in Nairobi. /
Police arrested [a man]. /
Police arrested [a French tourist]. /FR
[Syrian rebel forces] seized the town. /SY
[Pro-Russian separatists] shelled the town. /
[Iran-backed militias] attacked the base. /
[An ally of Israel] condemned the raid. /
[Latin American leaders] signed the pact. /
[Troops in Iraq] left the base. /
[The Supreme Court] blocked deportations to Venezuela. /
Drones struck [Kharkiv]. */UA
Ukraine attacked [Moscow]. */RU
Kyiv accused [Moscow] of lying. RU/RU
[Putin] signed the law. vladimir-putin/RU
[Danish Prime Minister Ivo Brandt] resigned. ivo-brandt/DK
Ivo Brandt, the president of Peru, spoke on Monday. [Mr Brandt] then resigned. ivo-brandt/PE
Police questioned the Chilean singer Lena Voss. [She] denied the charge. lena-voss/CL
Police questioned Lena Macron, a baker. [Macron] denied the charge. lena-macron/
[Oslo-based Brask Air Inc.] cut 400 jobs. brask-air/NO
The Kalda Dockers Union (KDU) met on Monday. Police raided [the KDU]. kalda-dockers-union/
The Irish Dairy Federation (IDF) met on Monday. [The IDF] rejected the offer. irish-dairy-federation/IE
[Jordan] closed its border with Syria. JO/JO
Police arrested Nessa Jordan on Monday. [Jordan] denied the charge. nessa-jordan/
Storms flooded Atlanta and Savannah. [Georgia] declared an emergency. */US
Protesters filled Tbilisi. [Georgia] expelled two Russian diplomats. GE/GE
The fund approved [a US$3 billion loan]. /
[Hurricane Nessa] destroyed ten homes. /
`

func TestActors(t *testing.T) {
	a := openAnnotator(t)
	for line := range strings.Lines(strings.TrimSpace(actorCases)) {
		cut := strings.LastIndex(line, " ")
		marked := line[:cut]
		want := strings.TrimSpace(line[cut:])
		phrase := marked[strings.Index(marked, "[")+1 : strings.Index(marked, "]")]
		d, err := abstract.Events(annotate(t, a, strings.NewReplacer("[", "", "]", "").Replace(marked)))
		if err != nil {
			t.Fatal(err)
		}
		got := actorsOf(d, phrase)
		if len(got) == 0 || !matches(got[0], strings.Replace(want, "*", "*:*", 1)) {
			t.Errorf("%s: got %v, want %s", marked, got, want)
		}
	}
}
