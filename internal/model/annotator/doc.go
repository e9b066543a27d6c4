// Package annotator is the network that reads sentences: one transformer, and light heads that share its output.
//
// The heads run in order, and each may use what the heads before it found: tags, lemmas and names; the tree; rolesets
// and frames; roles; the ends of mentions; coreference. Only coreference and the matching of names look past one
// sentence. A head's loss and its decoder build their inputs with the same code, so the two cannot drift apart.
//
// A trained model depends on the names and sizes of the parameters and on the number of every feature. A change to any
// of them needs a new model.
package annotator
