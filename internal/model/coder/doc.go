// Package coder is the network that codes the events of a sentence: whether each happened, which kind of news it is,
// and which words tell who did it, to whom, and where.
//
// It reads only the layers of an annotation, and never an encoder's vectors. So one coder serves every annotator, and
// annotations that another system made. Each of its three scorers sees a word through a view: some features of the
// tree around the word, its state in a recurrent reading of the sentence, and the pretrained vectors of a few words
// nearby, which carry what was learnt of one word over to its synonyms.
//
// A trained model depends on the spelling of every feature. A change to any of them needs a new model.
package coder
