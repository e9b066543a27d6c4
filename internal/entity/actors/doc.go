// Package actors gives a person, a state or an organisation an id that is the same in every document.
//
// A country's id is its code in ISO 3166, and its organs share that id, since news is about pairs such as Israel
// and Hamas, whichever ministry or army acts. Any other id is the actor's name in lower case, with hyphens.
//
// A [Table] knows the names of some actors. An actor that it does not know gets an id from the name that it is
// given, so the caller should give the fullest name that a document has. Two actors must not share an id, so a name
// that many actors bear, such as "Supreme Court", has none until its country is known.
//
// The package sees only names. Package abstract reads the grammar around them.
package actors
