// Package phrase puts a predicted event into plain English. It learns from a corpus how each predicate is usually
// put and what fills its slots, and casts a document's own entities in those slots.
//
// A Book is stored in model files, and the same corpus always gives the same Book. Unless the caller asks for names,
// a grave event names a person only if the document already says as much of them.
package phrase
