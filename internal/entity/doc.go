// Package entity decides when two names stand for one person, place or thing. Every part of ensue that
// compares names asks it. How much it may assume depends on how much is known of the two names:
//
//   - Within a document, coreference has already linked what the context allows. A [Name] adds only what is
//     safe at any distance: the same words, or a person's surname.
//   - Across documents there is no context, so an [Identity] must also allow for titles, full stops, initials
//     and the short names of organisations, and must tell common nouns apart. It trusts the ids and the
//     countries that package actors has given.
//   - A search, a filter and a list of names have bare text with no types. [Occurs] and [Distinct] compare
//     whole words.
//
// Case never parts two names, and a part of a word never matches. The package holds no state, and imports
// only lang and schemas, so that any other package can use it.
package entity
