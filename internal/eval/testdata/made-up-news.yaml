# Made-up news: none of it happened, and its people and places do not exist. A model wrote the stories, and the
# labels are model-labelled. They guard the bundled models against breakage, and are no benchmark.
#
# scenarios: the FrameNet scenarios that would be right for the story.
# events:    its main events, as lemma | subject | object. The subject and the object are the head words of
#            PropBank's first two arguments, as lower-case lemmas. An empty one is not checked.

- title: Bomb kills twelve at Orlen market
  text: >-
    A bomb exploded at a crowded market in Orlen on Monday. The blast killed twelve people and damaged several shops.
    About forty shoppers were wounded. Ambulances rushed the victims to a hospital. No group has claimed the attack.
    Police arrested two suspects in the evening. The prime minister condemned the bombing.
  scenarios: [Hostile_encounter, Killing]
  events: [kill | blast | people, damage | blast | shop, wound | | shopper, arrest | police | suspect,
    condemn | minister | bombing]

- title: Banker jailed for fraud
  text: >-
    Detectives arrested a banker in Tessaly last spring. Prosecutors charged him with fraud. They accused him of
    stealing two million dollars from clients. He pleaded not guilty. A jury convicted the banker on Friday after a
    short trial. The judge sentenced him to nine years in prison. His lawyer plans to appeal.
  scenarios: [Crime_scenario]
  events: [arrest | detective | banker, charge | prosecutor |, convict | jury | banker, sentence | judge |]

- title: Earthquake strikes the Varo coast
  text: >-
    A strong earthquake struck the coast of Varo early on Sunday. The tremor destroyed hundreds of houses. At least
    thirty people died. Another two hundred were injured. Officials issued a tsunami warning and evacuated three
    villages. Soldiers rescued a girl from the rubble. The government declared an emergency.
  scenarios: [Disaster_scenario]
  events: [strike | earthquake | coast, destroy | tremor |, evacuate | official | village, rescue | soldier | girl,
    declare | government | emergency]

- title: Opposition wins Belmark election
  text: >-
    Voters in Belmark elected a new parliament on Sunday. The opposition won the election by a wide margin. It
    defeated the party that had ruled for ten years. Its candidates received most of the votes in the capital. The
    president conceded late at night. Observers praised the count. The winners promised lower taxes and will form a
    coalition.
  scenarios: [Change_of_leadership]
  events: [elect | voter | parliament, win | opposition | election, praise | observer | count,
    promise | winner | tax]

- title: Plane crashes near Dunmore
  text: >-
    A small plane crashed into a field near Dunmore on Tuesday. The aircraft was flying to the coast in heavy fog.
    The accident killed the pilot and two passengers. One child survived and was badly injured. Firefighters
    extinguished the flames. Investigators found the recorder on Wednesday. They are investigating what caused the
    crash.
  scenarios: [Disaster_scenario]
  events: [kill | accident | pilot, injure | | child, extinguish | firefighter | flame,
    find | investigator | recorder]

- title: Rovers beat Casterly to reach the final
  text: >-
    Halden Rovers played Casterly United in the cup on Saturday. The visitors led at half time. A young striker
    scored two goals after the break. The goalkeeper saved a penalty in the last minute. The hosts won the match by
    two goals to one. They will face the champions in the final. Casterly have lost four games this season.
  scenarios: [Competition]
  events: [score | striker | goal, save | goalkeeper | penalty, win | host | match]

- title: Norvik buys its rival
  text: >-
    The software company Norvik announced a takeover on Thursday. The firm will buy a smaller rival for three billion
    dollars. Both boards agreed to the deal. Shareholders will receive cash for their stock. Norvik's shares rose by
    five percent. Regulators must approve the purchase. The company expects to cut six hundred jobs.
  scenarios: [Commerce_scenario]
  events: [buy | firm | rival, receive | shareholder | cash, approve | regulator | purchase, cut | company | job]

- title: Protesters clash with police in Marrow
  text: >-
    Thousands of students marched through Marrow on Friday. They protested against higher fees. Some demonstrators
    threw stones at the ministry. Police fired tear gas at the crowd. Twenty people were injured in the clashes.
    Officers arrested sixty protesters. The union called for a strike and demanded their release.
  scenarios: [Protest, Hostile_encounter]
  events: [throw | demonstrator | stone, fire | police | gas, injure | | people, arrest | officer | protester,
    demand | union | release]

- title: Fever spreads in Kessa province
  text: >-
    Doctors confirmed forty cases of a rare fever in Kessa on Monday. The virus has infected farmers in six villages.
    Five patients have died. The disease spreads through dirty water. Nurses are treating the sick in tents. The
    ministry closed the schools and tested the wells. Officials warned that the outbreak could reach the capital.
  scenarios: [Medical_conditions]
  events: [confirm | doctor | case, close | ministry | school, test | ministry | well, warn | official |]

- title: Army retakes border town
  text: >-
    Rebels attacked a border town in Sarn on Wednesday. The fighting killed nineteen soldiers. Thousands of residents
    fled across the river. The army launched an offensive the next day. Jets bombed a camp in the hills. Troops
    captured the town on Saturday. The United Nations urged both sides to agree to a ceasefire.
  scenarios: [Hostile_encounter]
  events: [attack | rebel | town, kill | fighting | soldier, bomb | jet | camp, capture | troops | town]

- title: Senate passes water bill
  text: >-
    The senate of Arden debated a water bill on Tuesday. The law would ban new wells near rivers. Farmers oppose the
    measure. Senators voted in the evening. They passed the bill by a narrow margin. The governor will sign it next
    week. Critics plan to challenge the law in court.
  scenarios: [Law]
  events: [debate | senate | bill, ban | law | well, oppose | farmer | measure, sign | governor |]

- title: Gunman shoots three in Elstow
  text: >-
    A gunman shot three people outside a bar in Elstow on Saturday night. One man died at the scene. The attacker
    fled in a stolen car. Police searched the area with dogs. Officers found the weapon in a canal. They arrested a
    suspect on Sunday. He was charged with murder and will appear in court on Monday.
  scenarios: [Crime_scenario, Killing]
  events: [shoot | gunman | people, search | police | area, find | officer | weapon, arrest | | suspect]
