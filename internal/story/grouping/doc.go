// Package grouping puts documents in stories, and stories in situations, one document at a time and in memory.
//
// [Describe] turns a document into a [Profile] of weighted terms: its words, names, actors, places and kinds of
// event. That is the costly step, and needs no state. The profile of a story or a situation is the sum of its
// documents' profiles, so any two of the three are compared in the same way. An [Index] finds the stories that
// share terms with a document, measures how alike they are, and has a [Judge] turn those measures into chances.
//
// [Index.Choose] decides and changes nothing. [Index.Add] changes the index and decides nothing, so an index can
// be rebuilt from the decisions that it has made, even by a build whose model would decide otherwise.
package grouping
