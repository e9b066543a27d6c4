package abstract

import (
	"strings"

	"ensue/internal/lang/text"
)

// These nouns take the id of their owner, each class on its own terms.
var (
	// localOrgans belong to the state on whose soil they are, so "police in Kenya" are Kenya's.
	localOrgans = text.Set(`police policemen policeman policewoman gendarmerie gendarme court judge jury prosecutor
		prosecution tribunal authority regulator customs government parliament legislature lawmaker legislator ministry
		junta`)
	// organs act for whoever owns them, wherever they are.
	organs = text.Set(`administration regime cabinet presidency president premier minister chancellor secretary king
		monarch emir sultan senate congress department official diplomat ambassador envoy negotiator delegation mediator
		embassy consulate military army navy airforce force troop soldier marine paratrooper commando serviceman
		servicemen servicemember guard coastguard patrol brigade battalion regiment command commander general
		intelligence spy peacekeeper investigator watchdog state side leadership`)
	// weapons act for their owner too, but a place before one of them says where it struck.
	weapons = text.Set(`strike airstrike attack raid offensive counteroffensive invasion assault bombardment shelling
		bombing barrage fire gunfire artillery missile rocket drone bomb shell mortar warplane jet bomber warship
		destroyer frigate submarine tank sniper blockade sanction tariff base airbase defense defence`)
	// members act for a group, but are only citizens of a state.
	members = text.Set(`member militant fighter rebel insurgent gunman gunmen jihadist guerrilla terrorist extremist
		militia militiaman paramilitary mercenary activist operative cell wing group movement party organization
		organisation representative agent officer personnel unit agency service staff mission inspector office`)
	// voices speak for any organisation, a firm too.
	voices = text.Set("leader chief head chairman executive management board spokesman spokeswoman spokesperson")
	// firmNouns say what the name before them is, as in "the Brask mining company".
	firmNouns = text.Set("agency company firm airline newspaper broadcaster bloc alliance")
	// reigns are the organs that are a state's, though they go by their leader's name.
	reigns = text.Set("administration government regime cabinet")
	// services make the things and the members after them a state's, as in "Polish border agents".
	services = text.Set("military army navy airforce police force security federal border space")
)

// These words tell that a name is not the owner that it seems to be.
var (
	// unofficial words part a noun from the state that is named before it.
	unofficial = text.Set(`former ex late retired exiled ousted deposed opposition rebel separatist insurgent militant
		militia paramilitary mercenary dissident protest party union business company bank industry club football soccer
		team church religious tribal community gang cartel cult private volunteer student university school airline
		regional provincial shadow worker teacher rail hunger suicide terror terrorist`)
	// outsiders are defined by a country that is not their own: an ally of Israel is not Israeli.
	outsiders = text.Set(`ally critic supporter enemy foe rival neighbor neighbour partner backer opponent friend expert
		analyst correspondent hawk proxy victim visit trip policy`)
	// visitors may well be foreign to the place where they are.
	visitors = text.Set(`tourist visitor traveler traveller passenger pilgrim migrant immigrant refugee seeker foreigner
		national citizen expatriate hostage prisoner detainee journalist worker student troop force soldier personnel
		peacekeeper mercenary contractor diplomat ambassador envoy embassy consulate mission base`)
	// leavers come from a country that is not their own.
	leavers = text.Set("deportee returnee evacuee passenger traveler traveller")
	// victims stand before the name of an attack to say what was attacked, as in "the US embassy bombing".
	victims = text.Set("embassy consulate base school church mosque hotel market airport train bus ship convoy capitol")
	// stances stand before the name of a people, and make it no nationality.
	stances = text.Set("pro anti non pro- anti- ethnic")
	// americas stand before "American", and make it no word for the United States.
	americas = text.Set("latin native south north central")
	// sponsorships follow a name that is not the owner's, even where the hyphen is left out.
	sponsorships = text.Set("backed led born speaking made")
	// seatings follow a hyphen and the name of the owner's country, as in "Kenya-based".
	seatings = text.Set("based flagged registered headquartered")
)

var (
	// natives are of the place that follows them with "of".
	natives = text.Set("people citizen national native resident population inhabitant governor mayor capital coast")
	// quantities stand for what follows them with "of".
	quantities = text.Set(`group number dozen score hundred thousand million ten pair couple handful crowd majority
		series wave barrage salvo swarm convoy column total some many most all several`)
	// placeNouns stand for the name that goes with them, as in "the city of Kharkiv".
	placeNouns = text.Set(`city town village capital port province region state district county oblast governorate
		territory island republic kingdom enclave`)
	// appointments tie a person to an office, as in "Ivo Brandt is elected president of Peru".
	appointments = text.Set("appoint elect reelect re-elect swear name become inaugurate resign")
)

// noun returns the lemma of word i as the lists of nouns have it. "Vice-President" and "Guards" are in no list.
func (s *sentence) noun(i int) string {
	lemma := s.lemma(i)
	if lemma != "" && s.tokens[i].XPOS == "NNPS" {
		lemma = strings.TrimSuffix(lemma, "s")
	}
	return strings.TrimPrefix(lemma, "vice-")
}

// isOfficial reports whether a noun is an organ of whoever owns it.
func isOfficial(noun string) bool { return localOrgans[noun] || organs[noun] }

// isMember reports whether a noun is a member of whoever owns it, or speaks for its owner.
func isMember(noun string) bool { return members[noun] || voices[noun] }
