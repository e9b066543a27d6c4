package schemas

// A Place is a point on the map.
type Place struct {
	// ID is the same for one place in every document.
	ID string `json:"id"`
	// Name is the place's usual name in English.
	Name string `json:"name"`
	// Country is the place's two-letter code in ISO 3166. A sea or a continent has none.
	Country string `json:"country,omitempty"`
	// Lat is the latitude in degrees. A region or a country has that of its middle.
	Lat float64 `json:"lat"`
	// Lon is the longitude in degrees.
	Lon float64 `json:"lon"`
}

// A PlaceMention is a name in a text, and the place that it stands for.
type PlaceMention struct {
	Span
	Place
	// Demonym says that the words are an adjective or a name for a people, such as "Peruvian".
	Demonym bool `json:"demonym,omitempty"`
}

// A Period is a run of whole days.
type Period struct {
	// From is the first day, as YYYY-MM-DD.
	From string `json:"from"`
	// To is the last day, as YYYY-MM-DD.
	To string `json:"to"`
}

// A TimeMention is a phrase of a text, and the days that it stands for.
type TimeMention struct {
	Span
	Period
}
