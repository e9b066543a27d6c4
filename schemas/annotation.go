package schemas

// An Annotation is a document and what the annotator found in its text.
type Annotation struct {
	Document
	// Sentences has the sentences of the text, in order.
	Sentences []Sentence `json:"sentences"`
	// Names has the proper names in the text.
	Names []Name `json:"names"`
	// Predicates has the words that tell of an event or a state, with their arguments.
	Predicates []Predicate `json:"predicates"`
	// Entities groups the mentions that refer to the same thing.
	Entities []Entity `json:"entities"`
}

// A Span is a run of bytes in a document's text.
type Span struct {
	// Start is the offset of the first byte in the document's text.
	Start int `json:"start"`
	// End is the offset just past the last byte.
	End int `json:"end"`
}

// A Sentence is a run of tokens.
type Sentence struct {
	Span
	// Tokens has the sentence's words and marks, in order.
	Tokens Tokens `json:"tokens"`
	// Vector stands for the sentence's meaning, in signed bytes. It means something only to a
	// model that has learnt from the record's annotator.
	Vector []byte `json:"vector,omitempty"`
}

// A Token is a word or a mark, with its tags from Universal Dependencies.
type Token struct {
	// Text is the token as written.
	Text string `json:"text"`
	Span
	// Lemma is the token's dictionary form.
	Lemma string `json:"lemma"`
	// UPOS is the universal part of speech, such as NOUN.
	UPOS string `json:"upos"`
	// XPOS is the part of speech in the Penn Treebank's tags, such as NNS.
	XPOS string `json:"xpos"`
	// Head is the number of the token that this token depends on, counting the sentence's tokens from 1.
	// The root has 0.
	Head int `json:"head"`
	// Deprel is the token's relation to its head, such as nsubj.
	Deprel string `json:"deprel"`
	// Kind is set on the head of a mention: person, organization, place, time, event, object and so on.
	Kind string `json:"kind,omitempty"`
	// Connective is set on a word that joins two phrases. It says how the phrase that the word opens
	// relates to the other phrase: reason, result, purpose, earlier or later.
	Connective string `json:"connective,omitempty"`
	// Polarity is POS or NEG for a word with a sentiment.
	Polarity string `json:"polarity,omitempty"`
}

// A Name is a proper name in the text.
type Name struct {
	Span
	// Type is PER, LOC, ORG or MISC.
	Type string `json:"type"`
}

// A Predicate is a word that tells of an event or a state.
type Predicate struct {
	Span
	// Roleset is the word's sense in PropBank, such as charge.05.
	Roleset string `json:"roleset"`
	// Frame is the FrameNet frame that the word evokes. It is empty if no frame fits.
	Frame string `json:"frame"`
	// Arguments has the phrases that fill the predicate's roles. They are in the predicate's sentence.
	Arguments []Argument `json:"arguments"`
}

// An Argument is a phrase that fills a role of a predicate.
type Argument struct {
	// Role is a PropBank role, such as ARG0 or ARGM-TMP.
	Role string `json:"role"`
	Mention
}

// A Mention is a phrase with a head word.
type Mention struct {
	Span
	// HeadStart is the offset of the head word. If it is 0, the head is the phrase's highest word in the tree.
	HeadStart int `json:"head_start"`
}

// An Entity is something that has a name or is mentioned more than once.
type Entity struct {
	// ID numbers the entities of a document from 1.
	ID int `json:"id"`
	// Name is the best name that the text gives the entity.
	Name string `json:"name"`
	// Type is the type of the entity's proper name, or ARG if it has no proper name.
	Type string `json:"type"`
	// Mentions has the phrases that refer to the entity.
	Mentions []Mention `json:"mentions"`
}
