// Package story groups documents into stories as they come, and weaves the
// documents of a story into one stream of events.
//
// An [Index] compares a document with the recent stories. The document joins the story that it is
// most like, or starts a new story. That choice is final, since its prediction has gone out with the
// story's id. A [Store] keeps an index on disk, and gives each document a place in its story, which the
// document keeps when it is delivered again or corrected. A [Weave] links the entities of a story's
// documents and merges the events that they repeat, and [LayOut] arranges a weave for a reader.
//
// All state is bounded: the number of stories, the documents and lemmas that each remembers, and the
// terms that describe it.
package story
