package text

import (
	"errors"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// Pieces is an uncased WordPiece vocabulary.
type Pieces struct {
	// Open and Close are the ids of the pieces that surround a sentence.
	Open, Close int

	unknown int
	// starts has the id of each piece that can start a word, and ends the id of each piece that can continue a word.
	starts, ends map[string]int
}

// NewPieces indexes the lines of a BERT vocab.txt.
func NewPieces(vocabulary []string) (*Pieces, error) {
	p := &Pieces{starts: map[string]int{}, ends: map[string]int{}}
	for i, piece := range vocabulary {
		if rest, ok := strings.CutPrefix(piece, "##"); ok {
			p.ends[rest] = i
		} else {
			p.starts[piece] = i
		}
	}
	p.Open = p.starts["[CLS]"]
	p.Close = p.starts["[SEP]"]
	p.unknown = p.starts["[UNK]"]
	if p.Open == p.Close || p.Open == p.unknown {
		return nil, errors.New("the vocabulary lacks [CLS], [SEP] or [UNK]; use that of an uncased BERT model")
	}
	return p, nil
}

// Fold returns a word in lower case with no accents and with plain quotes.
func Fold(word string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r == '‘' || r == '’':
			return '\''
		case r == '“' || r == '”':
			return '"'
		case r > unicode.MaxASCII && unicode.In(r, unicode.Mn, unicode.Cf):
			return -1
		}
		return unicode.ToLower(r)
	}, norm.NFD.String(word))
}

// Append appends the ids of the pieces of a word. Every word has at least one piece.
func (p *Pieces) Append(dst []int, word string) []int {
	word = Fold(word)
	if word == "``" || word == "''" {
		word = `"`
	}
	had := len(dst)
	start := 0
	for i, r := range word {
		if standsAlone(r) {
			dst = p.appendRun(dst, word[start:i])
			start = i + utf8.RuneLen(r)
			dst = p.appendRun(dst, word[i:start])
		}
	}
	dst = p.appendRun(dst, word[start:])
	if len(dst) == had {
		dst = append(dst, p.unknown)
	}
	return dst
}

// standsAlone reports whether BERT treats a rune as a word of its own.
func standsAlone(r rune) bool {
	return unicode.IsPunct(r) || r < unicode.MaxASCII && unicode.IsSymbol(r) || unicode.Is(unicode.Han, r)
}

// appendRun cuts a run of letters into pieces, taking the longest piece each time.
// A run that is too long, or that the pieces cannot spell, becomes the unknown piece.
func (p *Pieces) appendRun(dst []int, run string) []int {
	const longestRun = 100
	if len(run) > longestRun {
		return append(dst, p.unknown)
	}
	had := len(dst)
	for table := p.starts; run != ""; table = p.ends {
		id, length := longestPiece(table, run)
		if length == 0 {
			return append(dst[:had], p.unknown)
		}
		dst = append(dst, id)
		run = run[length:]
	}
	return dst
}

// longestPiece returns the longest piece of a table that starts a run. The length is zero if no piece does.
func longestPiece(table map[string]int, run string) (id, length int) {
	for n := len(run); n > 0; n-- {
		if id, ok := table[run[:n]]; ok {
			return id, n
		}
	}
	return 0, 0
}

// Has reports whether a word in lower case is a piece of its own.
func (p *Pieces) Has(word string) bool {
	_, ok := p.starts[word]
	return ok
}
