package story

import (
	"reflect"
	"slices"
	"testing"
	"time"

	"ensue/schemas"
)

func openEager(t *testing.T) *Store {
	s := must(OpenEager(t.TempDir(), Defaults, time.Now))
	t.Cleanup(func() { s.Close() })
	return s
}

const (
	stranding = "MISC:Marlin Star|strand|LOC:Tessaly Bay"
	inquiry   = "ORG:Harbour Board|question|PER:Ivo Brandt"
	bothNamed = "PER:Brandt|steer|MISC:Marlin"
)

// threadTwoHalves threads two stories that have little in common, and then a report that has both.
// The story of the inquiry is the larger. Either story is named by the user unless its name is empty.
func threadTwoHalves(s *Store, wreckName, hearingName string) (wreck, hearing, link *schemas.Events) {
	named := func(d *schemas.Events, name string) *schemas.Events {
		d.Story = name
		return d
	}
	wreck = thread(s, named(document("wreck", "", stranding, "PER:Brandt|radio|"), wreckName))
	hearing = thread(s, named(document("hearing", "", inquiry), hearingName))
	thread(s, named(document("more", "", inquiry), hearingName))
	return wreck, hearing, thread(s, document("link", "", stranding, inquiry, bothNamed))
}

func TestStoriesThatAreOneAreMerged(t *testing.T) {
	s := openEager(t)
	wreck, hearing, link := threadTwoHalves(s, "", "")
	if wreck.Story == hearing.Story {
		t.Fatal("the halves were never apart")
	}
	if link.Story != hearing.Story || !slices.Equal(link.Thread.Merged, []string{wreck.Story}) {
		t.Fatalf("the link is in %s and merges %v", link.Story, link.Thread.Merged)
	}
	again := thread(s, document("link", "", stranding, inquiry, bothNamed))
	again.Thread.Batch = link.Thread.Batch
	if !reflect.DeepEqual(again, link) {
		t.Errorf("delivered again, the link has %+v", again.Thread)
	}

	byOldID := fire("appended")
	byOldID.Story = wreck.Story
	correction := document("wreck", "", stranding, "divers|search|the hull")
	correction.Revision++
	for _, d := range []*schemas.Events{byOldID, correction} {
		if got := thread(s, d); got.Story != hearing.Story || got.Situation != link.Situation {
			t.Errorf("%s is in %s of %s", d.ID, got.Story, got.Situation)
		}
	}
	if got := thread(s, correction).Thread.Joined; got != wreck.Thread.Joined {
		t.Errorf("the correction has moved from %d to %d", wreck.Thread.Joined, got)
	}
	if got := s.members(hearing.Story); !slices.Equal(got, []string{"hearing", "more", "link", "appended", "wreck"}) {
		t.Errorf("the story has %v", got)
	}
}

func TestAStoryThatTheUserNamedKeepsItsID(t *testing.T) {
	_, hearing, link := threadTwoHalves(openEager(t), "mine", "")
	if link.Story != "mine" || !slices.Equal(link.Thread.Merged, []string{hearing.Story}) {
		t.Errorf("the link is in %s and merges %v", link.Story, link.Thread.Merged)
	}
	if _, _, link := threadTwoHalves(openEager(t), "mine", "also mine"); len(link.Thread.Merged) > 0 {
		t.Errorf("the user's story %v was merged away", link.Thread.Merged)
	}
}

func TestAStaleFingerprintIsNotBelieved(t *testing.T) {
	s := open(t, Defaults)
	burning := thread(s, fire("x"))
	stranded := thread(s, ferry("a"))
	changed := fire("changed")
	changed.Fingerprint = stranded.Fingerprint
	damaged := fire("damaged")
	damaged.Fingerprint = slices.Clone(burning.Fingerprint)
	damaged.Fingerprint[20]++
	for _, d := range []*schemas.Events{changed, damaged} {
		if got := thread(s, d); got.Story != burning.Story || !slices.Equal(got.Fingerprint, burning.Fingerprint) {
			t.Errorf("%s is in %s, and the fire in %s", d.ID, got.Story, burning.Story)
		}
	}
}

func TestAFingerprintSurvivesTheWire(t *testing.T) {
	d := article("a", "2019-03-01")
	if err := Stamp(d); err != nil {
		t.Fatal(err)
	}
	read := new(schemas.Events)
	if err := schemas.Unmarshal(must(schemas.Marshal(d)), read); err != nil {
		t.Fatal(err)
	}
	sent := read.Fingerprint
	if err := restamp(read); err != nil || &read.Fingerprint[0] != &sent[0] {
		t.Errorf("the fingerprint was worked out again; the error is %v", err)
	}
}
