// Package story threads a stream of documents: it gives each its story, its situation, its place in
// that story, and the incidents that it reports.
//
// One process must do that for the whole stream, so the work is cut in two. [Stamp] does all that needs
// no state, in any number of processes, and leaves the result on the record. A [Store] then only compares
// and decides. It finds copies, has the packages grouping and incident choose, and keeps their state on
// disk. A document keeps its place when it is delivered again or corrected. An [Assigner] gives stories and
// situations alone, with no disk.
//
// What a store holds depends only on the sequence of documents, and can be rebuilt exactly from its
// outputs. The comment in sequence.go says how. The number of its stories is bounded, and so are the
// documents and the terms that each remembers. A filing for each document, a sketch of each original,
// and the id of each story that was merged are kept for good.
//
// A [Weave] links the entities of a story's documents and merges the events that they repeat, and [LayOut]
// arranges a weave for a reader.
package story
