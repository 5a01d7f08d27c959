# VxWorks 5.x: user events, as wvEvent() on the target logs them.

wvEvent EVENT_USER 40000-65535 {-name=user%d -class=user} {UINT32 pc  UINT32 size  STRING data}
