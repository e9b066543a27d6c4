package text

import (
	"errors"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// Pieces is an uncased WordPiece vocabulary.
type Pieces struct {
	// Open and Close surround a sentence.
	Open, Close int

	unknown      int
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
	p.Open, p.Close, p.unknown = p.starts["[CLS]"], p.starts["[SEP]"], p.starts["[UNK]"]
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

// Append appends the pieces of a word, of which there is at least one.
func (p *Pieces) Append(dst []int, word string) []int {
	if word = Fold(word); word == "``" || word == "''" {
		word = `"`
	}
	had, start := len(dst), 0
	for i, r := range word {
		if unicode.IsPunct(r) || r < unicode.MaxASCII && unicode.IsSymbol(r) || unicode.Is(unicode.Han, r) {
			dst = p.appendRun(p.appendRun(dst, word[start:i]), string(r))
			start = i + len(string(r))
		}
	}
	if dst = p.appendRun(dst, word[start:]); len(dst) == had {
		dst = append(dst, p.unknown)
	}
	return dst
}

// appendRun takes the longest piece first.
func (p *Pieces) appendRun(dst []int, run string) []int {
	const longestRun = 100
	had := len(dst)
	if len(run) > longestRun {
		return append(dst, p.unknown)
	}
	for table := p.starts; run != ""; table = p.ends {
		n := len(run)
		for ; n > 0; n-- {
			if id, ok := table[run[:n]]; ok {
				dst = append(dst, id)
				break
			}
		}
		if n == 0 {
			return append(dst[:had], p.unknown)
		}
		run = run[n:]
	}
	return dst
}
