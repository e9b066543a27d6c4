// Package abstract turns annotations into events, and finds the links of cause and effect that the text draws
// between them.
//
// An event has two views. The abstract view is a predicate, the types of two entities and a sentiment, as in Peng,
// Ning and Roth (2019, section 2.1). The concrete view is a predicate with its subject, object and modifier, and a
// FrameNet frame, as in Roy Dipta, Rezaee and Ferraro (2023, section 3.2).
//
// The coder gives an event its kind, its modality and its parties. Rules and tables then add its place, its time, its
// toll, its source and the ids of its actors. The same annotation always gives the same events.
//
// Events are in the order of the text, and there is a gist for every sentence. A link joins two different events of
// one sentence, or an event to the main event of the sentence before. Throughout, the index -1 stands for no word or
// no event.
package abstract
