// Package preprocess reads the text of a document: its tokens, syntax, names, semantic roles, frames, coreference and
// connectives. It cuts the text up, runs the annotator over it, and turns word positions into byte offsets.
//
// Every span of an annotation is a run of whole tokens in one sentence. On the processor, a document's annotation does
// not depend on what else is in its batch. A document that is deleted, skipped or not in English gets no sentences.
package preprocess
