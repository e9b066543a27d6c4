# The topics that a composed title can have.
#
# A document is on a topic if its lead has an event of one of the kinds, or one of the words. If the topic has a list
# "with", the lead must also have one of those words. If it has a list "often", half of all the documents
# must have one of those. "one" is the noun for a single incident, and "many" for any
# number. "says" is how much the noun tells a reader, and is 1 if absent. Of topics that are worth the same, the first
# is taken. "scene" asks that a good share of the deeds are known to be in the place that a form names.
#
# In a form, * stands for the noun. The gaps are:
#   {place}    the place of the deeds
#   {region}   that place, if it is less than a country
#   {front}    a place that the documents share, if it is neither a venue of talks nor a side
#   {involved} a country that the documents speak of
#   {by}       the country or body that does them, as an adjective
#   {group}    the body that does them
#   {side}     a body that takes part in any deeds
#   {to}       the place that they are done to
#   {against}  the country or body that they are done to
#   {party}    a body or a thing that does or undergoes them
#   {whom}     the person who undergoes them
#   {who}      a person who does or undergoes them
#   {pair}     two countries or bodies
#   {foes}     two countries or bodies, of which one does something to the other
#   {states}   two countries
#   {disease}  one of the diseases below
#   {nation}   any country that the documents share, as an adjective
#   {owner}    any country, body or thing that the documents share, as an adjective

forms:
  - &local ["* in {place}", "*"]
  - &violent ["* in {place}", "{by} * in {place}", "{group} *", "*"]
  - &aimed ["{by} * on {to}", "* in {place}", "{by} *", "*"]
  - &mutual ["{foes} *", "* in {place}", "{foes} * in {region}", "*"]
  - &peaceful ["{foes} *", "* in {front}", "* involving {involved}", "*"]
  - &dealing ["{pair} *", "{party} *", "{owner} *", "*"]
  - &corporate ["{party} *", "* in {place}", "*"]
  - &personal ["* of {whom}", "* in {place}", "*"]
  - &career ["* of {who}", "{party} *", "* in {place}", "*"]
  - &penal ["{by} * on {against}", "* on {against}", "{by} *", "*"]

diseases:
  - {name: COVID-19, words: [covid, coronavirus, cov]}
  - {name: mpox, words: [mpox, monkeypox]}
  - {name: bird flu, words: [avian, h5n1, h7n9]}
  - {name: swine flu, words: [swine, h1n1]}
  - {name: Ebola, words: [ebola]}
  - {name: Marburg virus, words: [marburg]}
  - {name: Zika, words: [zika]}
  - {name: Nipah virus, words: [nipah]}
  - {name: MERS, words: [mers]}
  - {name: cholera, words: [cholera]}
  - {name: measles, words: [measles]}
  - {name: dengue, words: [dengue]}
  - {name: chikungunya, words: [chikungunya]}
  - {name: polio, words: [polio]}
  - {name: malaria, words: [malaria]}
  - {name: meningitis, words: [meningitis]}
  - {name: diphtheria, words: [diphtheria]}

topics:
  # War and violence
  - {one: drone strike, many: drone strikes, says: 1.1, kinds: [airstrike], with: [drone], forms: *aimed}
  - {one: airstrike, many: airstrikes, says: 1.05, kinds: [airstrike], with: [airstrike, air, warplane, jet], forms: *aimed}
  - {one: rocket attack, many: rocket attacks, kinds: [airstrike, shelling], with: [rocket], forms: *aimed}
  - {many: shelling, kinds: [shelling], forms: ["{by} * of {to}", "* in {place}", "*"]}
  - {one: strike, many: strikes, says: 0.95, kinds: [airstrike, shelling], words: [airstrike, missile], forms: ["{by} * on {to}"]}
  - {one: air attack, many: air attacks, says: 0.85, kinds: [airstrike, interception], forms: *aimed}
  - {one: bombing, many: bombings, kinds: [bombing], forms: *violent}
  - {one: shooting, many: shootings, says: 1.1, kinds: [attack], with: [shooting, shoot, gunman, shooter], forms: *local}
  - {one: stabbing, many: stabbings, says: 1.1, kinds: [attack], with: [stabbing, stab, knife], forms: *local}
  - {one: killing, many: killings, kinds: [attack], with: [murder, assassination, assassinate, killing], forms: *personal}
  - {one: kidnapping, many: kidnappings, kinds: [kidnapping], forms: *personal}
  - {one: hijacking, many: hijackings, says: 1.1, kinds: [kidnapping], with: [hijack, hijacking, hijacker], forms: *local}
  - {many: piracy, says: 1.1, words: [pirate, piracy], with: [ship, vessel, tanker, boat, coast], forms: *local}
  - {many: clashes, kinds: [clash], forms: *mutual}
  - {many: offensive, kinds: [offensive, capture], forms: *violent}
  - one: attack
    many: attacks
    says: 0.85
    kinds: [attack, bombing, airstrike, shelling, kidnapping]
    words: [attack, airstrike]
    forms: *violent
  - {many: ceasefire talks, says: 1.3, kinds: [talks], with: [ceasefire, truce], forms: *peaceful}
  - {many: ceasefire, says: 1.1, kinds: [ceasefire], words: [ceasefire, truce], forms: *peaceful}
  - {many: peace talks, says: 1.2, kinds: [talks, agreement], with: [peace], forms: *peaceful}
  - {many: coup, says: 1.1, kinds: [coup], words: [coup, junta, oust, depose, mutiny], with: [coup, junta, oust, depose], forms: *local}
  - {one: missile test, many: missile tests, says: 1.2, kinds: [weapons_test], with: [missile], forms: ["{owner} *", "*"]}
  - {one: weapons test, many: weapons tests, kinds: [weapons_test], forms: ["{owner} *", "*"]}
  - {many: troop movements, says: 0.8, kinds: [deployment], forms: *violent}
  - {many: withdrawal, says: 0.8, kinds: [withdrawal], forms: ["{by} *"]}
  - {one: cyberattack, many: cyberattacks, kinds: [cyberattack], forms: ["* on {against}", "* in {place}", "*"]}
  - many: fighting
    says: 0.75
    kinds: [clash, offensive, capture, airstrike, shelling, interception]
    forms: ["* in {place}"]
  - many: violence
    says: 0.65
    kinds: [attack, bombing, clash, kidnapping, riot, airstrike, shelling]
    forms: *local
  - many: conflict
    says: 0.6
    kinds: [airstrike, shelling, bombing, attack, clash, offensive, capture, interception, ceasefire, deployment]
    words: [war, invasion, troop, ceasefire, hostage, soldier, missile, militant, rebel, airstrike, tank, army, offensive]
    scene: true
    forms: ["{foes} *", "* in {place}", "{foes} * in {region}", "* involving {involved}", "{side} *", "*"]

  # Politics
  - {many: protests, kinds: [protest], words: [protester, demonstrator], forms: *local}
  - {many: riots, kinds: [riot], forms: *local}
  - {one: strike, many: labour strikes, kinds: [strike], forms: *corporate}
  - {many: unrest, says: 0.75, kinds: [protest, riot, strike], words: [protester, unrest, curfew], forms: *local}
  - many: presidential election
    says: 1.2
    kinds: [election]
    words: [election, candidate, primary, caucus, runoff, presidential]
    often: [presidential]
    forms: &vote ["{nation} *", "* in {place}", "*"]
  - {many: parliamentary election, says: 1.2, kinds: [election], with: [parliamentary, legislative], forms: *vote}
  - {one: referendum, many: referendums, says: 1.2, kinds: [election], with: [referendum], forms: *local}
  - {one: election, many: elections, kinds: [election], words: [election], forms: *local}
  - {many: impeachment, says: 1.2, words: [impeach, impeachment], forms: *local}
  - {one: appointment, many: appointments, says: 0.9, kinds: [appointment], forms: *career}
  - {one: resignation, many: resignations, kinds: [resignation], forms: *career}
  - {one: dismissal, many: dismissals, says: 0.9, kinds: [dismissal], forms: *personal}
  - {many: legislation, says: 0.8, kinds: [legislation], forms: *local}
  - {many: restrictions, says: 0.8, kinds: [ban], forms: ["{disease} * in {place}", "{disease} *", "* in {place}"]}
  - {one: state of emergency, many: states of emergency, kinds: [emergency], forms: *local}
  - many: politics
    says: 0.55
    kinds: [election, appointment, resignation, dismissal, legislation, coup]
    words: [parliament, election, opposition, cabinet, coalition, senate, congress, party, minister, president]
    often: [parliament, election, opposition, cabinet, government, senate, congress, party, minister, president, regime]
    forms: ["{nation} *"]

  # Dealings between countries
  - {many: nuclear talks, says: 1.25, kinds: [talks, agreement], with: [nuclear], forms: *dealing}
  - {many: trade talks, says: 1.2, kinds: [talks], with: [trade], forms: *dealing}
  - {many: debt talks, says: 1.2, kinds: [talks, agreement], with: [debt], forms: *dealing}
  - {many: talks, says: 0.9, kinds: [talks], words: [negotiation], forms: &joint ["{pair} *", "{party} *", "* involving {involved}", "*"]}
  - {one: agreement, many: agreements, says: 0.8, kinds: [agreement], forms: *joint}
  - {many: sanctions, kinds: [sanction], with: [sanction, embargo], forms: *penal}
  - {many: tariffs, says: 1.1, kinds: [tariff], words: [tariff], forms: *penal}
  - {many: trade dispute, kinds: [tariff, sanction, threat], words: [tariff, dumping, retaliation], with: [trade, tariff, import], forms: ["{states} *"]}
  - {many: tariff disputes, says: 0.9, kinds: [tariff], words: [tariff], forms: ["{nation} *"]}
  - {many: aid, says: 0.9, kinds: [aid], forms: ["{by} * to {against}", "* to {against}", "{by} *"]}
  - {many: deportations, kinds: [expulsion], with: [deport, deportation], forms: ["{by} *", "*"]}
  - {many: prisoner releases, kinds: [release], with: [prisoner], forms: ["{foes} *", "* in {place}", "*"]}
  - {many: hostage releases, kinds: [release], with: [hostage], forms: *peaceful}
  - {many: tensions, says: 0.6, kinds: [threat, condemnation, sanction, expulsion, deployment, interception], forms: ["{states} *"]}
  - many: relations
    says: 0.5
    kinds: [talks, visit, agreement, sanction, threat, condemnation, expulsion, tariff, aid, release]
    words: [ambassador, diplomatic, embassy, relation, foreign]
    forms: ["{states} *"]

  # The law
  - {one: arrest, many: arrests, says: 0.9, kinds: [arrest], forms: *personal}
  - {one: trial, many: trials, kinds: [trial, conviction, acquittal, sentence], forms: *personal}
  - {one: execution, many: executions, kinds: [execution], forms: *personal}
  - {one: release, many: releases, says: 0.8, kinds: [release], forms: ["* of {whom}"]}
  - {one: investigation, many: investigations, says: 0.85, kinds: [investigation], forms: *corporate}
  - {one: lawsuit, many: lawsuits, kinds: [lawsuit], words: [lawsuit, litigation], forms: *corporate}
  - {many: lawsuit, kinds: [lawsuit], words: [lawsuit, litigation], forms: ["{pair} *"]}
  - {one: court ruling, many: court rulings, says: 0.8, kinds: [ruling], with: [court, judge], forms: *local}
  - {one: drug seizure, many: drug seizures, says: 1.1, kinds: [seizure], with: [drug, cocaine, heroin], forms: *local}
  - {many: raids and seizures, says: 0.7, kinds: [seizure], forms: *local}
  - {one: robbery, many: robberies, says: 1.1, kinds: [crime], with: [robbery, robber, heist, rob], forms: *local}
  - {many: crime, says: 0.6, kinds: [crime], forms: *local}
  - {many: case, says: 0.8, kinds: &criminal [arrest, charge, trial, conviction, acquittal, sentence], forms: ["* against {whom}"]}
  - {one: criminal case, many: criminal cases, says: 0.65, kinds: *criminal, forms: *local}
  - {many: legal dispute, says: 0.8, kinds: [lawsuit, ruling, trial], words: [court], forms: ["{pair} *", "{party} *"]}

  # Disasters and accidents
  - {one: earthquake, many: earthquakes, says: 1.1, kinds: [earthquake], words: [earthquake, quake], forms: *local}
  - {many: floods, says: 1.1, kinds: [flood], words: [flood, flooding], forms: *local}
  - {one: landslide, many: landslides, says: 1.1, kinds: [landslide], with: [landslide, mudslide], forms: *local}
  - {one: avalanche, many: avalanches, says: 1.1, kinds: [landslide], with: [avalanche], forms: *local}
  - {many: tornadoes, says: 1.15, words: [tornado, tornadoes], forms: *local}
  - {one: heat wave, many: heat waves, says: 1.15, kinds: [storm], with: [heat, heatwave], forms: *local}
  - {many: drought, says: 1.15, words: [drought], forms: *local}
  - {one: storm, many: storms, kinds: [storm], with: [storm, hurricane, typhoon, cyclone, blizzard], forms: *local}
  - {many: floods and landslides, says: 0.9, kinds: [flood, landslide], forms: *local}
  - {many: severe weather, says: 0.8, kinds: [storm, flood, landslide], forms: *local}
  - {one: wildfire, many: wildfires, says: 1.15, kinds: [fire], words: [wildfire, bushfire], often: [wildfire, bushfire, forest, acre, hectare], forms: *local}
  - {one: fire, many: fires, kinds: [fire], forms: *local}
  - {one: volcanic eruption, many: volcanic eruptions, says: 1.1, kinds: [eruption], words: [volcano], forms: *local}
  - {many: outbreak, kinds: [outbreak], words: [outbreak, epidemic], forms: ["{disease} * in {place}", "{disease} *"]}
  - {many: disease outbreak, says: 0.7, kinds: [outbreak], forms: *local}
  - {many: vaccination, says: 1.05, words: [vaccine, vaccination, vaccinate], forms: ["{disease} * in {place}", "{disease} *"]}
  - many: ""
    says: 0.4
    kinds: [outbreak, ban]
    words: [covid, coronavirus, pandemic, virus, vaccine, vaccination, lockdown, quarantine, mask, infection, curfew]
    forms: ["{disease} in {place}", "{disease}"]
  - {one: helicopter crash, many: helicopter crashes, says: 1.2, kinds: [crash], with: [helicopter], forms: *local}
  - {one: plane crash, many: plane crashes, says: 1.15, kinds: [crash], with: [plane, aircraft, jet, airliner, flight, airplane], forms: *local}
  - {one: train crash, many: train crashes, says: 1.15, kinds: [crash], with: [train, derail, derailment], forms: *local}
  - {one: bus crash, many: bus crashes, says: 1.15, kinds: [crash], with: [bus, minibus], forms: *local}
  - {one: road crash, many: road crashes, says: 1.05, kinds: [crash], with: [bus, minibus, truck, car, van, road, highway, vehicle], forms: *local}
  - {one: boat accident, many: boat accidents, says: 1.1, kinds: [crash, accident], with: [capsize, boat, ferry], forms: *local}
  - {one: shipwreck, many: shipwrecks, says: 1.15, words: [shipwreck, sink, sinking], with: [ship, vessel, shipwreck], forms: *local}
  - {one: air crash, many: air crashes, says: 1.05, kinds: [crash], with: [plane, aircraft, jet, airliner, flight, helicopter], forms: *local}
  - {one: crash, many: crashes, says: 0.9, kinds: [crash], forms: *local}
  - {one: explosion, many: explosions, kinds: [explosion], words: [explosion, blast], forms: *local}
  - {one: building collapse, many: building collapses, says: 1.15, kinds: [accident], with: [building], forms: *local}
  - {one: mine accident, many: mine accidents, says: 1.15, kinds: [accident, explosion, landslide], with: [mine, miner], forms: *local}
  - {one: accident, many: accidents, says: 0.75, kinds: [accident, crash, explosion, fire], forms: *local}
  - {many: evacuations, says: 0.7, kinds: [evacuation], forms: *local}
  - {one: rescue, many: rescues, says: 0.7, kinds: [rescue], forms: *local}
  - {many: disruption, says: 0.6, kinds: [disruption], forms: *corporate}
  - {one: death, many: deaths, says: 0.9, kinds: [death], forms: ["* of {whom}"]}
  - {many: deaths and injuries, says: 0.2, kinds: [death, injury], forms: *local}

  # Business, science and sport
  - {many: job cuts, says: 1.1, kinds: [layoff], forms: *corporate}
  - {one: merger, many: mergers, says: 1.05, kinds: [acquisition], with: [merger, merge], forms: &deal ["{pair} *", "{party} *", "*"]}
  - {one: deal, many: deal, says: 0.9, kinds: [acquisition], forms: ["{pair} *"]}
  - {one: acquisition, many: acquisitions, says: 0.9, kinds: [acquisition], forms: ["* of {against}", "{by} * of {against}", "*"]}
  - {one: bankruptcy, many: bankruptcies, kinds: [bankruptcy], with: [bankruptcy, bankrupt, insolvency], forms: *corporate}
  - {many: company results, says: 0.9, words: [net, profit, loss, earnings], with: [quarter, quarterly, share, result, revenue], forms: ["*"]}
  - {many: dividends, words: [dividend, payout], forms: &market ["{owner} *", "*"]}
  - {many: share offerings, words: [offering], with: [share, stock], forms: *market}
  - {many: bond issues, words: [bond, eurobond, debenture, note], with: [issue, offering, coupon], forms: *market}
  - {many: credit ratings, says: 1.1, words: [downgrade, upgrade, rating], with: [debt, credit, bond], forms: *market}
  - {many: interest rates, says: 1.1, words: [rate], with: [interest, prime, discount, lending], forms: *market}
  - {many: stock markets, words: [index, dow, nasdaq], with: [stock, market, share], forms: *market}
  - {many: trade, says: 0.6, words: [export, import, trade], forms: ["{states} *", "{nation} *"]}
  - {many: economy, says: 0.5, kinds: [economic_change], forms: ["{nation} *"]}
  - {one: space launch, many: space launches, kinds: [launch], with: [rocket, satellite, spacecraft, orbit, space], forms: ["{by} *", "*"]}
  - {one: launch, many: launches, says: 0.7, kinds: [launch], forms: ["{party} *"]}
  - {many: Olympic Games, says: 2.5, kinds: [match], words: [medal, olympic, olympics], often: [olympic, olympics], forms: ["*"]}
  - {many: sports results, says: 0.7, kinds: [match], words: [medal, tournament, championship], forms: ["*"]}
  - {many: awards, says: 0.8, kinds: [award], forms: ["*"]}
  - {one: discovery, many: discoveries, says: 0.7, kinds: [discovery], forms: *local}
