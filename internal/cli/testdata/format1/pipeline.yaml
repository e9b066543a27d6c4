version: 1
retention: 0
knowledge: none
