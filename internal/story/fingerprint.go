package story

import (
	"encoding/binary"
	"math"

	"github.com/cespare/xxhash/v2"

	"ensue/internal/ingest/copies"
	"ensue/internal/store"
	"ensue/internal/story/grouping"
	"ensue/internal/story/incident"
	"ensue/schemas"
)

// fingerprintVersion must change whenever a record would be given another fingerprint than before.
// The storeFormat must then change too, since a parked record has only its fingerprint.
const fingerprintVersion = "1"

// A fingerprint is all that threading reads of a document's content.
type fingerprint struct {
	_msgpack struct{} `msgpack:",as_array"` //nolint:unused // The encoder reads it.
	Profile  *grouping.Profile
	// Sketch is nil if the document has no text.
	Sketch copies.Sketch
	Claims incident.Claims
}

// Stamp works out the fingerprint of a valid record, and puts it on the record. That is
// most of the work of threading, and a store does it only for a record that comes without.
func Stamp(d *schemas.Events) error {
	d.Fingerprint = nil
	if Gone(d) {
		return nil
	}
	describer, err := grouping.BundledDescriber()
	if err != nil {
		return err
	}
	f := fingerprint{Profile: describer.Describe(d), Sketch: copies.MemberOf(d).Sketch, Claims: incident.Read(d)}
	encoded, err := store.Encode(f)
	d.Fingerprint = binary.LittleEndian.AppendUint64(encoded, seal(d, encoded))
	return err
}

const sealBytes = 8

// restamp stamps a valid record unless it has a fingerprint that this build would have made of it.
// A stage of the user's may have changed the events, and left the fingerprint as it was.
func restamp(d *schemas.Events) error {
	end := len(d.Fingerprint) - sealBytes
	if end > 0 && !Gone(d) && binary.LittleEndian.Uint64(d.Fingerprint[end:]) == seal(d, d.Fingerprint[:end]) {
		return nil
	}
	return Stamp(d)
}

// fingerprintOf restamps a valid record, and decodes its fingerprint. A record that is gone has an empty one.
func fingerprintOf(d *schemas.Events) (*fingerprint, error) {
	f := new(fingerprint)
	if err := restamp(d); err != nil || Gone(d) {
		return f, err
	}
	return f, store.Decode(d.Fingerprint, f)
}

// withoutContent returns all that a store needs in order to file a threaded record, which is far less to keep.
func withoutContent(d *schemas.Events) (*schemas.Events, error) {
	whole := *d
	err := restamp(&whole)
	bare := &schemas.Events{
		Header:    d.Header,
		Published: d.Published,
		Story:     d.Story,
		Situation: d.Situation,
		Thread:    d.Thread,
	}
	if end := len(whole.Fingerprint) - sealBytes; end > 0 {
		encoded := whole.Fingerprint[:end:end]
		bare.Fingerprint = binary.LittleEndian.AppendUint64(encoded, seal(bare, encoded))
	}
	return bare, err
}

// seal returns a hash of an encoded fingerprint and of the content that it was made from.
func seal(d *schemas.Events, encoded []byte) uint64 {
	s := sealer{content: make([]byte, 0, 2*len(encoded))}
	s.content = append(s.content, encoded...)
	s.texts(fingerprintVersion, d.Title, d.Published)
	s.numbers(len(d.Sentences), len(d.Events), len(d.Places), len(d.Times))
	for i := range d.Sentences {
		sentence := &d.Sentences[i]
		s.texts(sentence.Text)
		s.numbers(sentence.Start, sentence.End)
		s.texts(sentence.Words...)
		for _, name := range sentence.Names {
			s.texts(name.Text, name.Type)
		}
	}
	for i := range d.Events {
		s.event(&d.Events[i])
	}
	for i := range d.Places {
		s.place(&d.Places[i].Place)
		s.numbers(d.Places[i].Start)
	}
	return xxhash.Sum64(s.content)
}

// A sealer lays values end to end, to be hashed.
type sealer struct{ content []byte }

func (s *sealer) texts(texts ...string) {
	for _, text := range texts {
		s.content = append(append(s.content, text...), 0)
	}
}

func (s *sealer) numbers(numbers ...int) {
	for _, n := range numbers {
		s.content = binary.AppendVarint(s.content, int64(n))
	}
}

func (s *sealer) event(e *schemas.Event) {
	s.texts(e.Kind, e.Lemma, e.Text, e.Form, e.Modality, e.Source)
	s.numbers(e.Sentence, e.Start)
	for _, slot := range []*schemas.Slot{&e.Subject, &e.Object, &e.Modifier} {
		s.texts(slot.Text, slot.Name, slot.Type, slot.Word, slot.ID, slot.Country, slot.Kind)
		s.numbers(slot.Entity)
	}
	s.place(e.Place)
	if e.Time != nil {
		s.texts(e.Time.From, e.Time.To)
	}
	for _, toll := range []*int{e.Killed, e.Injured} {
		s.texts("")
		if toll != nil {
			s.numbers(*toll)
		}
	}
}

func (s *sealer) place(p *schemas.Place) {
	if p == nil {
		return
	}
	s.texts(p.ID, p.Name, p.Country)
	s.content = binary.LittleEndian.AppendUint64(s.content, math.Float64bits(p.Lat))
	s.content = binary.LittleEndian.AppendUint64(s.content, math.Float64bits(p.Lon))
}
