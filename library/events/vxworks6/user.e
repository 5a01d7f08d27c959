# VxWorks 6.9 and 7: user events, as wvEvent() on the target logs them.

wvEvent EVENT_USER 40000-65535 {-name=user%d -class=user} {WORD pc  BLOB data}
