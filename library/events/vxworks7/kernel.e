# VxWorks 7, over the definitions of 6.9. Every interrupt entry has this one id, and intNum is both
# its level and the number in its name.

wvEvent EVENT_INT_ENT 102 {-name=intEnt-%d -class=int -nosearch} {WORD intNum}
