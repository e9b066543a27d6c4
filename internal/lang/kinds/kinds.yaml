# The bundled kinds of news. The words of a kind are cues for the coder, which learns from labelled news when a word
# tells of the kind and when it does not. A kind that is added here needs labels, and a new coder.
- name: airstrike
  about: A strike by aircraft, drones or missiles
  plover: ASSAULT
  words: [airstrike, strike, bomb, bombing, bombard, bombardment, raid, missile, drone]
- name: shelling
  about: Fire by artillery, mortars or rockets
  plover: ASSAULT
  words: [shell, shelling, bombard, bombardment, barrage, rocket, mortar, artillery]
- name: bombing
  about: An attack with a planted, thrown or carried bomb
  plover: ASSAULT
  words: [bombing, bomb, blast, detonate, explode, blow, bomber]
- name: attack
  about: Any other physical attack, such as a shooting, a stabbing, a murder or an ambush
  plover: ASSAULT
  words: [attack, shoot, shooting, stab, stabbing, murder, assassinate, assassination, ambush, massacre, assault,
    kill, killing, rape, torture, behead, lynch, gun, slay, homicide]
- name: clash
  about: Fighting between two sides
  plover: ASSAULT
  words: [clash, fight, fighting, battle, skirmish, gunfight, firefight, shootout, gunbattle]
- name: offensive
  about: An invasion, a siege, or a military advance or operation
  plover: ASSAULT
  words: [offensive, invade, invasion, incursion, advance, siege, besiege, counteroffensive, blockade, operation]
- name: capture
  about: The taking of a town or of territory by force
  plover: ASSAULT
  words: [capture, recapture, seize, retake, overrun, occupy, annex, annexation, liberate, takeover]
- name: interception
  about: The shooting down or stopping of an aircraft, a missile or a ship
  plover: ASSAULT
  words: [intercept, interception, down, shootdown]
- name: deployment
  about: The sending or drilling of troops
  plover: MOBILIZE
  words: [deploy, deployment, mobilize, mobilise, mobilization, exercise, drill, reinforce, dispatch]
- name: withdrawal
  about: A retreat or a surrender of troops, or the leaving of a treaty, a body or a race
  plover: RETREAT
  words: [withdraw, withdrawal, retreat, surrender, pullout, disarm]
- name: weapons_test
  about: A test of a missile or another weapon
  plover: MOBILIZE
  words: [test, test-fire]
- name: kidnapping
  about: An abduction, a hijacking or the taking of hostages
  plover: ASSAULT
  words: [kidnap, kidnapping, abduct, abduction, hijack, hijacking, hostage]
- name: ceasefire
  about: A ceasefire or a truce that is agreed, declared or extended
  plover: RETREAT
  words: [ceasefire, cease-fire, truce, armistice]
- name: coup
  about: A coup or a mutiny
  plover: COERCE
  words: [coup, overthrow, mutiny, topple, depose, putsch]
- name: cyberattack
  about: An attack on computers, or a theft of data
  plover: COERCE
  words: [cyberattack, hack, hacking, breach, ransomware]
- name: protest
  about: A demonstration, a march or a boycott
  plover: PROTEST
  words: [protest, demonstrate, demonstration, march, rally, boycott, sit-in, vigil]
- name: riot
  about: Violence by a crowd
  plover: PROTEST
  words: [riot, rioting, loot, looting, unrest, uprising]
- name: strike
  about: A stoppage of work by workers
  plover: PROTEST
  words: [strike, walkout, stoppage, picket]
- name: election
  about: An election or a referendum, or its result
  words: [election, elect, re-elect, reelect, referendum, runoff, run-off, by-election, primary, re-election]
- name: appointment
  about: The naming of someone to a post, or the taking of office
  words: [appoint, appointment, nominate, nomination, swear, inaugurate, inauguration, succeed, hire]
- name: resignation
  about: The giving up of a post
  plover: RETREAT
  words: [resign, resignation, quit, retire, retirement, abdicate]
- name: dismissal
  about: The removal of someone from a post, or the dissolving of a government or a parliament
  plover: SANCTION
  words: [sack, dismiss, dismissal, oust, impeach, impeachment, suspend, dissolve]
- name: legislation
  about: A law, a decree or a resolution that is proposed, passed, signed or repealed
  words: [pass, enact, legalize, legalise, repeal, ratify, veto, decree, abolish, criminalize, decriminalize]
- name: ban
  about: A ban, a curfew, a lockdown or another restriction by an authority
  plover: COERCE
  words: [ban, prohibit, outlaw, bar, curfew, lockdown, restrict, censor, block]
- name: emergency
  about: The declaring of a state of emergency or of martial law
  plover: COERCE
  words: [emergency]
- name: talks
  about: Talks, a summit, or a meeting or a call between leaders
  plover: CONSULT
  words: [talk, negotiate, negotiation, meet, meeting, summit]
- name: visit
  about: An official visit
  plover: CONSULT
  words: [visit, trip, tour]
- name: agreement
  about: A treaty, a deal or a contract that is reached or signed
  plover: AGREE
  words: [agreement, agree, deal, treaty, pact, accord, contract, settlement]
- name: sanction
  about: Sanctions, an embargo, a freezing of assets, or a break in relations
  plover: SANCTION
  words: [sanction, embargo, blacklist, freeze, sever, designate]
- name: tariff
  about: A tariff that is imposed or raised
  plover: SANCTION
  words: [tariff, duty, levy]
- name: aid
  about: Money, arms or relief that is given, lent or pledged
  plover: AID
  words: [aid, donate, donation, bailout, loan, pledge, assistance, relief]
- name: threat
  about: A threat or an ultimatum
  plover: THREATEN
  words: [threaten, threat, ultimatum, vow]
- name: condemnation
  about: A public condemnation, criticism or accusation
  plover: ACCUSE
  words: [condemn, condemnation, accuse, criticize, criticise, denounce, blame]
- name: expulsion
  about: A deportation, an extradition, or the expelling of a diplomat or a member
  plover: COERCE
  words: [expel, expulsion, deport, deportation, extradite, extradition]
- name: arrest
  about: An arrest or a detention
  plover: COERCE
  words: [arrest, detain, detention, apprehend, custody]
- name: charge
  about: A criminal charge, an indictment or a warrant
  plover: ACCUSE
  words: [charge, indict, indictment, prosecute, warrant, arraign]
- name: trial
  about: A trial, a hearing, an appeal or a plea of not guilty
  plover: ACCUSE
  words: [trial, hearing, appeal, retrial]
- name: conviction
  about: A verdict or a plea of guilty
  plover: SANCTION
  words: [convict, conviction, guilty]
- name: acquittal
  about: An acquittal, or the dropping of charges
  plover: CONCEDE
  words: [acquit, acquittal, clear, exonerate]
- name: sentence
  about: A sentence or a fine
  plover: COERCE
  words: [sentence, sentencing, jail, imprison, fine]
- name: execution
  about: The carrying out of a death sentence
  plover: ASSAULT
  words: [execute, execution, hang]
- name: release
  about: The freeing, pardoning or exchanging of prisoners or hostages
  plover: RETREAT
  words: [release, free, pardon, parole, amnesty, swap]
- name: investigation
  about: An investigation or an inquiry
  plover: ACCUSE
  words: [investigate, investigation, inquiry, probe, inquest]
- name: lawsuit
  about: A civil suit or a formal complaint
  plover: ACCUSE
  words: [sue, lawsuit, suit, complaint]
- name: ruling
  about: Any other decision of a court or a regulator
  words: [rule, ruling, uphold, overturn, quash, injunction]
- name: seizure
  about: A raid, a search or a seizure of goods by the authorities
  plover: COERCE
  words: [seize, seizure, confiscate, raid, impound]
- name: crime
  about: A theft, a fraud or another crime that is not an attack
  words: [steal, theft, rob, robbery, fraud, embezzle, smuggle, bribe, burglary, heist, defraud, launder]
- name: earthquake
  about: An earthquake or a tsunami
  words: [earthquake, quake, tremor, aftershock, tsunami]
- name: flood
  about: A flood
  words: [flood, flooding, inundate]
- name: storm
  about: A storm or other extreme weather, such as a heat wave or a drought
  words: [storm, hurricane, typhoon, cyclone, tornado, blizzard, heatwave, drought, landfall, snowstorm]
- name: fire
  about: A fire or a wildfire
  words: [fire, wildfire, blaze, bushfire, burn]
- name: eruption
  about: A volcanic eruption
  words: [erupt, eruption]
- name: landslide
  about: A landslide or an avalanche
  words: [landslide, mudslide, avalanche, rockslide]
- name: outbreak
  about: An outbreak of disease, or new cases of it
  words: [outbreak, epidemic, infect, infection]
- name: crash
  about: A crash, a derailment or a wreck of any vehicle or vessel
  words: [crash, collide, collision, derail, derailment, capsize, sink, sinking, shipwreck, overturn, plunge, aground]
- name: explosion
  about: An explosion that is not known to be an attack
  words: [explosion, explode, blast]
- name: accident
  about: Any other accident, such as a collapse, a stampede or a spill
  words: [accident, collapse, stampede, spill, leak, drown, poisoning, crush]
- name: evacuation
  about: People who are moved from danger, or who flee it
  words: [evacuate, evacuation, flee, displace]
- name: rescue
  about: A rescue, or a search for survivors
  words: [rescue, save]
- name: disruption
  about: An outage, a closure, or a halt to travel or services
  words: [outage, blackout, close, closure, shut, shutdown, cancel, disrupt, suspend, ground, halt]
- name: death
  about: A death, where it is not the toll of another event
  words: [die, death, dead, perish]
- name: injury
  about: An injury, where it is not the toll of another event
  words: [injure, injury, wound, hurt, hospitalize, hospitalise]
- name: layoff
  about: A cut in jobs
  words: [layoff, lay-off, redundancy, redundant]
- name: acquisition
  about: A takeover, a merger or the sale of a business
  words: [acquire, acquisition, buy, merge, merger, takeover, purchase, buyout]
- name: bankruptcy
  about: A bankruptcy, a default or the closing of a business
  words: [bankruptcy, bankrupt, insolvency, default, liquidation, administration]
- name: economic_change
  about: A reported move in profits, sales, prices, rates, markets or an economy
  words: [rise, fall, profit, loss, inflation, recession, surge, slump, plummet, grow]
- name: launch
  about: The launch of a spacecraft or a product, or the opening of a service or a building
  words: [launch, unveil, open, premiere, debut, liftoff]
- name: match
  about: The result of a match, a race or a tournament
  words: [win, beat, defeat, victory, draw, qualify]
- name: award
  about: A prize or an honour
  words: [award, prize, honour, honor]
- name: discovery
  about: A find or a finding by scientists or explorers
  words: [discover, discovery, unearth]
