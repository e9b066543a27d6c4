package gazetteer

import (
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/fnv"
	"math"
	"slices"
	"sort"
	"strings"
	"unicode"

	"ensue/internal/lang/text"
)

// A Table is a fixed set of places, in the form in which it is stored. It is searched where it lies, so that a
// program need not build a map of some hundred thousand names when it starts.
//
// Places are numbered in the order of their ids.
type Table struct {
	// Labels has a line for each place: its id without townPrefix, a tab and its name.
	Labels string `msgpack:"labels"`
	// Columns has the other fields of the places. Each byte of a record is stored beside the same byte of the
	// other records, which compresses well.
	Columns []byte `msgpack:"columns"`
	// Index has eight bytes for each name of each place, in order: the hash of the name's key, the place's number
	// and the name's Form. The names themselves are not kept. One unknown name in some millions has a known hash.
	Index []byte `msgpack:"index"`
	// Members pairs areas with the places in them, and Borders pairs countries that touch.
	Members [][2]int `msgpack:"members"`
	Borders [][2]int `msgpack:"borders"`

	// lines has the offset of each line of Labels, and that of the end.
	lines    []int32
	areas    map[int][]int
	touching map[[2]int]bool
}

// A Row is one place of a table.
type Row struct {
	ID, Name string
	Level    Level
	// Parent is the number of the smallest district, region or country that the place lies in, or -1.
	Parent   int
	Lat, Lon float64
	// People is the common logarithm of the population.
	People float64
	// Weight is how often news names the place. It is the common logarithm of the population that an ordinary
	// town would need in order to be named as often.
	Weight float64
}

// A Form is the way in which a name belongs to a place.
type Form uint8

// The forms of name. If a place has one name in two forms, the earlier form counts.
const (
	// Own is a name that English news uses.
	Own Form = iota
	// Acronym is a name only when it is in capitals, as "US" is.
	Acronym
	// Demonym is an adjective, or a word for the people of the place.
	Demonym
	// Bare is a name that lacks its "County" or "Province", and seldom stands for the place without it.
	Bare
	// Alternate is an old name, or a name in another language or spelling.
	Alternate
	// Postal is an abbreviation that stands for the place only after the name of a town, as "Ore." does.
	Postal
	// custom is a name that the user gave.
	custom
	// rival marks an entry of the index that holds a weight in place of a place: that of the name's other uses.
	rival
)

// A Name is one name of the place with some number.
type Name struct {
	Text   string
	Number int
	Form   Form
}

const (
	townPrefix = "geonames:"
	// A record has three bytes each for the latitude, the longitude and the parent, and one for each other field.
	latAt, lonAt, parentAt, levelAt, peopleAt, weightAt, recordBytes = 0, 3, 6, 9, 10, 11, 12
	// Degrees are stored in thousandths, which is to about 100 m, and logarithms in twentieths.
	perDegree, perDecade = 1000, 20
	// An entry of the index has its hash in the bits above these.
	formBits, numberBits = 3, 19
	entryBytes           = 8
)

// NewTable packs places, which must be in the order of CompareIDs. Rivals has, by key, the weight of a name's uses
// for anything but a place.
func NewTable(rows []Row, names []Name, rivals map[string]float64, members, borders [][2]int) (*Table, error) {
	if len(rows) >= 1<<numberBits {
		return nil, errors.New("there are too many places for the index; leave out the smallest")
	}
	t := &Table{Columns: make([]byte, len(rows)*recordBytes), Members: members, Borders: borders}
	var labels strings.Builder
	for n, r := range rows {
		if n > 0 && CompareIDs(rows[n-1].ID, r.ID) >= 0 {
			return nil, fmt.Errorf("the id %s is repeated or out of order; sort the places with CompareIDs", r.ID)
		}
		labels.WriteString(strings.TrimPrefix(r.ID, townPrefix) + "\t" + r.Name + "\n")
		put := func(at, width int, value float64) {
			for i := range width {
				t.Columns[(at+i)*len(rows)+n] = byte(int(math.Round(value)) >> (8 * i))
			}
		}
		put(latAt, 3, (r.Lat+90)*perDegree)
		put(lonAt, 3, (r.Lon+180)*perDegree)
		put(parentAt, 3, float64(r.Parent+1))
		put(levelAt, 1, float64(r.Level))
		put(peopleAt, 1, r.People*perDecade)
		put(weightAt, 1, r.Weight*perDecade)
	}
	t.Labels = labels.String()

	var index []uint64
	for _, name := range names {
		index = append(index, pack(Key(name.Text), name.Number, name.Form))
	}
	for key, weight := range rivals {
		index = append(index, pack(key, int(weight*perDecade), rival))
	}
	slices.Sort(index)
	index = slices.CompactFunc(index, func(a, b uint64) bool {
		return a>>formBits == b>>formBits && Form(max(a, b)%(1<<formBits)) != rival
	})
	for _, e := range index {
		t.Index = binary.BigEndian.AppendUint64(t.Index, e)
	}
	return t, t.Prepare()
}

// CompareIDs gives the order of the places in a table.
func CompareIDs(a, b string) int {
	return cmp.Compare(strings.TrimPrefix(a, townPrefix), strings.TrimPrefix(b, townPrefix))
}

// Prepare makes a table that was just decoded ready for use.
func (t *Table) Prepare() error {
	t.lines = make([]int32, 1, t.size()+1)
	for line := range strings.Lines(t.Labels) {
		t.lines = append(t.lines, t.lines[len(t.lines)-1]+int32(len(line)))
	}
	if len(t.lines) != t.size()+1 {
		return errors.New("the table of places is damaged; write it again with tools/gazetteer")
	}
	t.areas = map[int][]int{}
	for _, pair := range t.Members {
		t.areas[pair[1]] = append(t.areas[pair[1]], pair[0])
	}
	t.touching = map[[2]int]bool{}
	for _, pair := range t.Borders {
		t.touching[pair] = true
	}
	return nil
}

func (t *Table) size() int { return len(t.Columns) / recordBytes }

func (t *Table) row(n int) Row {
	size := t.size()
	one := func(at int) int { return int(t.Columns[at*size+n]) }
	three := func(at int) int { return one(at) | one(at+1)<<8 | one(at+2)<<16 }
	return Row{
		Level:  Level(one(levelAt)),
		Parent: three(parentAt) - 1,
		Lat:    float64(three(latAt)-90*perDegree) / perDegree,
		Lon:    float64(three(lonAt)-180*perDegree) / perDegree,
		People: float64(one(peopleAt)) / perDecade,
		Weight: float64(one(weightAt)) / perDecade,
	}
}

func (t *Table) line(n int) (shortID, name string) {
	shortID, name, _ = strings.Cut(t.Labels[t.lines[n]:t.lines[n+1]-1], "\t")
	return shortID, name
}

func (t *Table) label(n int) (id, name string) {
	id, name = t.line(n)
	if unicode.IsDigit(rune(id[0])) {
		id = townPrefix + id
	}
	return id, name
}

// number returns the number of the place with an id, or nowhere.
func (t *Table) number(id string) int {
	n, found := sort.Find(t.size(), func(n int) int {
		shortID, _ := t.line(n)
		return CompareIDs(id, shortID)
	})
	if !found {
		return nowhere
	}
	if whole, _ := t.label(n); whole != id {
		return nowhere
	}
	return n
}

// An entry says that a name belongs to a place.
type entry struct {
	number int
	form   Form
}

// entries returns the places whose names have a key, and the weight of the key's other uses.
func (t *Table) entries(key string) (entries []entry, rivalWeight float64) {
	count := len(t.Index) / entryBytes
	at := func(i int) uint64 { return binary.BigEndian.Uint64(t.Index[i*entryBytes:]) }
	first := pack(key, 0, 0)
	i := sort.Search(count, func(i int) bool { return at(i) >= first })
	for ; i < count && at(i)-first < 1<<(numberBits+formBits); i++ {
		e := entry{number: int(at(i)-first) >> formBits, form: Form(at(i) % (1 << formBits))}
		if e.form == rival {
			rivalWeight = float64(e.number) / perDecade
		} else {
			entries = append(entries, e)
		}
	}
	return entries, rivalWeight
}

func pack(key string, number int, form Form) uint64 {
	hash := fnv.New64a()
	_, _ = hash.Write([]byte(key))
	return hash.Sum64()<<(numberBits+formBits) | uint64(number)<<formBits | uint64(form)
}

var (
	// plainLetters replaces the letters that have no accent to take off.
	plainLetters = strings.NewReplacer("ı", "i", "ł", "l", "ø", "o", "đ", "d", "ð", "d", "ß", "ss", "æ", "ae",
		"œ", "oe", "ħ", "h", "ə", "a", "ʻ", "", "ʼ", "", "ʿ", "", "ʾ", "", "'", "", "&", " and ")
	shortWords = map[string]string{"saint": "st", "sainte": "ste", "mount": "mt", "fort": "ft"}
)

// words returns the words of a name in plain lower-case letters.
func words(name string) []string {
	plain := plainLetters.Replace(text.Fold(name))
	return strings.FieldsFunc(plain, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}

// Key returns a string that is equal for two spellings of a name, such as "St. John's" and "SAINT JOHNS".
func Key(name string) string {
	parts := words(name)
	for i, word := range parts {
		parts[i] = cmp.Or(shortWords[word], word)
	}
	return strings.Join(parts, "")
}

// Slug returns a name as it is written in an id, such as "black-sea".
func Slug(name string) string { return strings.Join(words(name), "-") }
