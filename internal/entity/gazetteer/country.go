package gazetteer

// CountryNamed returns the code of the country that a text is a name or a demonym of, or "". It reads no context,
// so Georgia is the country.
func (g *Gazetteer) CountryNamed(name string) (code string, demonym bool) {
	weight := 0.0
	for _, e := range g.entries(Mention{Text: name}, name) {
		r := g.row(e.number)
		if r.Level == Country && e.form != Alternate && r.Weight > weight {
			code = g.place(e.number).ID
			demonym = e.form == Demonym
			weight = r.Weight
		}
	}
	return code, demonym
}
