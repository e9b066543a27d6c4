// Package text cuts English text into sentences, tokens and word pieces, and tells English from other languages.
//
// Tokens follow the English Web Treebank, on which the annotator is trained. They are byte offsets into the text, in
// order. They are never empty, never overlap, and leave out nothing but spaces and characters that cannot be seen.
// A sentence has from one to MaxSentence tokens.
package text
