// Package gold reads the annotated corpora that train and score the annotator.
// docs/training.md lists the files.
//
// Each corpus comes back as parse.Documents, in an order that depends only on the files. A tag is
// empty where the corpus says nothing, and is a choice such as "B-ORG|I-ORG" where the corpus narrows
// the answer without settling it. Errors are kept in the Dir, so that a caller can read many corpora
// and check once.
package gold
