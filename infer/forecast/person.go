package forecast

import "ensue/internal/lang/text"

// graveKinds are the kinds that tell of a crime, a step of criminal justice, or a death.
var graveKinds = text.Set(`accident acquittal airstrike arrest attack bombing capture charge clash conviction coup
	crash crime cyberattack death execution explosion injury investigation kidnapping riot seizure sentence shelling
	trial`)

// Grave reports whether a kind is never forecast of a named person.
func Grave(kind string) bool { return graveKinds[kind] }

// Personal reports whether a scope is a pair that may have a named person in it. An actor is taken for a person
// unless it is a country, or the stream has mostly named it as something else.
func (w *World) Personal(s Scope) bool {
	if s.Level != Pair {
		return false
	}
	subject, object := s.Actors()
	return w.mayBePerson(subject) || w.mayBePerson(object)
}

func (w *World) mayBePerson(id string) bool {
	votes := w.find(Scope{subjectLevel, id}).Personhood + w.find(Scope{objectLevel, id}).Personhood
	return !isCountry(id) && votes >= 0
}
