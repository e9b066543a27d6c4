# The bundled kinds of news. The words of a kind are cues for the coder, which learns from labelled news when a word
# tells of the kind and when it does not. A kind that is added here needs labels, and a new coder.
- name: airstrike
  about: A strike by aircraft, drones or missiles
  sphere: war
  plover: ASSAULT
  words: [airstrike, strike, bomb, bombing, bombard, bombardment, raid, missile, drone]
- name: shelling
  about: Fire by artillery, mortars or rockets
  sphere: war
  plover: ASSAULT
  words: [shell, shelling, bombard, bombardment, barrage, rocket, mortar, artillery]
- name: bombing
  about: An attack with a planted, thrown or carried bomb
  sphere: violence
  plover: ASSAULT
  words: [bombing, bomb, blast, detonate, explode, blow, bomber]
- name: attack
  about: Any other physical attack, such as a shooting, a stabbing, a murder or an ambush
  sphere: violence
  plover: ASSAULT
  words: [attack, shoot, shooting, stab, stabbing, murder, assassinate, assassination, ambush, massacre, assault,
    kill, killing, rape, torture, behead, lynch, gun, slay, homicide]
- name: clash
  about: Fighting between two sides
  sphere: war
  plover: ASSAULT
  words: [clash, fight, fighting, battle, skirmish, gunfight, firefight, shootout, gunbattle]
- name: offensive
  about: An invasion, a siege, or a military advance or operation
  sphere: war
  plover: ASSAULT
  words: [offensive, invade, invasion, incursion, advance, siege, besiege, counteroffensive, blockade, operation]
- name: capture
  about: The taking of a town or of territory by force
  sphere: war
  plover: ASSAULT
  words: [capture, recapture, seize, retake, overrun, occupy, annex, annexation, liberate, takeover]
- name: interception
  about: The shooting down or stopping of an aircraft, a missile or a ship
  sphere: war
  plover: ASSAULT
  words: [intercept, interception, down, shootdown]
- name: deployment
  about: The sending or drilling of troops
  sphere: war
  plover: MOBILIZE
  words: [deploy, deployment, mobilize, mobilise, mobilization, exercise, drill, reinforce, dispatch]
- name: withdrawal
  about: A retreat or a surrender of troops, or the leaving of a treaty, a body or a race
  sphere: war
  plover: RETREAT
  words: [withdraw, withdrawal, retreat, surrender, pullout, disarm]
- name: weapons_test
  about: A test of a missile or another weapon
  sphere: war
  plover: MOBILIZE
  words: [test, test-fire]
- name: kidnapping
  about: An abduction, a hijacking or the taking of hostages
  sphere: violence
  plover: ASSAULT
  words: [kidnap, kidnapping, abduct, abduction, hijack, hijacking, hostage]
- name: ceasefire
  about: A ceasefire or a truce that is agreed, declared or extended
  sphere: war
  plover: RETREAT
  words: [ceasefire, cease-fire, truce, armistice]
- name: coup
  about: A coup or a mutiny
  sphere: unrest
  plover: COERCE
  words: [coup, overthrow, mutiny, topple, depose, putsch]
- name: cyberattack
  about: An attack on computers, or a theft of data
  sphere: violence
  plover: COERCE
  words: [cyberattack, hack, hacking, breach, ransomware]
- name: protest
  about: A demonstration, a march or a boycott
  sphere: unrest
  plover: PROTEST
  words: [protest, demonstrate, demonstration, march, rally, boycott, sit-in, vigil]
- name: riot
  about: Violence by a crowd
  sphere: unrest
  plover: PROTEST
  words: [riot, rioting, loot, looting, unrest, uprising]
- name: strike
  about: A stoppage of work by workers
  sphere: unrest
  plover: PROTEST
  words: [strike, walkout, stoppage, picket]
- name: election
  about: An election or a referendum, or its result
  sphere: government
  words: [election, elect, re-elect, reelect, referendum, runoff, run-off, by-election, primary, re-election]
- name: appointment
  about: The naming of someone to a post, or the taking of office
  sphere: government
  words: [appoint, appointment, nominate, nomination, swear, inaugurate, inauguration, succeed, hire]
- name: resignation
  about: The giving up of a post
  sphere: government
  plover: RETREAT
  words: [resign, resignation, quit, retire, retirement, abdicate]
- name: dismissal
  about: The removal of someone from a post, or the dissolving of a government or a parliament
  sphere: government
  plover: SANCTION
  words: [sack, dismiss, dismissal, oust, impeach, impeachment, suspend, dissolve]
- name: legislation
  about: A law, a decree or a resolution that is proposed, passed, signed or repealed
  sphere: government
  words: [pass, enact, legalize, legalise, repeal, ratify, veto, decree, abolish, criminalize, decriminalize]
- name: ban
  about: A ban, a curfew, a lockdown or another restriction by an authority
  sphere: government
  plover: COERCE
  words: [ban, prohibit, outlaw, bar, curfew, lockdown, restrict, censor, block]
- name: emergency
  about: The declaring of a state of emergency or of martial law
  sphere: government
  plover: COERCE
  words: [emergency]
- name: talks
  about: Talks, a summit, or a meeting or a call between leaders
  sphere: diplomacy
  plover: CONSULT
  words: [talk, negotiate, negotiation, meet, meeting, summit]
- name: visit
  about: An official visit
  sphere: diplomacy
  plover: CONSULT
  words: [visit, trip, tour]
- name: agreement
  about: A treaty, a deal or a contract that is reached or signed
  sphere: diplomacy
  plover: AGREE
  words: [agreement, agree, deal, treaty, pact, accord, contract, settlement]
- name: sanction
  about: Sanctions, an embargo, a freezing of assets, or a break in relations
  sphere: diplomacy
  plover: SANCTION
  words: [sanction, embargo, blacklist, freeze, sever, designate]
- name: tariff
  about: A tariff that is imposed or raised
  sphere: diplomacy
  plover: SANCTION
  words: [tariff, duty, levy]
- name: aid
  about: Money, arms or relief that is given, lent or pledged
  sphere: diplomacy
  plover: AID
  words: [aid, donate, donation, bailout, loan, pledge, assistance, relief]
- name: threat
  about: A threat or an ultimatum
  sphere: diplomacy
  plover: THREATEN
  words: [threaten, threat, ultimatum, vow]
- name: condemnation
  about: A public condemnation, criticism or accusation
  sphere: diplomacy
  plover: ACCUSE
  words: [condemn, condemnation, accuse, criticize, criticise, denounce, blame]
- name: expulsion
  about: A deportation, an extradition, or the expelling of a diplomat or a member
  sphere: diplomacy
  plover: COERCE
  words: [expel, expulsion, deport, deportation, extradite, extradition]
- name: arrest
  about: An arrest or a detention
  sphere: justice
  plover: COERCE
  words: [arrest, detain, detention, apprehend, custody]
- name: charge
  about: A criminal charge, an indictment or a warrant
  sphere: justice
  plover: ACCUSE
  words: [charge, indict, indictment, prosecute, warrant, arraign]
- name: trial
  about: A trial, a hearing, an appeal or a plea of not guilty
  sphere: justice
  plover: ACCUSE
  words: [trial, hearing, appeal, retrial]
- name: conviction
  about: A verdict or a plea of guilty
  sphere: justice
  plover: SANCTION
  words: [convict, conviction, guilty]
- name: acquittal
  about: An acquittal, or the dropping of charges
  sphere: justice
  plover: CONCEDE
  words: [acquit, acquittal, clear, exonerate]
- name: sentence
  about: A sentence or a fine
  sphere: justice
  plover: COERCE
  words: [sentence, sentencing, jail, imprison, fine]
- name: execution
  about: The carrying out of a death sentence
  sphere: justice
  plover: ASSAULT
  words: [execute, execution, hang]
- name: release
  about: The freeing, pardoning or exchanging of prisoners or hostages
  sphere: justice
  plover: RETREAT
  words: [release, free, pardon, parole, amnesty, swap]
- name: investigation
  about: An investigation or an inquiry
  sphere: justice
  plover: ACCUSE
  words: [investigate, investigation, inquiry, probe, inquest]
- name: lawsuit
  about: A civil suit or a formal complaint
  sphere: justice
  plover: ACCUSE
  words: [sue, lawsuit, suit, complaint]
- name: ruling
  about: Any other decision of a court or a regulator
  sphere: justice
  words: [rule, ruling, uphold, overturn, quash, injunction]
- name: seizure
  about: A raid, a search or a seizure of goods by the authorities
  sphere: justice
  plover: COERCE
  words: [seize, seizure, confiscate, raid, impound]
- name: crime
  about: A theft, a fraud or another crime that is not an attack
  sphere: violence
  words: [steal, theft, rob, robbery, fraud, embezzle, smuggle, bribe, burglary, heist, defraud, launder]
- name: earthquake
  about: An earthquake or a tsunami
  sphere: disaster
  words: [earthquake, quake, tremor, aftershock, tsunami]
- name: flood
  about: A flood
  sphere: disaster
  words: [flood, flooding, inundate]
- name: storm
  about: A storm or other extreme weather, such as a heat wave or a drought
  sphere: disaster
  words: [storm, hurricane, typhoon, cyclone, tornado, blizzard, heatwave, drought, landfall, snowstorm]
- name: fire
  about: A fire or a wildfire
  sphere: disaster
  words: [fire, wildfire, blaze, bushfire, burn]
- name: eruption
  about: A volcanic eruption
  sphere: disaster
  words: [erupt, eruption]
- name: landslide
  about: A landslide or an avalanche
  sphere: disaster
  words: [landslide, mudslide, avalanche, rockslide]
- name: outbreak
  about: An outbreak of disease, or new cases of it
  sphere: health
  words: [outbreak, epidemic, infect, infection]
- name: crash
  about: A crash, a derailment or a wreck of any vehicle or vessel
  sphere: accident
  words: [crash, collide, collision, derail, derailment, capsize, sink, sinking, shipwreck, overturn, plunge, aground]
- name: explosion
  about: An explosion that is not known to be an attack
  sphere: accident
  words: [explosion, explode, blast]
- name: accident
  about: Any other accident, such as a collapse, a stampede or a spill
  sphere: accident
  words: [accident, collapse, stampede, spill, leak, drown, poisoning, crush]
- name: evacuation
  about: People who are moved from danger, or who flee it
  sphere: disaster
  words: [evacuate, evacuation, flee, displace]
- name: rescue
  about: A rescue, or a search for survivors
  sphere: accident
  words: [rescue, save]
- name: disruption
  about: An outage, a closure, or a halt to travel or services
  sphere: accident
  words: [outage, blackout, close, closure, shut, shutdown, cancel, disrupt, suspend, ground, halt]
- name: death
  about: A death, where it is not the toll of another event
  sphere: health
  words: [die, death, dead, perish]
- name: injury
  about: An injury, where it is not the toll of another event
  sphere: health
  words: [injure, injury, wound, hurt, hospitalize, hospitalise]
- name: layoff
  about: A cut in jobs
  sphere: business
  words: [layoff, lay-off, redundancy, redundant]
- name: acquisition
  about: A takeover, a merger or the sale of a business
  sphere: business
  words: [acquire, acquisition, buy, merge, merger, takeover, purchase, buyout]
- name: bankruptcy
  about: A bankruptcy, a default or the closing of a business
  sphere: business
  words: [bankruptcy, bankrupt, insolvency, default, liquidation, administration]
- name: economic_change
  about: A reported move in profits, sales, prices, rates, markets or an economy
  sphere: business
  words: [rise, fall, profit, loss, inflation, recession, surge, slump, plummet, grow]
- name: launch
  about: The launch of a spacecraft or a product, or the opening of a service or a building
  sphere: culture
  words: [launch, unveil, open, premiere, debut, liftoff]
- name: match
  about: The result of a match, a race or a tournament
  sphere: culture
  words: [win, beat, defeat, victory, draw, qualify]
- name: award
  about: A prize or an honour
  sphere: culture
  words: [award, prize, honour, honor]
- name: discovery
  about: A find or a finding by scientists or explorers
  sphere: culture
  words: [discover, discovery, unearth]
