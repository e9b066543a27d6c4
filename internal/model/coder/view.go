package coder

// A view has so many bags of words' vectors, and so many words' states.
const (
	vectorSlots = 4
	stateSlots  = 2
)

// A view is all that a scorer sees of one question.
type view struct {
	// features has the hash of each feature.
	features []uint32
	// vectors has bags of rows in the table of words. Each bag is read as its mean.
	vectors [vectorSlots][]int
	// states has the words of the sentence whose states are read, or -1.
	states [stateSlots]int
}

// newView returns a view with room for the features of a usual question.
func newView() view {
	const room = 96
	return view{features: make([]uint32, 0, room)}
}

// add adds the feature that some strings spell together. Its hash is 32-bit FNV-1a, which is written out here
// because hash/fnv would copy every string.
func (v *view) add(parts ...string) {
	const basis, prime, separator = 2166136261, 16777619, 0xff
	hash := uint32(basis)
	for _, part := range parts {
		for i := range len(part) {
			hash = (hash ^ uint32(part[i])) * prime
		}
		hash = (hash ^ separator) * prime
	}
	v.features = append(v.features, hash)
}
