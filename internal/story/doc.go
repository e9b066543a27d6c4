// Package story groups documents into stories as they come, and weaves the
// documents of a story into one stream of events.
//
// An [Index] compares a document with the recent stories. The document joins the story that it is
// most like, or starts a new story. That choice is final, since its prediction has gone out with the
// story's id. A [Store] keeps an index on disk, finds copies, and files each document in its story at its
// own date. The document keeps that place when it is delivered again or corrected. A [Weave] links the entities
// of a story's documents and merges the events that they repeat, and [LayOut] arranges a weave for a reader.
//
// What a store holds depends only on the sequence of documents, and can be rebuilt exactly from its
// outputs. The comment in sequence.go says how.
//
// The state of stories is bounded: their number, the documents that each remembers, and the
// terms that describe it. A filing for each document, and a sketch of each original, are kept for good.
package story
